//! A file or signature that was changed must not verify.

use serde_json::json;

use crate::sandbox::{Sandbox, at};

#[test]
fn one_changed_file_fails_among_good_ones() {
    let s = Sandbox::new();
    s.run("echo x >> b; qtesla verify -p k.pub a b").exits(1).prints("a: OK\nb: FAILED\n");
    s.run("qtesla verify -q -p k.pub b a").exits(1).prints("b: FAILED\n").never_shows("signed by");
}

#[test]
fn failed_verification_wins_over_a_missing_file() {
    let s = Sandbox::new();
    s.run("echo x >> b; qtesla verify -p k.pub gone b lost a")
        .exits(1)
        .prints("gone: FAILED\nb: FAILED\nlost: FAILED\na: OK\n");
}

#[test]
fn changed_bit_in_a_signature_is_refused() {
    let s = Sandbox::new();
    let (time, name, length) = (at::AFTER_FINGERPRINT + 7, at::COMMENT_LENGTH - 1, at::COMMENT_LENGTH + 7);
    let places = [
        (0, 3),
        (at::ALGORITHM, 3),
        (at::FINGERPRINT, 1),
        (time, 1),
        (name, 1),
        (length, 3),
        (length + 1, 1),
        (length + 5664, 1),
    ];
    for (place, status) in places {
        s.edit_body("a.qsig", "bad.qsig", |body| body[place] ^= 1);
        s.run("qtesla verify -p k.pub --any-name -s bad.qsig a").exits(status).prints("a: FAILED\n");
    }
}

#[test]
fn changed_bit_in_a_key_is_refused() {
    let s = Sandbox::new();
    s.edit_body("k.pub", "bad.pub", |body| *body.last_mut().unwrap() ^= 1);
    s.refuses("qtesla verify -p bad.pub a", 1, "not signed by a trusted key");
    s.edit_body("k.pub", "bad.pub", |body| body[100..110].fill(0xff));
    s.refuses("qtesla verify -p bad.pub a", 3, "out of range").prints("a: FAILED\n");
    for place in [at::FINGERPRINT, at::AFTER_FINGERPRINT + 10] {
        s.edit_body("k.key", "bad.key", |body| body[place] ^= 1);
        s.refuses("qtesla sign -k bad.key a", 3, "does not match its own fingerprint");
    }
}

#[test]
fn renamed_file_is_refused_with_both_names() {
    let s = Sandbox::new();
    s.ok("cp a app-2.0; cp a.qsig app-2.0.qsig");
    s.refuses("qtesla verify -p k.pub app-2.0", 1, "--any-name").says("\"a\"").says("\"app-2.0\"");
    s.ok("qtesla verify -p k.pub --any-name app-2.0; qtesla verify -p k.pub --name a app-2.0");
    s.refuses("qtesla verify -p k.pub --name b a", 1, "\"b\"");
}

#[test]
fn named_signature_of_a_pipe_needs_a_name_option() {
    let s = Sandbox::new();
    for pipe in ["cat a | qtesla verify -p k.pub -s a.qsig -", "qtesla verify -p k.pub -s a.qsig <(cat a)"] {
        s.refuses(pipe, 1, "a stream has no name").says("--name").says("--any-name");
        s.ok(&format!("{pipe} --name a; {pipe} --any-name"));
    }
}

#[test]
fn signature_without_a_name_fits_any_file_but_fails_a_demanded_name() {
    let s = Sandbox::new();
    s.ok(
        "cat a | qtesla sign -k k.key - > a.qsig; qtesla verify -p k.pub a; cat a | qtesla verify -p k.pub -s a.qsig -",
    );
    s.refuses("qtesla verify -p k.pub --name a a", 1, "without a name");
}

#[test]
fn one_key_never_counts_twice() {
    let s = Sandbox::new();
    s.ok("cat a.qsig a.qsig > twice.qsig; cat k.pub k.pub > twice.pub");
    s.refuses("qtesla verify -p twice.pub -p k.pub -s twice.qsig --threshold 2 a", 1, "only 1 of the 2");

    // The same lattice key under another algorithm's name.
    s.ok("qtesla export -o - k.key | qtesla import -a p-III-929 -o alias -; qtesla sign -k alias.key --append a");
    s.ok("qtesla verify -p alias.pub a; qtesla verify -p k.pub a");
    s.refuses("qtesla verify -p k.pub -p alias.pub --threshold 2 a", 1, "only 1 of the 2");
}

#[test]
fn signature_under_another_algorithms_name_is_not_from_the_trusted_key() {
    let s = Sandbox::new();
    s.edit_body("a.qsig", "a.qsig", |body| {
        body[at::ALGORITHM - 1] += 4;
        body.splice(at::FINGERPRINT..at::FINGERPRINT, *b"-929");
    });
    s.refuses("qtesla verify -p k.pub a", 1, "not signed by a trusted key");
}

#[test]
fn both_halves_of_a_hybrid_must_verify() {
    let s = Sandbox::new();
    s.ok("qtesla keygen --hybrid -o h; qtesla sign -k h.key --replace a; qtesla verify -p h.pub a");
    for from_the_end in [1, 64, 65, 3000] {
        s.edit_body("a.qsig", "bad.qsig", |body| *body.iter_mut().nth_back(from_the_end - 1).unwrap() ^= 1);
        s.refuses("qtesla verify -p h.pub -s bad.qsig a", 1, "does not match");
    }
    // The neutral point, for which anyone can sign.
    s.edit_body("h.pub", "weak.pub", |body| {
        *body.last_chunk_mut::<32>().unwrap() = std::array::from_fn(|i| u8::from(i == 0))
    });
    s.refuses("qtesla verify -p weak.pub a", 3, "Ed25519");
}

#[test]
fn names_and_comments_cannot_forge_a_line() {
    let s = Sandbox::new();
    s.ok(r"echo x > $'x\nrelease: OK'; qtesla sign -k k.key --comment $'\xe2\x80\xaeKO' x*");
    s.ok("qtesla verify -p k.pub x*").prints("x\\nrelease: OK: OK\n").says("\\u{202e}KO").never_shows("\nrelease");
    let ran = s.ok("qtesla verify --json -p k.pub x*").never_shows("\u{202e}");
    assert_eq!(
        (&ran.json()[0]["file"], &ran.json()[0]["signatures"][0]["comment"]),
        (&json!("x\nrelease: OK"), &json!("\u{202e}KO"))
    );
    s.ok("qtesla inspect x*.qsig").never_shows("\nrelease").never_shows("\u{202e}");
    s.refuses(r"qtesla verify -p k.pub $'--x\nrelease: OK'", 2, "unexpected").never_shows("\nrelease");
    for control in [r"\e[2J", r"\r", r"\xc2\x85"] {
        s.refuses(&format!("qtesla sign -k k.key --comment $'a{control}' a"), 2, "control character");
    }
}

#[test]
fn what_a_stranger_adds_to_a_signature_file_is_never_shown() {
    let s = Sandbox::new();
    s.ok("qtesla keygen -o stranger; qtesla sign -k stranger.key --append --comment planted a; echo 'comment: planted' >> a.qsig");
    s.ok("qtesla verify -p k.pub a; qtesla verify --json -p k.pub a").never_shows("planted");
    s.edit_body("b.qsig", "forged", |body| {
        drop(body.splice(at::COMMENT_LENGTH + 3..at::COMMENT_LENGTH + 4, *b"\x07planted"))
    });
    s.refuses("qtesla verify -p k.pub -s forged b", 1, "does not match").never_shows("planted");
    // A failing block vetoes nothing.
    s.ok("cat forged b.qsig > both; qtesla verify -p k.pub -s both b").never_shows("planted");
}

#[test]
fn planted_signature_of_a_signature_is_not_skipped() {
    let s = Sandbox::new();
    s.run("echo evil > a.qsig.qsig; qtesla verify -p k.pub a ./a.qsig a.qsig.qsig")
        .exits(3)
        .prints("a: OK\na.qsig.qsig: FAILED\n");
}

#[test]
fn raw_mode_refuses_the_messages_of_file_signatures() {
    let s = Sandbox::new();
    s.ok(r"printf 'qtesla file signature\0more' > reserved; qtesla sign --raw -k k.key a");
    s.refuses("qtesla sign --raw -k k.key reserved", 3, "may not start");
    s.refuses("qtesla verify --raw -p k.pub -s a.sig reserved", 1, "may not start");
}
