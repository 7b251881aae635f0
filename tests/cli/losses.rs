//! Nothing may be lost.

use crate::sandbox::Sandbox;

#[test]
fn signature_never_replaces_an_input_a_key_or_another_file() {
    let s = Sandbox::new();
    s.ok("ln -s a soft; ln k.key hard; ln -s k.pub to-pub; ln -s nowhere dangling; : > empty; mkdir folder");
    for output in ["a", "k.key", "./k.pub", "soft", "hard", "to-pub", "b", "folder/../a", "dangling", "folder"] {
        s.refuses(&format!("qtesla sign -k k.key -o {output} a"), 3, output);
        s.refuses(&format!("qtesla sign --raw -k k.key -o {output} a"), 3, output);
    }
    s.refuses("qtesla sign -k k.key -o empty empty", 3, "input");
    s.refuses("qtesla sign -k k.key -o a.qsig a.qsig", 3, "input");
    s.refuses("qtesla sign -k k.key -o a.qsig - < a.qsig", 3, "input");
    s.ok("echo 'my note' >> a.qsig");
    s.refuses("qtesla sign -k k.key a", 3, "something other than signatures");
    s.refuses("qtesla sign -k k.key --append a", 3, "something other than signatures");
}

#[test]
fn other_outputs_replace_only_an_empty_file_or_the_same_bytes() {
    let s = Sandbox::new();
    for command in ["pubkey -k k.key", "export k.pub", "export k.key"] {
        s.refuses(&format!("qtesla {command} -o a"), 3, "already exists");
        s.ok(&format!(": > out; qtesla {command} -o out; qtesla {command} -o out; qtesla {command} | cmp - out"));
    }
    s.ok("qtesla pubkey -k k.key -o k.pub");
}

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
#[cfg(target_os = "linux")]
fn failed_write_is_status_3() {
    let s = Sandbox::new();
    for command in [
        "sign -k k.key -o - a",
        "verify -p k.pub a b",
        "pubkey -k k.key",
        "inspect k.pub",
        "params",
        "completions bash",
        "--help",
    ] {
        s.refuses(&format!("qtesla {command} > /dev/full"), 3, "standard output");
    }
    s.refuses("qtesla sign -k k.key -o /dev/full a", 3, "/dev/full");
    s.ok("qtesla verify -p k.pub a 2> /dev/full");
}

#[test]
fn empty_pipe_is_not_signed() {
    let s = Sandbox::new();
    s.refuses("false | qtesla sign -k k.key -", 3, "empty").prints("");
    s.refuses("qtesla sign --raw -k k.key -o out <(false)", 3, "empty");
}

#[test]
fn signing_again_replaces_the_signature_and_warns_only_of_other_signers() {
    let s = Sandbox::new();
    s.ok("echo more >> a; qtesla sign -k k.key a; qtesla verify -q -p k.pub a").never_shows("warning");
    s.ok("qtesla keygen -o other; qtesla sign -k other.key a").says("--append");
    s.edit_body("a.qsig", "a.qsig", |body| body.truncate(20));
    s.refuses("qtesla sign -k k.key --append a", 3, "bytes missing");
    s.ok("qtesla sign -k k.key a; qtesla verify -p k.pub a");
}

#[test]
fn append_keeps_other_blocks_in_the_order_of_their_fingerprints() {
    let s = Sandbox::new();
    s.edit_body("b.qsig", "newer", |body| body[0] = 2);
    s.ok("cat newer >> a.qsig; for n in 1 2 3; do qtesla keygen -a p-I -o $n; done");
    s.ok("for n in 1 2 3 k 2; do qtesla sign -k $n.key --append a; done");
    s.ok("qtesla verify -p k.pub -p 1.pub -p 2.pub -p 3.pub --threshold 4 a");
    let signers: Vec<_> =
        s.ok("qtesla inspect --json a.qsig").json().iter().map(|block| block["fingerprint"].to_string()).collect();
    assert!(signers.len() == 4 && signers.is_sorted());
    assert_eq!(s.read("a.qsig").matches("BEGIN").count(), 5);
}

#[test]
fn key_text_in_an_argument_is_never_shown() {
    let s = Sandbox::new();
    let key = s.read("k.key");
    let forms = [
        "-k \"$(cat k.key)\"",
        "-k $(cat k.key)",
        "\"--key=$(cat k.key)\"",
        "-k \"$(grep -v - k.key)\"",
        "-k \"$(tr -d ' \\n' < k.key)\"",
        "-k \"$(base64 < k.key)\"",
    ];
    for form in forms {
        let ran = s.refuses(&format!("qtesla sign {form} a"), 2, "QTESLA_SECRET_KEY");
        assert!(key.lines().all(|line| !ran.stderr.contains(&line[..12])) && ran.stderr.len() < 200, "{ran:?}");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn passwd_keeps_the_key_its_link_and_the_text_around_it() {
    let s = Sandbox::new();
    s.ok("(echo before; cat k.key; echo after) > real.key; cp real.key first; ln -s real.key link.key; echo one > 1; echo two > 2");
    s.ok("qtesla passwd -k link.key --new-passphrase-file 1");
    s.refuses("qtesla passwd -k link.key --passphrase-file 2 --remove", 3, "wrong passphrase");
    s.refuses("QTESLA_PASSPHRASE=one qtesla passwd -k link.key", 3, "--new-passphrase-file");
    s.ok("QTESLA_PASSPHRASE=one qtesla passwd -k link.key --new-passphrase-file 2");
    s.ok("QTESLA_PASSPHRASE=one qtesla passwd -k link.key --passphrase-file 2 --remove; test -L link.key; cmp real.key first");
}

#[test]
fn passphrase_file_without_encrypt_writes_no_unprotected_key() {
    Sandbox::new().refuses("qtesla keygen -o n --passphrase-file a", 2, "--encrypt");
}
