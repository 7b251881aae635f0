//! `qtesla kex`.

use crate::sandbox::Sandbox;

#[test]
fn both_parties_print_the_same_key_and_the_state_is_good_once() {
    for (set, sizes) in [("NewHope", [1824, 2048]), ("jarjar", [928, 1024])] {
        let s = Sandbox::empty();
        let bob = s.ok(&format!("qtesla kex offer -a {set} --state state -o A; qtesla kex accept -o B A")).stdout;
        assert_eq!(hex::decode(bob.trim_end()).unwrap().len(), 32);
        assert_eq!(["A", "B"].map(|name| s.path(name).metadata().unwrap().len()), sizes);
        s.ok("ln -s state link; qtesla kex finish --state link B").prints(&bob);
        s.refuses("qtesla kex finish --state state B", 3, "state").prints("");
    }
}

#[test]
fn newhope_tor_must_be_named_on_both_sides() {
    let s = Sandbox::empty();
    s.ok("qtesla kex offer -a newhope-tor --state state -o A").says("kex accept -a NewHope-Tor");
    let bob = s.ok("cp state copy; qtesla kex accept -a NewHope-Tor -o B A").stdout;
    s.ok("qtesla kex finish --state state B").prints(&bob);
    let as_newhope = s.ok("qtesla kex accept -o C A").stdout;
    assert_ne!(s.ok("qtesla kex finish --state copy C").stdout, as_newhope);
    s.refuses("qtesla kex accept -a JarJar -o D A", 3, "a JarJar offer has 928 bytes, but this one has 1824");
}

#[test]
fn unreadable_message_keeps_the_state() {
    let s = Sandbox::empty();
    let bob = s.ok("qtesla kex offer --state state -o A; qtesla kex accept -o B A").stdout;
    s.refuses("qtesla kex finish --state state missing", 3, "missing");
    s.refuses("qtesla kex finish --state state <(head -c 99 B)", 3, "has 2048 bytes, but this one has 99");
    s.refuses("qtesla kex finish --state state /dev/zero", 3, "limit");
    s.refuses("qtesla kex finish --state $ROOT/README.md B", 3, "found no -----BEGIN");
    s.refuses("qtesla kex finish --state <(cat state) B", 2, "regular file");
    s.refuses("qtesla kex accept -o C <(head -c 99 A)", 3, "1824 for NewHope");
    s.ok("qtesla kex finish --state state - < B").prints(&bob);
}

#[test]
fn exchange_overwrites_nothing() {
    let s = Sandbox::empty();
    s.ok("qtesla kex offer --state state -o A");
    s.refuses("qtesla kex offer --state state -o A2", 3, "already exists");
    s.refuses("qtesla kex offer --state state2 -o A", 3, "already exists");
    s.refuses("qtesla kex offer --state same -o same", 2, "the same file");
    s.refuses("qtesla kex accept -o A A", 3, "input").prints("");
}

#[test]
fn state_with_other_key_material_is_not_deleted() {
    let s = Sandbox::new();
    s.ok("qtesla kex offer --state state -o A; qtesla kex accept -o B A");
    for other in ["cat k.key", "cat k.pub", "cat a.qsig", "sed 's/^/#/' k.key", "qtesla export --format hex -o - k.key"]
    {
        s.ok(&format!("(cat state; {other}) > both"));
        s.refuses("qtesla kex finish --state both B", 3, "would be deleted with it").prints("");
    }
    s.ok("echo '# for Bob' >> state; qtesla kex finish --state state B; test ! -e state");
}
