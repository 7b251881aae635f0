//! A whole release, from the maintainers' keys to a user's pipeline.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn two_of_three_maintainers_release_twenty_artifacts_and_then_rotate_a_key() {
    let (home, ci) = (Sandbox::empty(), Sandbox::empty());
    let keygen = |name: &str| {
        home.ok(&format!("QTESLA_PASSPHRASE={name}-secret qtesla keygen --hybrid --encrypt -o {name}")).stdout
    };
    let pins = |names: [&str; 3]| {
        names.map(|name| format!("--fingerprint {}", home.fingerprint(&format!("{name}.pub")))).join(" ")
    };
    let publish = |version: &str, keys: &str, [first, second]: [&str; 2]| {
        let sign = |name| {
            format!("QTESLA_SECRET_KEY=$(cat ../{name}.key) QTESLA_PASSPHRASE={name}-secret qtesla sign SUMS-{version}")
        };
        home.ok(&format!(
            "rm -rf dist; mkdir dist; cd dist
             for i in $(seq 20); do head -c ${{i}}000 /dev/urandom > app-$i.tar.gz; done
             for name in {keys}; do echo \"# $name\"; cat ../$name.pub; done > maintainers.pub
             sha256sum *.tar.gz > SUMS-{version}; {}; {} --append; cp * {}",
            sign(first),
            sign(second),
            ci.path("").display()
        ));
    };
    let verify = |version: &str, pins: &str| {
        ci.run(&format!("qtesla verify -p maintainers.pub {pins} --threshold 2 --checksums SUMS-{version}"))
    };

    for name in ["alice", "bob", "carol"] {
        keygen(name);
    }
    let old_pins = pins(["alice", "bob", "carol"]);
    publish("1.0", "alice bob carol", ["alice", "bob"]);
    assert_eq!(verify("1.0", &old_pins).exits(0).stdout.matches(": OK\n").count(), 20);
    ci.ok("echo >> app-7.tar.gz");
    assert_eq!(verify("1.0", &old_pins).exits(1).stdout.matches("app-7.tar.gz: FAILED").count(), 1);

    // A new key counts only once it is pinned, and the old one no longer does.
    keygen("bob2");
    let new_pins = pins(["alice", "bob2", "carol"]);
    publish("1.1", "alice bob2 carol", ["carol", "bob2"]);
    verify("1.1", &old_pins).exits(1).says("only 1 of the 2");
    verify("1.1", &new_pins).exits(0);
    publish("1.2", "alice bob bob2 carol", ["bob", "bob2"]);
    verify("1.2", &new_pins).exits(1).says("only 1 of the 2");

    ci.ok("cp SUMS-1.1 SUMS-2.0; cp SUMS-1.1.qsig SUMS-2.0.qsig");
    verify("2.0", &new_pins).exits(1).says("SUMS-1.1");
}
