//! The text of a manifest.

use crate::sandbox::{Sandbox, capped, saved_forms};

const SIGN_AND_VERIFY: &str = "qtesla sign -k k.key dist.manifest; qtesla verify -p k.pub dist";

#[test]
fn digest_is_kt256_of_the_content() {
    use k12::digest::{ExtendableOutput, Update};

    let (s, mut expected) = (Sandbox::new(), String::from("qtesla manifest 1\n"));
    s.ok("mkdir dist");
    for size in [0, 1, 135, 136, 4096, 8190, 8191, 8192, 8193, 4 << 20, (4 << 20) + 1] {
        let (content, mut digest): (Vec<_>, _) = ((0..size).map(|i| (i % 251) as u8).collect(), [0; 64]);
        k12::Kt256::default().chain(&content).finalize_xof_into(&mut digest);
        s.write(&format!("dist/{size:07}"), content);
        expected += &format!("{size:07} {size} {}\n", hex::encode(digest));
    }
    s.ok("qtesla sign -k k.key dist; cat dist.manifest").prints(&expected);
}

#[test]
fn manifest_reads_the_same_however_it_was_saved_before_signing() {
    let s = Sandbox::with_folder();
    s.ok("touch dist/z; qtesla sign -k k.key dist");
    let text = s.read("dist.manifest");
    let edited = s
        .ok(r"echo '# v1'; head -1 dist.manifest; tail -n +2 dist.manifest | sort -r | sed 's/^/  /; s/$/ /; G'")
        .stdout;
    let digest = text.split_whitespace().last().unwrap();
    for form in
        saved_forms(&text).into_iter().chain([edited.into(), text.replace(digest, &digest.to_uppercase()).into()])
    {
        s.write("dist.manifest", form);
        s.ok(SIGN_AND_VERIFY);
    }
    // Only a link's own line needs its end.
    s.ok(&format!("rm dist/z; (qtesla manifest dist; printf '# end') > dist.manifest; {SIGN_AND_VERIFY}"));
}

#[test]
#[cfg(target_os = "linux")]
fn only_what_cannot_stand_for_itself_is_escaped() {
    let s = Sandbox::empty();
    for (name, written) in [
        (r"# a b #", r"\x23 a b #"),
        (r"  a  ", r"\x20 a \x20"),
        (r"a\\b\n", r"a\x5cb\x0a"),
        (r"é\xe2\x80\xaeé", r"é\xe2\x80\xaeé"),
        (r"abc\xffd\t ", r"abc\xffd\x09\x20"),
    ] {
        s.ok(&format!("rm -rf dist; mkdir dist; ln -s 'x y' dist/$'{name}'; qtesla manifest dist"))
            .prints(&format!("qtesla manifest 1\n{written} -> x\\x20y\n"));
    }
}

#[test]
fn line_ends_that_changed_after_signing_are_named() {
    let s = Sandbox::with_folder();
    s.write("dist.manifest", s.read("dist.manifest").replace('\n', "\r\n"));
    s.refuses("qtesla verify -p k.pub dist", 1, "CRLF");
}

#[test]
fn bad_manifest_is_status_3_though_it_is_signed() {
    let s = Sandbox::with_folder();
    let good = s.read("dist.manifest");
    let bad_path = |path: &str| good.replace("amd64/app", path);
    for (text, cause) in [
        (bad_path("../a"), "out of the folder"),
        (bad_path(r"amd64/\x2e\x2e/app"), "out of the folder"),
        (bad_path("/etc/passwd"), "absolute"),
        (bad_path("arm64/app"), "\"arm64/app\" twice"),
        (bad_path(r"arm64\x2fapp"), "twice"),
        (bad_path("amd64//app"), "empty or a dot"),
        (bad_path(r"a\x00"), "zero byte"),
        (bad_path(r"amd64\app"), "line 3 has a backslash"),
        (good.replace("manifest 1", "manifest 2"), "newer release"),
        (good[..100].into(), "truncated"),
        (good[..good.len() - 3].into(), "truncated"),
        (good[..18].into(), "no entries"),
        (good[18..].into(), "not a manifest"),
        (String::new(), "not a manifest"),
        (good.replace('\n', "\r"), "with LF or CRLF line endings"),
        (s.ok("sha256sum a").stdout, "use --checksums"),
    ] {
        s.write("dist.manifest", text);
        s.sign_unchecked("dist.manifest", 0);
        s.refuses("qtesla verify -p k.pub dist", 3, cause).prints("dist: FAILED\n");
    }
    s.write("dist.manifest", &good);
    s.ok(SIGN_AND_VERIFY);
    s.refuses("qtesla verify -p k.pub --checksums dist.manifest", 3, "use --manifest");
    std::fs::File::create(s.path("dist.manifest")).unwrap().set_len((256 << 20) + 1).unwrap();
    s.refuses(&capped(32, 2, "qtesla verify -p k.pub dist"), 3, "256 MiB for a manifest");
}
