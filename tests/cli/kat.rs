//! `qtesla kat`.

use crate::sandbox::Sandbox;

#[test]
fn kat_prints_as_many_cases_as_are_asked_for_of_a_qtesla_set() {
    let s = Sandbox::empty();
    let (two, all) = (s.ok("qtesla kat -a I --count 2").stdout, s.ok("qtesla kat -a I").stdout);
    assert!(all.starts_with(&two) && [two, all].map(|file| file.matches("count = ").count()) == [2, 100]);
    for options in ["-a ML-DSA-65", "-a p-I+Ed25519", "-a TESLA-416", "-a I --count 0"] {
        s.refuses(&format!("qtesla kat {options}"), 2, "").prints("");
    }
}
