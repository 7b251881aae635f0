//! What an updater needs: a manifest from bytes, and a download from a reader.

#[allow(dead_code, reason = "its main function only reads the arguments")]
#[path = "../../examples/updater.rs"]
mod updater;

use std::error::Error;
use std::{fs, io};

use qtesla::files::{Claims, Digester, FileSigner, PathSigner, Policy, TrustedKeys};
use qtesla::{Code, Randomness};
use tempfile::TempDir;

use crate::key;

/// A mirror with the release `v2`, which Alice and Bob have signed, and a policy that needs both.
fn mirror() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let at = |name: &str| folder.path().join(name);
    fs::create_dir_all(at("dist/linux")).unwrap();
    fs::write(at("dist/linux/app"), "the new program").unwrap();
    for (name, seed) in [("alice", 1), ("bob", 2)] {
        let pair = key("I", seed);
        fs::write(at(name), pair.verifying_key().to_armor()).unwrap();
        let signer = FileSigner::new(&pair, Randomness::Fresh);
        let signer = PathSigner::new(&signer, Claims::at(7).unwrap().with_comment("v2").unwrap());
        signer.folder(&qtesla::files::Folder::new(at("dist"))).unwrap();
    }
    fs::write(at("policy.toml"), "threshold = 2\n[signers]\nalice = 'alice'\nbob = 'bob'").unwrap();
    folder
}

#[test]
fn example_installs_only_the_release_that_was_signed() {
    let cut_signatures = |text: String| text[..text.rfind("-----BEGIN QTESLA SIGNATURE").unwrap()].to_owned();
    type Change = fn(String) -> String;
    let changes: [(_, Change, _, _); 6] = [
        ("dist/linux/app", |text| text, "v2", None),
        ("dist/linux/app", |text| text, "v3", Some(Code::Comment)),
        ("dist/linux/app", |text| text.replace("new", "bad"), "v2", Some(Code::Changed)),
        ("dist.manifest", |text| text + "# more\n", "v2", Some(Code::Changed)),
        ("dist.manifest.qsig", cut_signatures, "v2", Some(Code::Threshold)),
        ("policy.toml", |text| text.replace("threshold", "treshold"), "v2", Some(Code::Malformed)),
    ];
    for (file, change, version, failure) in changes {
        let (mirror, installed) = (mirror(), tempfile::tempdir().unwrap());
        let at = |name: &str| mirror.path().join(name).to_str().unwrap().to_owned();
        fs::write(at(file), change(fs::read_to_string(at(file)).unwrap())).unwrap();
        let target = installed.path().join("app");
        fs::write(&target, "the old program").unwrap();

        let result = updater::update(&at("policy.toml"), &at(""), version, "linux/app", target.to_str().unwrap());
        assert_eq!(result.err().map(|error| Code::of(error.downcast_ref().unwrap())), failure, "{file}");
        let expected = if failure.is_some() { "the old program" } else { "the new program" };
        assert_eq!(fs::read_to_string(target).unwrap(), expected);
        assert_eq!(installed.path().read_dir().unwrap().count(), 1, "no temporary file is left");
    }
}

#[test]
fn download_is_checked_from_a_reader_or_a_digest() {
    let mirror = mirror();
    let trusted = TrustedKeys::from_policy_file(mirror.path().join("policy.toml")).unwrap();
    let [manifest, signatures] =
        ["dist.manifest", "dist.manifest.qsig"].map(|it| fs::read(mirror.path().join(it)).unwrap());
    let verify = |name| trusted.verify_manifest(name, &manifest, &signatures, &Policy::default());
    let error = verify("other.manifest").unwrap_err();
    assert_eq!(Code::of(&error), Code::Name);
    assert!(error.source().is_none() && error.to_string().starts_with("other.manifest: signed under the name"));

    let release = verify("dist.manifest").unwrap();
    assert_eq!(release.entry("app").unwrap_err().code(), Code::Unlisted);
    let entry = release.entry("linux/app").unwrap();
    assert_eq!(entry.size(), Some(15));
    for content in ["the new program", "the bad program", "the new progra", "the new program."] {
        let mut digester = Digester::new();
        digester.update(content.as_bytes());
        let verdicts = [entry.check(content.as_bytes()), entry.check_digest(&digester.finish())];
        assert_eq!(verdicts.map(|verdict| verdict.is_ok()), [content == "the new program"; 2], "{content}");
    }
    let mut copy = Vec::new();
    assert_eq!(entry.check_and_copy(io::repeat(0), &mut copy).unwrap_err().code(), Code::Changed);
    assert_eq!(copy.len(), 16, "an endless download is cut off");
    assert_eq!(entry.check_and_copy(&b"the new program"[..], &mut [0; 3][..]).unwrap_err().code(), Code::Unwritable);
}
