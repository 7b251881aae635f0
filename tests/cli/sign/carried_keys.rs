//! The signers' keys that a signature file carries.

use crate::sandbox::Sandbox;

/// The fingerprints of the keys in `a.qsig`, which must come after the signatures.
fn carried(s: &Sandbox) -> Vec<String> {
    let text = s.read("a.qsig");
    assert!(text.find("BEGIN QTESLA SIGNER KEY").is_none_or(|key| Some(key) > text.rfind("END QTESLA SIGNATURE")));
    let blocks = s.ok("qtesla inspect --json a.qsig").json();
    let with_key = blocks.iter().filter(|signature| signature["carries_key"] == true);
    let keys = Vec::from_iter(with_key.map(|signature| signature["fingerprint"].as_str().unwrap().into()));
    assert_eq!(keys.len(), text.matches("BEGIN QTESLA SIGNER KEY").count(), "a key has outlived its signature");
    keys
}

#[test]
fn key_has_the_body_of_a_public_key_and_is_never_taken_for_one() {
    let s = Sandbox::with_colleagues();
    assert!(s.read("a.qsig").ends_with(&s.read("k.pub").replace("PUBLIC KEY", "SIGNER KEY")));
    s.ok("echo \"public-key = 'a.qsig'\" > policy.toml");
    for command in ["verify -p a.qsig a", "verify --policy policy.toml a", "sign -k bob.key --require a.qsig a"] {
        s.refuses(&format!("qtesla {command}"), 3, "a.qsig");
    }
    assert!(s.ok("qtesla inspect a.qsig").stdout.contains("proves nothing"));
}

#[test]
fn key_stays_exactly_as_long_as_its_signature() {
    let s = Sandbox::with_colleagues();
    let [k, bob] = ["k.pub", "bob.pub"].map(|name| s.fingerprint(name));
    s.ok("qtesla sign -k bob.key a a; qtesla sign -k carol.key --no-key a; qtesla sign -k k.key a");
    assert!(carried(&s).len() == 2 && carried(&s).contains(&k) && carried(&s).contains(&bob));
    s.ok("echo >> a; qtesla sign -k bob.key --drop-stale k.pub a");
    assert_eq!(carried(&s), [bob]);
    s.ok("qtesla sign -k bob.key --no-key a");
    assert!(carried(&s).is_empty());
    s.ok("qtesla sign -k bob.key a; qtesla sign -k k.key --replace a");
    assert_eq!(carried(&s), [k]);
}

#[test]
fn key_in_a_newer_format_is_kept_and_any_other_block_is_never_overwritten() {
    let s = Sandbox::with_colleagues();
    s.edit_body("b.qsig", "newer", |body| body[0] = 2);
    s.edit_body("carol.pub", "newer.pub", |body| body[0] = 2);
    let newer_key = s.read("newer.pub").replace("PUBLIC KEY", "SIGNER KEY");
    s.ok("sed /^-----END/q newer >> a.qsig");
    s.write("a.qsig", s.read("a.qsig") + &newer_key);
    s.ok("qtesla sign -k bob.key a; qtesla verify -p bob.pub a");
    assert!(s.read("a.qsig").replace('\n', "").contains(&newer_key.replace('\n', "")));

    s.ok("cat carol.pub >> a.qsig");
    for option in ["", "--replace"] {
        s.refuses(&format!("qtesla sign -k bob.key {option} a"), 3, "a.qsig");
    }
}

#[test]
fn key_of_megabytes_is_left_out() {
    let s = Sandbox::empty();
    s.ok("gzip -d < $ROOT/tests/fixtures/v1/TESLA-416.key.gz > key; echo a > a; qtesla sign -k key a");
    assert!(carried(&s).is_empty());
}
