//! What `sign` and `manifest` refuse to release.

use crate::sandbox::Sandbox;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\nsize 23893\n";

/// The commands that list the folder `dist`.
const LISTING: [&str; 2] = ["qtesla sign -q -k k.key", "qtesla manifest -q"];

#[test]
#[ignore = "slow; .ci/run runs it"]
fn link_that_leads_out_of_a_folder_is_refused() {
    for links in [
        "ln -s ../../a arm64/out",
        "ln -s \"$PWD/app.tgz\" out",
        "ln -s arm64/../../a out",
        "ln -s ../dist/app.tgz out",
        "ln -s .. arm64/up; ln -s arm64/up/../a out",
        "ln -s . here; ln -s here/here/../a out",
    ] {
        let s = Sandbox::with_folder();
        s.ok(&format!("cd dist; {links}"));
        for command in LISTING {
            s.refuses(&format!("{command} dist"), 3, "out points outside").says("--follow-links");
            s.ok(&format!("{command} --allow outside-links dist")).says_nothing();
        }
        s.ok("qtesla verify -q -p k.pub dist").says_nothing();
    }
    let inside = "cd dist; ln -s ../app.tgz arm64/in; ln -s .. arm64/up; ln -s arm64/up/amd64/../latest in";
    Sandbox::with_folder().ok(&format!("({inside}); qtesla sign -k k.key dist")).says_nothing();
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn secret_key_among_what_is_signed_is_refused() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen -o other; cp k.pub $ROOT/docs/formats.md dist; qtesla sign -k k.key dist").says_nothing();
    for key in [
        "cat other.key",
        r"tr -d ' \n' < other.key",
        "(seq 5000; cat other.key)",
        "cat $ROOT/tests/fixtures/v1/TESLA-sharp-II.key k.pub",
        "cat $ROOT/tests/vectors/ML-DSA-65/seed.pem",
    ] {
        s.ok(&format!("{key} > dist/arm64/x"));
        for arguments in ["dist", "--replace dist", "dist/arm64/x", "--raw -o sig dist/arm64/x"] {
            s.refuses(&format!("qtesla sign -q -k k.key {arguments}"), 3, "dist/arm64/x").says("contains a secret key");
        }
        s.refuses("qtesla manifest -q dist", 3, "--allow secret-keys").prints("");
        s.ok("qtesla sign -k k.key --allow secret-keys dist; qtesla verify -q -p k.pub dist").says_nothing();
    }
}

#[test]
fn key_that_is_signing_is_never_allowed() {
    let s = Sandbox::with_folder();
    for copy in ["cp k.key dist/x", "qtesla export --format pem -o - k.key > dist/x", "sed 's/^/  /' k.key > dist/x"] {
        s.ok(copy);
        for what in ["dist", "dist/x"] {
            s.refuses(&format!("qtesla sign -k k.key --allow secret-keys {what}"), 3, "the secret key that is signing");
        }
    }
}

#[test]
fn one_run_names_every_kind_and_a_co_signer_needs_no_allowance() {
    let s = Sandbox::with_colleagues();
    s.ok("cp carol.key dist; ln -s ../a dist/out");
    s.write("dist/model", LFS_POINTER);
    let all = "--allow secret-keys --allow outside-links --allow lfs-pointers";
    for command in LISTING {
        s.refuses(&format!("{command} dist"), 3, "dist/carol.key").says("dist/out").says("dist/model").says(all);
        s.refuses(&format!("{command} --allow secret-keys dist"), 3, "dist/out").never_shows("carol");
    }
    s.ok(&format!("qtesla sign -k k.key {all} dist; qtesla sign -k bob.key dist")).says_nothing();
    s.ok("qtesla verify -p k.pub -p bob.pub --threshold 2 dist");
    s.refuses("qtesla sign -k bob.key --replace dist", 3, all);
}

#[test]
fn malformed_manifest_is_not_signed() {
    let s = Sandbox::with_folder();
    s.ok("head -c 100 dist.manifest > x.manifest");
    s.refuses("qtesla sign -q -k k.key x.manifest", 3, "x.manifest: line 2");
}

#[test]
fn checksum_list_that_can_hide_an_entry_is_not_signed_but_still_verifies() {
    let s = Sandbox::new();
    s.ok(r"sha256sum a b > SUMS; printf '# \033[1A\n' >> SUMS");
    for option in ["", "--raw"] {
        s.refuses(&format!("qtesla sign -q -k k.key {option} SUMS"), 3, "line 3");
    }
    s.sign_unchecked("SUMS", 0);
    s.ok("qtesla verify -p k.pub --checksums SUMS").says("invisible character");
}

#[test]
fn secret_key_of_another_program_is_refused() {
    let s = Sandbox::with_folder();
    s.ok("qtesla export --format der -o k.der k.key");
    let digits = "QUJD".repeat(16);
    let pem =
        |label: &str, headers: &str| format!("-----BEGIN {label}-----\n{headers}{digits}\n-----END {label}-----\n");
    let minisign = |start: &str, length: usize| format!("untrusted comment: a key\n{start:A<length$}\n").into_bytes();
    let der = |start: &str| [hex::decode(start).unwrap(), vec![7; 300]].concat();
    for (content, is_secret) in [
        (std::fs::read(s.path("k.der")).unwrap(), true),
        (der("308201363057"), false),
        (der("30820136305706092a864886f70d01050d"), true),
        (der("308204a30201000282010100"), true),
        (der("30770201010420"), true),
        (der("30820122300d06092a864886f70d0101010500"), false),
        (pem("RSA PRIVATE KEY", "Proc-Type: 4,ENCRYPTED\nDEK-Info: AES-128-CBC,00FF\n\n").into(), true),
        (pem("ENCRYPTED PRIVATE KEY", "").into(), true),
        (pem("PGP PRIVATE KEY BLOCK", "\n").into(), true),
        (pem("PGP PUBLIC KEY BLOCK", "\n").into(), false),
        (minisign("RWRTY0Iy", 212), true),
        (minisign("RWQAAEIy", 212), true),
        (minisign("RWRTY0Iy", 56), false),
    ] {
        s.write("dist/found", &content);
        for arguments in ["dist", "-o /dev/null dist/found"] {
            let ran = s.run(&format!("qtesla sign -q -k k.key {arguments}")).exits(if is_secret { 3 } else { 0 });
            assert_eq!(ran.stderr.contains("secret key"), is_secret, "{}: {ran:?}", content.escape_ascii());
        }
    }
}

#[test]
fn git_lfs_pointer_is_named_by_sign_and_by_verify() {
    let s = Sandbox::with_folder();
    s.ok("cp dist/app.tgz .; sha256sum app.tgz > SUMS; qtesla sign -k k.key SUMS app.tgz; qtesla sign -k k.key --raw app.tgz");
    s.write("app.tgz", LFS_POINTER);
    s.write("dist/app.tgz", LFS_POINTER);
    for arguments in [
        "dist",
        "--follow-links dist",
        "app.tgz",
        "--raw app.tgz",
        "--checksums SUMS",
        "--manifest dist.manifest app.tgz",
    ] {
        s.run(&format!("qtesla verify -p k.pub {arguments}")).exits(1).says("Git LFS pointer");
    }
    for command in ["sign -k k.key dist", "sign -k k.key app.tgz", "sign -k k.key --raw app.tgz", "manifest dist"] {
        s.refuses(&format!("qtesla {command}"), 3, "Git LFS pointer");
        s.ok(&format!("qtesla {command} --allow lfs-pointers")).says_nothing();
    }
}

#[test]
fn manifest_that_can_hide_an_entry_is_not_signed_or_merged_but_still_verifies() {
    let s = Sandbox::with_folder();
    let plain = s.read("dist.manifest");
    for hiding in [
        format!("{plain}# \x1b[1A\x1b[2K\n"),
        format!("{}\r{}\n", plain.trim_end(), " ".repeat(200)),
        format!("{plain}# \u{202e}\n"),
        format!("{}{plain}# \u{9b}2K\n", "# filler\n".repeat(3000)),
    ] {
        s.write("dist.manifest", &hiding);
        s.write("renamed", &hiding);
        for command in [
            "sign -k k.key dist.manifest",
            "sign -k k.key renamed",
            "sign -k k.key --name m -o out <(cat renamed)",
            "sign -k k.key --append dist",
            "manifest --merge dist.manifest",
        ] {
            s.refuses(&format!("qtesla {command}"), 3, "invisible character").says("line ");
        }
        s.sign_unchecked("dist.manifest", 0);
        for arguments in ["dist/", "--manifest dist.manifest dist/app.tgz", "dist.manifest"] {
            s.ok(&format!("qtesla verify -p k.pub {arguments}")).says_once("invisible character");
        }
    }
    s.write("dist.manifest", format!("\u{feff}#\tcafé\n{plain}").replace('\n', "\r\n"));
    s.ok("qtesla sign -k k.key dist.manifest; qtesla verify -q -p k.pub dist").says_nothing();
    s.ok("qtesla sign -k k.key --name dist.manifest -o dist.manifest.qsig - < dist.manifest; qtesla verify -p k.pub dist");
}

#[test]
fn empty_pipe_is_not_signed() {
    let s = Sandbox::new();
    s.refuses("false | qtesla sign -k k.key -", 3, "empty").prints("");
    s.refuses("qtesla sign --raw -k k.key -o out <(false)", 3, "empty");
}
