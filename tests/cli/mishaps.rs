//! What happens to honest files on their way. They still fail, and the message says why.

use crate::sandbox::Sandbox;

const VERIFY: &str = "qtesla verify -p k.pub";

/// `tree/sub/NAME`, signed in every way.
fn signed_in_every_way(name: &str, content: &str) -> Sandbox {
    let s = Sandbox::new();
    s.ok(&format!(
        "mkdir -p tree/sub; printf '{content}' > tree/sub/{name}; sha256sum tree/sub/* > SUMS
         qtesla sign -k k.key tree SUMS; qtesla sign -k k.key -o sig tree/sub/*; qtesla sign -k k.key --raw -o raw tree/sub/*"
    ));
    s
}

#[test]
#[cfg(target_os = "linux")]
fn name_in_another_unicode_form_or_letter_case_is_named() {
    for (signed, found, cause) in [
        ("r\u{e9}sum\u{e9}", "re\u{301}sume\u{301}", "Unicode form"),
        ("README", "ReadMe", "letter case"),
        ("É", "é", "letter case"),
    ] {
        let s = signed_in_every_way(signed, "text");
        s.ok(&format!("mv tree/sub/{signed} tree/sub/{found}"));
        let cause = format!("differ only in their {cause}");
        for way in ["tree", "--manifest tree.manifest tree/sub/*", "--checksums SUMS tree/sub/*", "-s sig tree/sub/*"] {
            s.refuses(&format!("{VERIFY} {way}"), 1, &cause);
        }
        s.refuses(&format!("{VERIFY} --manifest tree.manifest --entry sub/{found} a"), 1, &cause);
        s.refuses(&format!("{VERIFY} --checksums SUMS"), 3, &cause);
        s.refuses("qtesla sign -k k.key --append tree", 1, &cause);
    }
}

#[test]
fn line_ends_that_git_has_changed_are_named() {
    let ways = [
        "tree",
        "--manifest tree.manifest tree/sub/f",
        "--checksums SUMS",
        "-s sig tree/sub/f",
        "--raw -s raw tree/sub/f",
    ];
    for (signed, found, cause) in
        [(r"1\n2\n3", "1\r\n2\r\n3", "changed to CRLF"), (r"1\r\n2\r\n", "1\n2\n", "changed to LF")]
    {
        let s = signed_in_every_way("f", signed);
        for way in ways {
            s.write("tree/sub/f", found);
            s.refuses(&format!("{VERIFY} {way}"), 1, cause);
            s.write("tree/sub/f", found.replace('2', "x"));
            s.refuses(&format!("{VERIFY} {way}"), 1, "").never_shows("line endings");
        }
    }
}

#[test]
fn download_in_another_folder_is_given_its_entry() {
    let s = signed_in_every_way("app.tgz", "app");
    s.ok("mkdir Downloads; cp tree/sub/app.tgz Downloads");
    s.refuses(&format!("{VERIFY} --manifest tree.manifest Downloads/app.tgz"), 1, "--entry sub/app.tgz");
    s.refuses(&format!("{VERIFY} --checksums SUMS Downloads/app.tgz"), 1, "--entry tree/sub/app.tgz");
}

#[test]
fn strong_line_counts_however_each_line_spells_the_path() {
    let s = Sandbox::new();
    for (weak, strong) in [("a", r".\\a"), (r".\\a", "a"), (r".\\a", r".\\.\\a"), ("./a", "a")] {
        s.ok(&format!("echo alpha > a; (md5sum a | sed 's| a$| {weak}|'; sha256sum a | sed 's| a$| {strong}|') > SUMS; qtesla sign -k k.key SUMS"));
        for (change, status) in [("true", 0), ("echo >> a", 1)] {
            for file in ["a", ""] {
                s.run(&format!("{change}; {VERIFY} --checksums SUMS {file}")).exits(status);
            }
        }
    }
}

#[test]
fn raw_signature_in_base64_or_hexadecimal_is_to_be_decoded() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key -o raw a; rm a.qsig");
    for encode in ["base64 < raw", "base64 < raw | tr -d '\\n'", "od -An -v -tx1 raw"] {
        s.ok(&format!("{encode} > a.sig"));
        s.refuses(&format!("{VERIFY} --raw a"), 1, "decode it");
        s.refuses(&format!("{VERIFY} -s a.sig a"), 3, "decode it");
    }
}

#[test]
fn name_of_a_set_is_read_with_any_dashes() {
    let s = Sandbox::empty();
    for (typed, set) in [
        ("mldsa65", "ML-DSA-65"),
        ("ML_DSA_65", "ML-DSA-65"),
        ("qtesla_p_iii", "qTESLA-p-III"),
        ("pI+ed25519", "qTESLA-p-I+Ed25519"),
    ] {
        assert_eq!(s.ok(&format!("qtesla params --json -a {typed}")).json()[0]["algorithm"], set);
    }
    s.ok("qtesla kex offer -a new-hope --state state -o offer");
    for set in qtesla::Algorithm::all() {
        assert_eq!(set.to_string().parse().ok(), Some(set), "no two names are alike");
    }
}
