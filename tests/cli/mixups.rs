//! One kind of file in the place of another.

use crate::sandbox::Sandbox;

#[test]
#[ignore = "slow; .ci/run runs it"]
fn message_says_what_the_file_is_and_what_is_needed() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key a; qtesla export -o k.bin k.pub; qtesla export --format der -o k.der k.key
          qtesla kex offer --state state -o A; qtesla kex accept -o B A; sha256sum a > SUMS
          echo c > c; qtesla sign --raw -k k.key c; echo 'untrusted comment: minisign public key' > m.pub
          cp k.pub signed.pub; qtesla sign -k k.key signed.pub");
    for (command, message) in [
        ("sign -k k.pub a", "k.pub is a public key, but a secret key is needed\nqtesla: hint: try k.key"),
        ("sign -k a.qsig b", "a.qsig is a signature, but a secret key is needed"),
        ("sign -k state a", "state is a key exchange state, but a secret key is needed"),
        ("sign -k k.der a", "convert it with qtesla import"),
        ("sign -k k a", "try k.key"),
        ("sign -k <(cat k.key k.key) a", "2 secret keys"),
        ("sign -k . a", "this is a folder"),
        ("passwd -k k.pub --remove", "try k.key"),
        ("verify -p k.key a", "k.key is a secret key, but a public key is needed\nqtesla: hint: try k.pub"),
        ("verify -p k a", "try k.pub"),
        ("verify -p a.qsig a", "a.qsig is a signature, but a public key is needed"),
        ("verify -p k.bin a", "convert it with qtesla import"),
        ("verify -p m.pub a", "m.pub looks like a minisign or signify file, but a public key is needed"),
        ("verify -p k.pub a.qsig", "a.qsig is a signature, but the signed file is needed"),
        ("verify -p k.pub k.pub", "k.pub is a public key, but the signed file is needed"),
        ("verify -p k.pub c", "c.sig looks like a raw signature, so add --raw"),
        ("verify -p k.pub --raw b", "b.qsig is a signature, so leave out --raw"),
        ("verify -p k.pub -s k.pub a", "k.pub is a public key, but a signature is needed"),
        (
            "verify -p k.pub -s a.sig a",
            "a.sig looks like a raw signature, but a signature is needed\nqtesla: hint: add --raw",
        ),
        ("verify -p k.pub -s SUMS a", "SUMS is a checksum list, but a signature is needed"),
        ("verify -p k.pub --checksums a.qsig", "a.qsig is a signature, but a checksum list is needed"),
        ("verify -p k.pub --checksums signed.pub", "signed.pub is a public key, but a checksum list is needed"),
        ("import -o n k.pub", "needs no import"),
        ("import -o n --format der a.qsig", "a.qsig is a signature, but a key in another program's format is needed"),
        ("export k.bin", "convert it with qtesla import"),
        ("inspect a.sig", "a.sig looks like a raw signature, but a key, signature, manifest or policy is needed"),
        ("keygen -o n --encrypt --passphrase-file k.key", "k.key is a secret key, but a passphrase is needed"),
        ("kex accept -o C k.pub", "k.pub is a public key, but an offer is needed"),
        ("kex accept -o C B", "B looks like an answer, but an offer is needed"),
        ("kex finish --state state A", "A looks like an offer, but an answer is needed"),
        ("kex finish --state B state", "B looks like an answer, but a key exchange state is needed"),
    ] {
        s.refuses(&format!("qtesla {command}"), 3, message);
    }
    s.refuses("qtesla verify -p k.pub --raw -s a.qsig a", 1, "leave out --raw");
    s.ok("qtesla passwd -k k.key --new-passphrase-file a");
    s.refuses("qtesla sign -k k.key --passphrase-file k.key a", 3, "but a passphrase is needed");
}

#[test]
fn variable_that_holds_something_else_than_a_keys_text_says_what_to_do() {
    let s = Sandbox::new();
    for (value, remedy) in [
        ("k.key", "give the path to -k"),
        ("a", "give the path to -k"),
        ("/builds/project.tmp/KEY", "give the path to -k"),
        ("$(base64 < k.key)", "base64 -d"),
        ("$( (echo; cat k.key) | base64)", "base64 -d"),
        ("$( (echo '# ci'; cat k.key) | base64)", "base64 -d"),
        ("$(grep -v - k.key)", "BEGIN and END"),
        ("$(cat k.pub)", "is a public key"),
    ] {
        let ran = s.refuses(&format!("QTESLA_SECRET_KEY=\"{value}\" qtesla sign a"), 3, remedy).never_shows("web page");
        assert!(ran.stderr.len() < 140, "{ran:?}");
    }
    assert!(s.ok("qtesla sign -h").stdout.contains("key file, or - for standard input"));
}

#[test]
fn mistakes_with_one_download_name_the_remedy() {
    let s = Sandbox::with_folder();
    s.ok("cp dist/app.tgz .; qtesla keygen -o other");
    s.refuses("qtesla verify -p k.pub app.tgz", 3, "use --manifest FOLDER.manifest");
    s.refuses("qtesla verify -p k.pub -s dist.manifest.qsig app.tgz", 1, "use --manifest dist.manifest instead")
        .never_shows("was changed");
    s.refuses("qtesla verify -p k.pub other.pub", 3, "put -p before each key");

    s.ok("cp dist.manifest copy; echo '# added' >> copy");
    s.refuses("qtesla verify -p k.pub -s dist.manifest.qsig copy", 1, "was changed").never_shows("--manifest");

    s.ok("rm dist.manifest.qsig");
    for arguments in ["dist", "--manifest dist.manifest app.tgz"] {
        s.refuses(&format!("qtesla verify -p k.pub {arguments}"), 3, "put the signature next to");
    }
    s.ok("rm dist.manifest");
    s.refuses("qtesla verify -p k.pub dist", 3, "put the manifest and its signature next to the folder");
}
