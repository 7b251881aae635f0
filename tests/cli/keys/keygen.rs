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
    let script =
        "umask 0; qtesla keygen -o n >/dev/null; : > x; qtesla export -o x n.key; qtesla kex offer --state st -o offer";
    s.ok(&format!("{script}; ls -l n.key n.pub st x | cut -c1-10"))
        .prints("-rw-------\n-rw-rw-rw-\n-rw-------\n-rw-------\n");
}

#[test]
fn only_copy_of_a_secret_goes_to_no_device_or_pipe() {
    let s = Sandbox::new();
    s.ok("ln -s /dev/null n.key; ln -s /dev/stdout o.key; qtesla export -o packed k.key");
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
fn keygen_recommends_a_hybrid_in_one_line() {
    let s = Sandbox::empty();
    assert_eq!(s.ok("qtesla keygen -o plain").says("--hybrid").stderr.lines().count(), 1);
    s.ok("qtesla keygen --hybrid -o both; qtesla keygen -a TESLA#-I -o other").never_shows("--hybrid");
}
