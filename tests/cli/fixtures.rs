//! Files that released versions wrote must open in every later one. Never regenerate them.

use crate::sandbox::Sandbox;

#[test]
fn keys_and_signatures_of_format_1_still_work() {
    let s = Sandbox::empty();
    s.ok("cp $ROOT/tests/fixtures/v1/* .; gzip -d *.gz");
    let names = s.ok("ls *.key | sed 's/.key$//'").stdout;
    assert_eq!(names.lines().count(), 14);
    for name in names.lines() {
        // Where the public key was too large to keep, the signature's fingerprint vouches for it.
        s.ok(&format!(
            "export QTESLA_PASSPHRASE=fixture
             qtesla pubkey -k {name}.key -o {name}.pub
             qtesla verify -p {name}.pub message.txt
             qtesla sign -k {name}.key -o new.qsig message.txt
             qtesla verify -p {name}.pub -s new.qsig message.txt"
        ))
        .says("time: 2023-11-14T22:13:20Z, name: message.txt, comment: format 1");
    }
    s.ok("qtesla verify --raw -p p-III.pub message.txt");
    s.ok("qtesla kex finish --state kex.state kex.answer").prints(&s.read("kex.shared"));
}

/// It also shows that any name survives.
#[test]
#[cfg(target_os = "linux")]
fn manifest_of_format_1_still_verifies_and_is_still_what_is_written() {
    let s = Sandbox::empty();
    s.ok(r"cp $ROOT/tests/fixtures/{manifest-v1/*,v1/p-I.*} .; mkdir -p dist/a dist/a.b; cd dist
           printf 'one\n' > a/1; printf 'two\n' > a.b/2; seq 9000 > 'long notés'; ln -s '../a b' a/link
           touch -- ' both ' '#1' 'a -> b' 'back\slash' $'new\nline' $'caf\xe9' $'\xe2\x80\xaetxt.exe' .hidden");
    s.ok("qtesla verify -p p-I.pub --comment 'manifest 1' dist; qtesla sign -k p-I.key --manifest new dist; cmp new dist.manifest");
}

#[test]
fn first_policy_and_ml_dsa_keys_still_work() {
    let s = Sandbox::empty();
    s.ok("cp -R $ROOT/tests/fixtures/policy-v1/* .; for key in keys/*.key; do qtesla pubkey -k $key | cmp - ${key%key}pub; done");
    let verify = "qtesla verify --json --policy policy.toml message.txt";
    assert_eq!(s.ok(verify).json()[0]["signatures"].as_array().unwrap().len(), 2, "the third key is revoked");
    assert_eq!(s.run(&format!("rm keys/ML-DSA-44.pub; {verify}")).codes(), ["message.txt:threshold"]);
}

#[test]
fn first_policies_with_signers_and_the_first_signatures_with_keys_still_work() {
    let s = Sandbox::empty();
    s.ok("cp -R $ROOT/tests/fixtures/* .");
    for (folder, signed) in [("signers-v1", "v1/message.txt"), ("pinned-v1", "manifest-v1/dist.manifest")] {
        s.ok(&format!("qtesla verify --policy {folder}/policy.toml --list-only -s {folder}/*.qsig {signed}"))
            .says("signed by alice")
            .says("signed by bob");
    }
}
