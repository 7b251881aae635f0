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
