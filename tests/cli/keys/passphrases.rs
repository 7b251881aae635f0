//! One passphrase opens a key, wherever it comes from.

use crate::sandbox::{Sandbox, at, saved_forms};

#[test]
fn locked_key_signs_with_its_passphrase_and_no_other() {
    let s = Sandbox::empty();
    s.ok("export QTESLA_PASSPHRASE=sesame; qtesla keygen -a p-I --encrypt -o e
          echo alpha > a; qtesla sign -k e.key a; qtesla verify -p e.pub a");
    s.refuses("QTESLA_PASSPHRASE=Sesame qtesla sign -k e.key a", 3, "wrong passphrase");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn passphrase_is_the_first_line_however_it_was_saved_and_its_spaces_count() {
    let s = Sandbox::new();
    s.ok("QTESLA_PASSPHRASE=' pä ss ' qtesla keygen -a p-I --encrypt -o e");
    for form in saved_forms(" pä ss \n").into_iter().chain([" pä ss \n".into(), " pä ss \nsecond line".into()]) {
        s.write("pass", form);
        s.ok("qtesla sign -k e.key --passphrase-file pass a");
    }
    s.refuses("QTESLA_PASSPHRASE='pä ss' qtesla sign -k e.key a", 3, "wrong passphrase, or the key was altered");
    s.refuses("qtesla sign -k e.key --passphrase-file <(echo; cat pass) a", 3, "empty");
    s.refuses("QTESLA_PASSPHRASE= qtesla sign -k e.key a", 3, "empty");
    s.refuses(r"qtesla sign -k e.key --passphrase-file <(printf ' p\xe4 ss ') a", 3, "UTF-8");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn variable_that_was_stored_from_a_file_is_the_same_passphrase_as_the_file() {
    for stored in [r"$'pw\n'", r"$'pw\r\n'", r"$'\xef\xbb\xbfpw\n\n'"] {
        let s = Sandbox::empty();
        s.ok(&format!("QTESLA_PASSPHRASE={stored} qtesla keygen -a p-I --encrypt -o e"));
        qtesla::SigningKey::from_armor(s.read("e.key"), Some("pw")).unwrap();
        s.ok(&format!("QTESLA_PASSPHRASE={stored} qtesla pubkey -k e.key"));
    }
    Sandbox::empty().refuses(r"QTESLA_PASSPHRASE=$'\n' qtesla keygen --encrypt", 3, "empty");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn variable_of_several_lines_counts_whole_and_opens_what_its_file_locked() {
    let s = Sandbox::empty();
    s.ok(r"printf 'one\ntwo\n' > pass; QTESLA_PASSPHRASE=one qtesla keygen -a p-I -o f
           export QTESLA_PASSPHRASE=$(cat pass); qtesla keygen -a p-I --encrypt -o v
           qtesla pubkey -k f.key; qtesla pubkey -k v.key --passphrase-file pass");
    s.refuses("QTESLA_PASSPHRASE=one qtesla pubkey -k v.key", 3, "wrong passphrase");
}

/// The first release took the variable byte for byte.
#[test]
#[ignore = "slow; .ci/run runs it"]
fn key_that_was_locked_with_a_line_end_still_opens() {
    let s = Sandbox::empty();
    for passphrase in ["pw\n", "pw\r\n", "\u{feff}pw", "\n"] {
        s.write_locked_key("old.key", passphrase);
        s.ok(&format!("QTESLA_PASSPHRASE='{passphrase}' qtesla pubkey -k old.key"));
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs strace; .ci/run runs it"]
fn key_unlocks_on_any_number_of_threads_and_where_none_can_be_started() {
    let s = Sandbox::new();
    s.write_locked_key("e.key", "x");
    let sign = "qtesla sign -k e.key --deterministic -o - a";
    let run = |command: &str| s.ok(&format!("QTESLA_PASSPHRASE=x SOURCE_DATE_EPOCH=7 {command}")).stdout;
    let expected = run(&format!("{sign} --threads 1"));
    assert_eq!(run(&format!("{sign} --threads 3")), expected);
    assert_eq!(run(&format!("strace -f -o /dev/null -e inject=/^clone:error=EAGAIN {sign}")), expected);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn passphrase_that_is_at_hand_encrypts_a_new_key() {
    let s = Sandbox::new();
    let is_encrypted = |command: &str| {
        let ran = s.ok(&format!("rm -f n.*; {command} -o n > /dev/null; qtesla inspect --json n.key"));
        (ran.json()[0]["encrypted"] == true, ran.stderr.contains("encrypted with the passphrase in QTESLA_PASSPHRASE"))
    };
    for command in ["qtesla keygen", "qtesla import <(qtesla export -o - k.key)"] {
        assert_eq!(is_encrypted(&format!("QTESLA_PASSPHRASE=x {command}")), (true, true));
        assert_eq!(is_encrypted(&format!("QTESLA_PASSPHRASE= {command}")), (false, false));
        assert_eq!(is_encrypted(&format!("QTESLA_PASSPHRASE=x {command} --no-passphrase")), (false, false));
    }
    assert_eq!(is_encrypted("qtesla keygen --passphrase-file a"), (true, false));
    s.refuses("qtesla keygen --passphrase-file a --no-passphrase", 2, "--no-passphrase");
}

#[test]
fn new_passphrase_is_the_only_line_of_its_file() {
    let s = Sandbox::new();
    for text in ["{\n  \"password\": \"x\"\n}\n", "---\r\n\r\npassword: x", "one\rtwo"] {
        s.write("pass", text);
        for command in ["keygen --passphrase-file pass", "passwd -k k.key --new-passphrase-file pass"] {
            s.refuses(&format!("qtesla {command}"), 3, "several lines").never_shows("password");
        }
    }
    s.ok(r"printf 'one\r\n \r\n\n' > pass; qtesla passwd -k k.key --new-passphrase-file pass");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn passphrase_opens_its_key_in_either_unicode_form() {
    let s = Sandbox::empty();
    for (set, typed) in [("caf\u{e9}", "cafe\u{301}"), ("cafe\u{301}", "caf\u{e9}")] {
        s.write_locked_key("e.key", set);
        s.ok(&format!("QTESLA_PASSPHRASE={typed} qtesla pubkey -k e.key"));
        s.refuses("QTESLA_PASSPHRASE=cafe qtesla pubkey -k e.key", 3, "wrong passphrase");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn missing_secrets_name_their_variables() {
    let s = Sandbox::new();
    s.ok("QTESLA_PASSPHRASE=x qtesla keygen -a p-III --encrypt -o e; qtesla inspect e.key");
    s.refuses("echo x | qtesla sign -k e.key a", 3, "QTESLA_PASSPHRASE");
    s.refuses("qtesla keygen --encrypt -o f", 3, "QTESLA_PASSPHRASE");
    s.refuses("QTESLA_SECRET_KEY= qtesla sign a", 2, "QTESLA_SECRET_KEY is set but empty");
    s.refuses("qtesla sign a", 2, "QTESLA_SECRET_KEY");
    s.edit_body("e.key", "altered.key", |body| body[at::FINGERPRINT] ^= 1);
    s.refuses("QTESLA_PASSPHRASE=x qtesla sign -k altered.key a", 3, "wrong passphrase, or the key was altered");
}

#[test]
fn key_that_cannot_be_unlocked_is_unreadable() {
    let s = Sandbox::new();
    s.write_locked_key("locked.key", "words");
    assert_eq!(s.run("qtesla sign --json -k locked.key a").exits(3).codes(), ["a:unreadable"]);
}
