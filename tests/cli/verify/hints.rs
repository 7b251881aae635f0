//! The hints that `verify` gives for common accidents.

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
fn missing_signature_is_status_3() {
    Sandbox::new().run("rm a.qsig; qtesla verify -p k.pub a").exits(3).says("a.qsig").prints("a: FAILED\n");
}

#[test]
fn changed_file_is_not_blamed_on_the_key_unless_the_signature_names_none() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key a; echo x >> a");
    s.refuses("qtesla verify -p k.pub a", 1, "was changed").never_shows("key");
    s.refuses("qtesla verify --raw -p k.pub a", 1, "or a different key made");
}

#[test]
fn empty_download_is_called_empty() {
    let s = Sandbox::new();
    s.ok("qtesla sign --raw -k k.key a; sha256sum a > SUMS; qtesla sign -k k.key SUMS; : > a");
    for options in [
        "-s a.qsig -",
        "--name a -s a.qsig -",
        "a",
        "--raw -s a.sig -",
        "--checksums SUMS",
        "--checksums - -s SUMS.qsig",
    ] {
        s.refuses(&format!("false | qtesla verify -p k.pub {options}"), 1, "the file is empty").never_shows("changed");
    }
}

#[test]
fn mistakes_with_one_download_name_the_remedy() {
    let s = Sandbox::with_folder();
    s.ok("cp dist/app.tgz .; qtesla keygen -o other");
    s.refuses("qtesla verify -p k.pub app.tgz", 3, "use --manifest FOLDER.manifest");
    s.refuses("qtesla verify -p k.pub -s dist.manifest.qsig app.tgz", 1, "use --manifest dist.manifest instead")
        .never_shows("was changed");
    s.refuses("qtesla verify -p k.pub other.pub", 3, "put -p before each key");

    s.ok("cp dist.manifest copy; echo '# added' >> copy");
    s.refuses("qtesla verify -p k.pub -s dist.manifest.qsig copy", 1, "was changed").never_shows("--manifest");

    s.ok("rm dist.manifest.qsig");
    for arguments in ["dist", "--manifest dist.manifest app.tgz"] {
        s.refuses(&format!("qtesla verify -p k.pub {arguments}"), 3, "put the signature next to");
    }
    s.ok("rm dist.manifest");
    s.refuses("qtesla verify -p k.pub dist", 3, "put the manifest and its signature next to the folder");
}

#[test]
fn genuine_file_with_the_name_of_another_entry_is_told_its_own() {
    let s = Sandbox::new();
    s.ok("mkdir -p rel/server; cp a rel/app.tgz; cp b rel/server/app.tgz; qtesla sign -k k.key rel");
    s.refuses("cd rel/server; qtesla verify -p ../../k.pub --manifest ../../rel.manifest app.tgz", 1, "server/app.tgz")
        .says("--entry");
}

#[test]
fn list_that_was_made_from_standard_input_is_named() {
    let s = Sandbox::new();
    s.ok("sha256sum < a > L; qtesla sign -k k.key L");
    s.refuses(&format!("{VERIFY} --checksums L a"), 1, "standard input").says("--entry");
    s.ok(&format!("{VERIFY} --checksums L --entry - a"));
}
