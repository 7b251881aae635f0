//! `sign --require`: signing only what a colleague has signed.

use crate::sandbox::Sandbox;

const BOB: &str = "qtesla sign -k bob.key";

#[test]
fn signature_is_added_to_a_valid_one_and_takes_its_comment() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("qtesla sign -k k.key --comment v1 a dist; {BOB} --require k.pub a dist")).says_nothing();
    s.ok("qtesla sign -k carol.key --require k.pub --require bob.pub --comment v1 a dist");
    s.ok("qtesla verify -p k.pub -p bob.pub -p carol.pub --threshold 3 --comment v1 a dist");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn nothing_is_written_without_a_valid_signature_of_the_same_content_and_name() {
    for (change, options, status, code) in [
        ("echo >> a", "a", 1, "a:changed"),
        ("cp a c; cp a.qsig c.qsig", "c", 1, "c:name"),
        ("rm a.qsig", "a", 3, "a:missing"),
        ("qtesla sign -k carol.key --replace a", "a", 1, "a:untrusted"),
        ("true", "--require carol.pub a", 1, "a:untrusted"),
        ("true", "--comment v2 a", 1, "a:comment"),
        ("qtesla sign -k carol.key --append --comment x a", "--require carol.pub a", 1, "a:comment"),
        ("touch dist/new", "dist", 1, "dist:added"),
        ("touch dist/new; qtesla manifest dist > dist.manifest", "dist", 1, "dist:changed"),
        ("rm dist.manifest", "dist", 3, "dist:missing"),
    ] {
        let s = Sandbox::with_colleagues();
        s.ok(change);
        assert_eq!(s.refuses(&format!("{BOB} --json --require k.pub {options}"), status, "").codes(), [code]);
    }
}

#[test]
fn own_key_never_meets_the_requirement_and_raw_is_wrong_usage() {
    let s = Sandbox::with_colleagues();
    s.ok(&format!("{BOB} --replace a; mkdir team; cp *.pub team"));
    s.refuses(&format!("{BOB} --require team a"), 1, "your own key");
    s.refuses(&format!("{BOB} --require carol.pub b"), 1, "not signed by a trusted key");
    s.refuses(&format!("{BOB} --require team bob.pub"), 3, "a required signer must sign before you do");
    s.ok(&format!("{BOB} --require team b"));
    s.refuses(&format!("{BOB} --require k.pub --raw b"), 2, "--raw");
}

#[test]
fn vault_is_not_asked_in_vain_and_the_signatures_are_checked_again_before_writing() {
    let s = Sandbox::with_colleagues();
    s.ok("echo >> b; qtesla keygen -a ML-DSA-44 -o vault");
    s.refuses("qtesla sign -k vault.pub --signer 'touch asked' --require k.pub b", 1, "does not match");

    // The vault's answer is made beforehand. While it is asked, Carol overwrites the required signature.
    let sign = "qtesla sign --time 2020-01-01 -k vault.pub --require k.pub a --signer";
    s.ok("qtesla sign --time 2020-01-01 -k vault.key -o ready a; cp a.qsig first");
    s.edit_body("ready", "ready", |body| s.write("answer", &body[body.len() - 2420..]));
    s.run(&format!("{sign} 'qtesla sign -q -k carol.key --replace a; cat answer'")).exits(1).says("k.pub");
    s.refuses("qtesla verify -p vault.pub a", 1, "not signed by a trusted key");
    s.ok(&format!("cp first a.qsig; {sign} 'cat answer'; qtesla verify -p vault.pub -p k.pub --threshold 2 a"));
}

#[test]
fn revoked_key_meets_no_requirement() {
    let s = Sandbox::with_colleagues();
    s.write("revoked", s.fingerprint("k.pub") + " stolen");
    s.refuses(&format!("{BOB} --require k.pub --revoked revoked a dist"), 1, "is revoked: stolen");
    s.ok(&format!("qtesla sign -k carol.key a; {BOB} --require carol.pub --revoked revoked a"));
}

#[test]
fn own_signature_file_may_be_written_again() {
    let s = Sandbox::with_colleagues();
    for what in ["a", "dist"] {
        s.ok(&format!("for again in 1 2; do {BOB} --require k.pub -o {what}.bob {what}; done"));
        s.ok(&format!("qtesla verify -p bob.pub -s {what}.bob {what}"));
    }
}

#[test]
fn renamed_file_gets_no_hint_at_an_option_of_verify() {
    let s = Sandbox::with_colleagues();
    s.ok("mv a c; mv a.qsig c.qsig");
    s.refuses(&format!("{BOB} --require k.pub c"), 1, "--name").never_shows("--any-name");
}
