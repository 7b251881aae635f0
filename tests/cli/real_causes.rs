//! Messages and warnings that name what is really wrong.

use crate::sandbox::Sandbox;

const LFS_POINTER: &str = "version https://git-lfs.github.com/spec/v1\n\
    oid sha256:4d7a214614ab2935c943f9e0ff69d22eadbb8f32b1258daaa5e2ca24d17e2393\nsize 23893\n";

#[test]
fn folder_and_its_manifest_are_one_argument_however_they_are_spelled() {
    let s = Sandbox::with_folder();
    s.ok("ln -s . here; qtesla sign -k k.key --append dist \"$PWD/dist.manifest\" here/dist.manifest.qsig");
    s.ok("qtesla verify -p k.pub dist \"$PWD/dist.manifest\" a dist/../a.qsig").prints("dist: OK\na: OK\n");
}

#[test]
fn pattern_that_matched_nothing_is_named() {
    let s = Sandbox::with_folder();
    for command in ["sign -k k.key", "manifest"] {
        let options = "--exclude dist/arm64 --exclude 'app*' --exclude app.tgz --exclude '!nothing' dist";
        s.ok(&format!("qtesla {command} {options}")).says("'dist/arm64', '!nothing' matched nothing");
        s.ok(&format!("qtesla {command} -q {options}; qtesla {command} --exclude /arm64 dist")).says_nothing();
    }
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
fn files_that_macos_keeps_for_itself_get_the_warning() {
    for make in ["touch dist/._app.tgz", "mkdir dist/__MACOSX; touch dist/__MACOSX/x"] {
        Sandbox::with_folder().ok(&format!("{make}; qtesla sign -k k.key dist")).says_once("--exclude");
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
fn last_slash_is_advised_only_if_the_manifest_is_named_after_the_argument() {
    let s = Sandbox::new();
    s.ok("mkdir dist; touch dist/{a,d,dist}; qtesla sign -k k.key dist");
    for file in ["dist/a", "dist/d"] {
        s.ok(&format!("qtesla verify -p k.pub --manifest dist.manifest {file}")).never_shows(&format!("{file}/"));
    }
    s.ok("qtesla verify -q -p k.pub --manifest dist.manifest dist/dist").says("write dist/dist/");
}

#[test]
fn threshold_that_cannot_be_met_names_the_policy() {
    let s = Sandbox::new();
    s.write("trust.toml", "public-key = 'k.pub'\nthreshold = 2");
    s.run("qtesla verify --policy trust.toml a").exits(1).says("trust.toml").never_shows("--threshold");
    s.run("qtesla verify -p k.pub --threshold 2 a").exits(1).says("--threshold");
}

#[test]
fn key_that_cannot_be_unlocked_is_unreadable() {
    let s = Sandbox::new();
    s.write_locked_key("locked.key", "words");
    assert_eq!(s.run("qtesla sign --json -k locked.key a").exits(3).codes(), ["a:unreadable"]);
}

#[test]
fn folder_that_is_not_as_asked_for_is_described() {
    let s = Sandbox::with_folder();
    s.ok("mkdir links; ln -s a links/one; qtesla sign -k k.key links");
    s.refuses("qtesla verify -p k.pub --ignore-missing links", 3, "only symlinks");
    for command in ["verify -p k.pub", "sign -k k.key"] {
        s.refuses(&format!("qtesla {command} a/"), 3, "a/: this is a file, but a folder is needed");
        s.refuses(&format!("qtesla {command} gone/"), 3, "gone/: No such file");
    }
    s.refuses("qtesla manifest --exclude '*' dist", 3, "everything in the folder is excluded");
}

#[test]
fn part_with_white_space_after_a_path_is_not_merged() {
    let s = Sandbox::with_folder();
    for (plain, padded) in [(".notes 6", ".notes  6"), (".notes 6", ".notes\t 6"), ("latest ->", "latest  ->")] {
        s.write("part", s.read("dist.manifest").replace(plain, padded));
        s.refuses("qtesla manifest --merge part", 3, "white space after its path").says("part: line ");
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn part_that_does_not_fit_in_memory_is_status_3() {
    let s = Sandbox::empty();
    s.ok("(echo qtesla manifest 1; seq -f '%.0f -> x' 2000001) > part");
    for kib in [100_000, 150_000, 200_000, 300_000] {
        for part in ["/dev/zero", "part", "<(cat part)"] {
            s.run(&format!("ulimit -d {kib}; qtesla manifest --merge {part}")).exits(3);
        }
    }
}
