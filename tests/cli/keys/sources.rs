//! Where the secret key comes from.

use crate::sandbox::Sandbox;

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
fn variable_that_holds_something_else_than_a_keys_text_says_what_to_do() {
    let s = Sandbox::new();
    for (value, remedy) in [
        ("k.key", "give the path to -k"),
        ("a", "give the path to -k"),
        ("/builds/project.tmp/KEY", "give the path to -k"),
        ("$(base64 < k.key)", "base64 -d"),
        ("$( (echo; cat k.key) | base64)", "base64 -d"),
        ("$( (echo '# ci'; cat k.key) | base64)", "base64 -d"),
        ("$(grep -v - k.key)", "BEGIN and END"),
        ("$(cat k.pub)", "is a public key"),
    ] {
        let ran = s.refuses(&format!("QTESLA_SECRET_KEY=\"{value}\" qtesla sign a"), 3, remedy).never_shows("web page");
        assert!(ran.stderr.len() < 140, "{ran:?}");
    }
    assert!(s.ok("qtesla sign -h").stdout.contains("key file, or - for standard input"));
}

#[test]
fn secret_key_comes_from_the_environment_or_a_pipe() {
    let s = Sandbox::new();
    for sign in [
        "QTESLA_SECRET_KEY=$(echo $(cat k.key)) qtesla sign a",
        r"QTESLA_SECRET_KEY=$(tr -d ' \n' < k.key) qtesla sign a",
        r#"QTESLA_SECRET_KEY=$(awk '{ printf "%s\\n", $0 }' k.key) qtesla sign a"#,
        "qtesla sign -k <(cat k.key) a",
        "cat k.key | qtesla sign -k - a",
    ] {
        s.ok(&format!("rm a.qsig; {sign}; qtesla verify -p <(cat k.pub) a"));
    }
    s.ok("QTESLA_SECRET_KEY=junk qtesla sign -k k.key a");
    s.refuses("cat k.key | qtesla sign -k - a -", 2, "only once");
}

#[test]
fn bare_digits_of_a_key_are_never_shown() {
    let s = Sandbox::empty();
    s.ok("qtesla keygen -a ML-DSA-65 -o k");
    for form in
        ["--format hex k.key", "k.key | base64", "k.key | base64 | tr +/ -_", "--format der k.key | base64 -w 64"]
    {
        let digits = s.ok(&format!("qtesla export -o - {form} | tee digits")).stdout;
        for command in ["import -a ML-DSA-65 -o n", "pubkey -k", "export", "passwd -k"] {
            for argument in ["\"$(cat digits)\"", "$(cat digits)"] {
                let ran = s.refuses(&format!("qtesla {command} {argument}"), 2, "");
                assert!(digits.lines().all(|line| !ran.stderr.contains(&line[..6])), "{ran:?}");
            }
        }
    }
    // A file may be named for its digest, and a missing one is still named if its folder exists.
    s.ok("name=$(sha256sum k.key | cut -c 1-64); cp k.key $name; qtesla pubkey -k $name; mkdir keys");
    s.refuses(&format!("qtesla pubkey -k keys/{}", "a".repeat(60)), 3, "keys/aaa");
}

#[test]
fn sign_advises_against_an_unencrypted_key_that_others_can_read() {
    let s = Sandbox::new();
    s.ok("qtesla sign -k k.key a; chmod 644 k.key; qtesla sign -q -k k.key a").says_nothing();
    s.ok("qtesla sign -k k.key a").says("chmod 600 k.key");
}
