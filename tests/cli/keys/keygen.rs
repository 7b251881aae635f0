//! `qtesla keygen`.

use crate::sandbox::Sandbox;

#[test]
fn keygen_writes_both_files_or_neither() {
    let s = Sandbox::new();
    s.refuses("qtesla keygen -o k", 3, "already exists");
    s.ok("rm k.key; ln -s nowhere l.pub");
    s.refuses("qtesla keygen -o k", 3, "k.pub");
    s.refuses("qtesla keygen -o l", 3, "l.pub");
    s.refuses("qtesla keygen -o missing/k", 3, "missing/k.key");
    s.refuses("qtesla keygen -o ./", 2, "-o needs a name");
}

#[test]
fn secret_files_have_mode_0600() {
    let s = Sandbox::new();
    let script = "umask 0; qtesla keygen -a p-I -o n >/dev/null; : > x; qtesla export -o x n.key; qtesla kex offer --state st -o offer";
    s.ok(&format!("{script}; ls -l n.key n.pub st x | cut -c1-10"))
        .prints("-rw-------\n-rw-rw-rw-\n-rw-------\n-rw-------\n");
}

#[test]
fn only_copy_of_a_secret_goes_to_no_device_or_pipe() {
    let s = Sandbox::new();
    s.ok("ln -s /dev/null n.key; ln -s /dev/stderr o.key; qtesla export -o packed k.key");
    for command in ["keygen -o n", "keygen -o o", "import -o n packed", "kex offer --state /dev/null -o A"] {
        s.refuses(&format!("qtesla {command}"), 3, "not a regular file").prints("");
    }
    s.ok("qtesla export -o /dev/null k.key");
}

#[test]
fn keygen_advises_a_hybrid_only_for_a_set_that_is_no_standard() {
    let s = Sandbox::empty();
    for set in ["ML-DSA-44", "ML-DSA-65", "ML-DSA-87"] {
        s.ok(&format!("qtesla keygen -a {set} -o {set}")).says_nothing();
    }
    s.ok("qtesla keygen -a p-I -o k").says("--hybrid");
}

#[test]
fn default_is_a_hybrid_and_a_named_set_stays_plain() {
    let s = Sandbox::empty();
    for (options, algorithm) in [
        ("", "qTESLA-p-III+Ed25519"),
        ("--hybrid", "qTESLA-p-III+Ed25519"),
        ("-a p-III", "qTESLA-p-III"),
        ("-a p-I --hybrid", "qTESLA-p-I+Ed25519"),
    ] {
        let shown = s.ok(&format!("rm -f k.*; qtesla keygen {options} -o k > /dev/null; qtesla inspect --json k.key"));
        assert_eq!(shown.json()[0]["algorithm"], algorithm);
    }
    s.ok("qtesla keygen -o default").says_nothing();
    for command in ["sign -k default.key --raw k.pub", "export default.pub", "export -o out default.key"] {
        s.refuses(&format!("qtesla {command}"), 3, "keygen -a p-III");
    }
}

#[test]
fn public_key_is_not_written_beside_another_secret_key() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -a p-III -o other; qtesla export -o ours k.pub; qtesla export -o theirs other.pub; rm k.pub");
    for command in ["import -o k theirs", "import -o k.pub theirs", "pubkey -k other.key -o k.pub"] {
        s.refuses(&format!("qtesla {command}"), 3, "k.key holds another key");
    }
    s.ok("qtesla import -o k ours; qtesla verify -p k.pub a");
}

#[test]
fn inspect_finds_a_damaged_backup() {
    let s = Sandbox::new();
    s.edit_body("k.key", "backup", |body| *body.last_mut().unwrap() ^= 1);
    s.refuses("qtesla inspect backup", 3, "does not match its own fingerprint").prints("");
    s.refuses("cat k.key backup | qtesla inspect -", 3, "damaged");
}
