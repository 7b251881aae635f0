//! What `sign` and `manifest` refuse to release.

use crate::sandbox::Sandbox;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\nsize 23893\n";

#[test]
fn links_that_lead_out_of_a_folder_get_one_warning() {
    let s = Sandbox::with_folder();
    s.ok("ln -s ../app.tgz dist/arm64/inside; qtesla sign -k k.key dist").says_nothing();
    s.ok(
        "ln -s ../../a dist/arm64/b; ln -s \"$PWD/a\" dist/c; ln -s arm64/../../a dist/d; qtesla sign -q -k k.key dist",
    )
    .says_once("dist/arm64/b (and 2 more) points outside");
}

#[test]
fn any_secret_key_among_what_is_signed_is_named() {
    let s = Sandbox::with_folder();
    s.ok("qtesla keygen --hybrid -o other; cp k.pub $ROOT/docs/formats.md dist; qtesla sign -k k.key dist")
        .says_nothing();
    for key in [
        "cat other.key",
        r"tr -d ' \n' < other.key",
        "cat $ROOT/tests/fixtures/v1/TESLA-sharp-II.key k.pub",
        "cat $ROOT/tests/vectors/ML-DSA-65/seed.pem",
    ] {
        s.ok(&format!("{key} > dist/arm64/x"));
        for options in ["dist", "--append dist", "-o sig dist/arm64/x"] {
            s.ok(&format!("qtesla sign -q -k k.key {options}")).says("dist/arm64/x contains a secret key");
        }
    }
}

#[test]
fn malformed_manifest_is_signed_with_a_warning() {
    let s = Sandbox::with_folder();
    s.ok("head -c 100 dist.manifest > x.manifest; qtesla sign -k k.key x.manifest dist.manifest")
        .says_once("warning")
        .says("x.manifest (line 2");
}

#[test]
fn secret_key_of_another_program_gets_the_warning() {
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
            let ran = s.ok(&format!("qtesla sign -q -k k.key {arguments}"));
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
        s.ok(&format!("qtesla {command}")).says_once("Git LFS pointer");
    }
}

#[test]
fn manifest_that_can_hide_an_entry_is_not_signed_or_merged_but_still_verifies() {
    use qtesla::files::{Claims, FileDigest, FileSigner};

    let s = Sandbox::with_folder();
    let (plain, key) = (s.read("dist.manifest"), qtesla::SigningKey::from_armor(s.read("k.key"), None).unwrap());
    let signer = FileSigner::new(&key, qtesla::Randomness::Fresh);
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
        let signature = signer.sign(&FileDigest::of_bytes(hiding.as_bytes()), &Claims::at(0).unwrap()).unwrap();
        s.write("dist.manifest.qsig", signature.to_armor());
        for arguments in ["dist/", "--manifest dist.manifest dist/app.tgz", "dist.manifest"] {
            s.ok(&format!("qtesla verify -q -p k.pub {arguments}")).says_once("invisible character");
        }
    }
    s.write("dist.manifest", format!("\u{feff}#\tcafé\n{plain}").replace('\n', "\r\n"));
    s.ok("qtesla sign -k k.key dist.manifest; qtesla verify -q -p k.pub dist").says_nothing();
    s.ok("qtesla sign -k k.key --name dist.manifest -o dist.manifest.qsig - < dist.manifest; qtesla verify -p k.pub dist");
}

#[test]
fn checksum_list_that_can_hide_an_entry_gets_a_warning() {
    let s = Sandbox::new();
    s.ok("sha256sum a b > SUMS; printf '# \\033[1A\\n' >> SUMS; qtesla sign -q -k k.key SUMS").says("line 3");
    s.ok("qtesla verify -q -p k.pub --checksums SUMS").says("invisible character");
}

#[test]
fn empty_pipe_is_not_signed() {
    let s = Sandbox::new();
    s.refuses("false | qtesla sign -k k.key -", 3, "empty").prints("");
    s.refuses("qtesla sign --raw -k k.key -o out <(false)", 3, "empty");
}
