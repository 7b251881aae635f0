//! A serious project's release, from its build jobs to a change of its keys.

use crate::sandbox::Sandbox;
use crate::sign::signer::{OPENSSL, make_vault};

#[test]
#[ignore = "needs OpenSSL 3.5; .ci/run runs it"]
fn release_goes_from_three_jobs_through_a_vault_to_a_consumer_and_the_keys_change_hands() {
    let s = Sandbox::empty();
    let both_sign = |what: &str| {
        format!("qtesla sign -k alice.key {what}; qtesla sign -k vault.pub --signer {OPENSSL} --append {what}")
    };
    s.ok(&format!(
        "qtesla keygen --hybrid -o alice; {}; mkdir -p trust/keys; cp alice.pub vault.pub trust/keys; touch trust/revoked.txt",
        make_vault("ML-DSA-65")
    ));
    s.write("trust/policy.toml", "public-key = 'keys'\nthreshold = 2\nrevoked = 'revoked.txt'\n");
    s.ok(&format!(
        "{}; mkdir consumer first; cp -R trust consumer; cp -R trust* first",
        both_sign("--comment 'trust 1' trust")
    ));

    s.ok("for job in linux macos windows; do
            mkdir -p $job/$job; echo licence > $job/LICENSE; echo $job > $job/$job/app-$job.tgz
            qtesla manifest -o $job.manifest $job
          done
          qtesla manifest --merge -o v1.manifest linux.manifest macos.manifest windows.manifest");
    s.ok(&both_sign("--comment v1 v1.manifest"));
    s.ok("mkdir consumer/dist; cp -R {linux,macos,windows}/. consumer/dist; cp v1.manifest* macos/macos/* consumer");

    let verify = "cd consumer; qtesla verify --policy trust/policy.toml";
    s.ok(&format!("{verify} --comment v1 --manifest v1.manifest dist/")).prints("dist/: OK\n");
    s.ok(&format!("{verify} --manifest v1.manifest app-macos.tgz")).prints("app-macos.tgz: OK\n");
    s.run(&format!("echo >> consumer/app-macos.tgz; {verify} --manifest v1.manifest app-macos.tgz")).exits(1);
    if let Some(earlier) = std::env::var_os("QTESLA_EARLIER") {
        let options = "-p trust/keys --threshold 2 --comment v1 --manifest v1.manifest dist";
        s.ok(&format!("cd consumer; {earlier:?} verify {options}")).prints("dist: OK\n");
    }

    // Alice hands over to Bob.
    s.ok("qtesla keygen --hybrid -o bob; cp bob.pub trust/keys; rm trust/keys/alice.pub");
    s.write("trust/revoked.txt", s.fingerprint("alice.pub"));
    s.ok(&format!("rm trust.manifest*; {}", both_sign("--comment 'trust 2' trust")));
    let offer = |from: &str, number: u32| format!("{verify} --json --comment 'trust {number}' {from}/trust/");
    assert_eq!(s.run(&offer("../first", 2)).exits(1).codes(), ["../first/trust/:comment"]);
    s.ok(&format!("{}; rm -r trust; cp -R ../trust .", offer("..", 2)));
    s.run(&offer("../first", 3)).exits(1);
    s.run(&offer("../first", 1)).exits(1).says("revoked");

    let release = format!("{verify} --manifest ../v1.manifest dist/");
    s.run(&release).exits(1).says("revoked");
    s.ok(&format!("qtesla sign -k bob.key --append v1.manifest; {release}"));
}
