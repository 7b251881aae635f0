//! Signed checksum lists.

use crate::sandbox::{Sandbox, saved_forms};

const VERIFY: &str = "qtesla verify -p k.pub --checksums SUMS";

/// With `SUMS` made by `script`, and signed.
fn with_list(script: &str) -> Sandbox {
    let s = Sandbox::new();
    s.ok(&format!("({script}) > SUMS; qtesla sign -k k.key --comment v1 SUMS"));
    s
}

#[test]
fn every_entry_or_each_given_file_is_checked() {
    let s = with_list("mkdir d; echo c > d/c; sha256sum a ./b d/c");
    s.ok(VERIFY).prints("a: OK\n./b: OK\nd/c: OK\n");
    s.ok(&format!("cp a d/a; {VERIFY} b ./d/c d/a SUMS SUMS.qsig")).prints("b: OK\n./d/c: OK\nd/a: OK\n");
    assert_eq!(s.ok(&format!("{VERIFY} --json a")).json()[0]["signatures"][0]["comment"], "v1");
    s.run(&format!("cp d/c e; {VERIFY} a e")).exits(1).says("not listed").prints("a: OK\ne: FAILED\n");
    s.run(&format!("echo x >> b; {VERIFY} -q"))
        .exits(1)
        .says("does not match the signed checksum")
        .prints("./b: FAILED\n");
    s.refuses(&format!("{VERIFY} SUMS"), 3, "no file was checked");
}

#[test]
fn link_to_the_list_or_its_signature_is_not_skipped() {
    let s = with_list("sha256sum a b");
    for target in ["SUMS", "SUMS.qsig"] {
        s.run(&format!("ln -sf {target} b; {VERIFY} a b")).exits(1).prints("a: OK\nb: FAILED\n");
    }
}

#[test]
fn changed_or_renamed_list_fails_with_each_file_that_was_named() {
    let s = with_list("sha256sum a");
    s.run("cp SUMS v2; qtesla verify -p k.pub --checksums v2 -s SUMS.qsig").exits(1).prints("v2: FAILED\n");
    s.run(&format!("sha256sum b >> SUMS; {VERIFY} a b")).exits(1).prints("SUMS: FAILED\na: FAILED\nb: FAILED\n");
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn list_reads_the_same_however_it_was_saved() {
    let s = with_list("echo zip > 'a (1).zip'");
    let scripts = [
        "sha256sum a 'a (1).zip'",
        "sha512sum -b a 'a (1).zip'",
        "sha256sum --tag a; sha512sum --tag 'a (1).zip'",
        "sha256sum a 'a (1).zip'; sha512sum a; sha256sum ./a",
        "sha256sum --tag a | sed 's/SHA256 /SHA2-256/; s/ =/=/'; sha512sum --tag 'a (1).zip' | sed 's/SHA/SHA2-/'",
        "md5sum a; sha1sum --tag a; sha384sum a; b2sum --tag a; sha256sum a 'a (1).zip'; md5sum --tag 'a (1).zip'",
        "echo; echo '# version 1'; sha256sum a 'a (1).zip' | sed 's/^/  /; G'",
        "for f in a 'a (1).zip'; do echo \"$(sha256sum < \"$f\" | cut -c-64 | tr a-f A-F) $f\"; done",
    ];
    for form in scripts.iter().flat_map(|script| saved_forms(&s.ok(script).stdout)) {
        s.write("SUMS", form);
        s.ok(&format!("qtesla sign -k k.key SUMS; {VERIFY}")).prints("a: OK\na (1).zip: OK\n");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn escaped_names_and_names_that_are_not_utf8_are_found() {
    let s = with_list(r"touch $'new\nline' 'back\slash' $'caf\xe9'; sha256sum new* caf*; sha256sum --tag back*");
    s.ok(VERIFY).prints("new\\nline: OK\ncaf\\xe9: OK\nback\\slash: OK\n");
    with_list(r"cp a $'c\r'; sha256sum a | sed 's/^/\\/; s/a$/c\\r/'").ok(VERIFY).prints("c\\r: OK\n");
}

#[test]
fn both_checksums_of_a_file_must_fit() {
    for script in ["sha256sum a; sha512sum b | sed 's/ b$/ a/'", "sha512sum a; sha256sum b | sed 's/ b$/ a/'"] {
        with_list(script).refuses(VERIFY, 1, "does not match the signed checksum").prints("a: FAILED\n");
    }
}

#[test]
fn bad_list_is_status_3_and_checks_nothing() {
    for (script, cause) in [
        (":", "no entries"),
        ("echo; echo '# nothing'", "no entries"),
        ("sha256sum a; echo 'Release notes'", "line 2"),
        ("sha1sum a", "line 1"),
        ("sha256sum a | sed 's/^./g/'", "line 1 is not"),
        ("sha256sum a | sed 's/a$//'", "line 1 is not"),
        ("sha256sum a; echo 'CRC32 (b) = 0123abcd'", "line 2 is not"),
        (r"sha256sum a | sed 's/^/\\/; s/a$/\\a/'", "unknown escape"),
        ("sha256sum a; sha256sum --tag b | sed 's/.$//'", "line 2"),
        ("sha256sum a; sha256sum b | sed 's| b$| ./a|'", "line 2 contradicts"),
        ("sha256sum a b | tr '\\n' '\\r'", "LF or CRLF"),
    ] {
        let s = Sandbox::new();
        s.ok(&format!("({script}) > SUMS"));
        s.sign_unchecked("SUMS", 0);
        s.refuses(VERIFY, 3, cause).prints("SUMS: FAILED\n");
    }
}

#[test]
fn missing_files_fail_unless_ignored_and_never_all_of_them() {
    let s = with_list("sha256sum a b");
    s.run(&format!("rm a; {VERIFY}")).exits(3).prints("a: FAILED\nb: OK\n");
    s.ok(&format!("{VERIFY} --ignore-missing")).prints("b: OK\n");
    s.ok("mkdir d; mv b SUMS* d");
    s.refuses("qtesla verify -p k.pub --checksums d/SUMS", 3, "b exists next to the list");
    s.refuses("qtesla verify -p k.pub --checksums d/SUMS --ignore-missing", 3, "every listed file")
        .says("next to the list");
}

#[test]
fn doubtful_entries_name_their_cause() {
    with_list("sha256sum a SUMS").refuses(VERIFY, 1, "the checksum of itself");
    let padded = with_list("sha256sum a | sed 's/$/ /'; sha256sum b");
    for (options, status) in [("", 3), ("--ignore-missing", 3), ("a", 1)] {
        padded.refuses(&format!("{VERIFY} {options}"), status, "white space");
    }
    padded.ok(&format!("rm a; {VERIFY} --ignore-missing")).prints("b: OK\n");
    with_list("sha256sum a | sed 's| a$| /dev/zero|'").refuses(VERIFY, 3, "not a regular file");
    with_list("sha256sum < a").refuses(&format!("{VERIFY} < a"), 3, "No such file");
}

#[test]
fn file_with_only_a_weak_checksum_never_passes() {
    let s = with_list("sha256sum a; md5sum a b; sha1sum --tag b");
    for options in ["", "--ignore-missing", "a b"] {
        s.refuses(&format!("{VERIFY} {options}"), 3, "no SHA-256 or SHA-512").prints("a: OK\nb: FAILED\n");
    }
}

#[test]
fn mismatch_names_the_hash_that_the_line_was_read_as() {
    with_list("b2sum a").refuses(VERIFY, 1, "read as SHA-512");
}

#[test]
fn backslash_separates_folders_unless_a_file_has_that_name() {
    for listed in [r"sub\\deep\\a", r".\\sub/deep\\a"] {
        let s = with_list(&format!(
            "mkdir -p sub/deep; echo c > sub/deep/a; sha256sum sub/deep/a | sed 's| sub.*| {listed}|'"
        ));
        assert!(s.ok(&format!("{VERIFY} --ignore-missing")).stdout.ends_with("sub/deep/a: OK\n"));
        s.ok(&format!("{VERIFY} sub/deep/a"));
    }
    let s = with_list(r"mkdir sub; cp a sub; cp a 'sub\a'; sha256sum 'sub\a'");
    s.ok(VERIFY).prints("sub\\a: OK\n");
    s.refuses(&format!("{VERIFY} sub/a"), 1, "not listed");
    s.run(&format!(r"echo x >> 'sub\a'; {VERIFY}")).exits(1);
}

#[test]
fn checksum_lists_that_were_joined_without_a_line_end_are_refused() {
    let s = Sandbox::new();
    let ends = ["$(sha256sum a)", "$(sha256sum --tag a)", "$(sha512sum -b a)", "$(sha256sum a; echo '# made by make')"];
    for end in ends {
        for start in ["sha256sum b", "sha256sum --tag b", "sha512sum -b b"] {
            s.ok(&format!("(sha256sum k.pub; printf %s \"{end}\"; {start}) > SUMS; qtesla sign -k k.key SUMS"));
            s.refuses("qtesla verify -p k.pub --checksums SUMS --ignore-missing", 3, "SUMS: line ");
        }
    }
    s.ok(
        "name=$(sha256sum < a | cut -c 1-64); for file in $name \"$name (1).bin\" x-$name.tar; do cp a \"$file\"; done
          (sha256sum *$name*; echo \"# $name  commented-out\"; echo \"#$name  too\") > SUMS
          qtesla sign -k k.key SUMS; qtesla verify -p k.pub --checksums SUMS",
    );
}

#[test]
fn missing_entries_of_a_checksum_list_are_counted() {
    let s = Sandbox::new();
    s.ok("touch c d; sha256sum a b c d > SUMS; qtesla sign -k k.key SUMS; rm b c d");
    s.ok("qtesla verify -p k.pub --checksums SUMS --ignore-missing")
        .prints("a: OK\n")
        .says("skipped 3 missing entries (first: b)");
}

#[test]
fn strong_line_counts_however_each_line_spells_the_path() {
    let s = Sandbox::new();
    for (weak, strong) in [("a", r".\\a"), (r".\\a", "a"), (r".\\a", r".\\.\\a"), ("./a", "a")] {
        s.ok(&format!("echo alpha > a; (md5sum a | sed 's| a$| {weak}|'; sha256sum a | sed 's| a$| {strong}|') > SUMS; qtesla sign -k k.key SUMS"));
        for (change, status) in [("true", 0), ("echo >> a", 1)] {
            for file in ["a", ""] {
                s.run(&format!("{change}; {VERIFY} {file}")).exits(status);
            }
        }
    }
}
