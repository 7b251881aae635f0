//! Signing and verifying files and folders on disk.

use std::fs;
use std::path::Path;

use qtesla::files::{
    Claims, ExpectedName, FileDigest, FileSigner, Folder, PathSigner, PathVerifier, Policy, TrustedKeys,
};
use qtesla::{Code, Randomness};
use tempfile::TempDir;

use crate::key;

fn write(root: &Path, path: &str) {
    fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    fs::write(root.join(path), "some text").unwrap();
}

#[test]
fn one_call_verifies_a_folder_or_a_file_under_its_own_name() {
    let (root, key) = (TempDir::new().unwrap(), key("p-I", 1));
    let at = |path: &str| root.path().join(path);
    write(root.path(), "dist/sub/app");
    let text = format!("qtesla manifest 1\nsub/app 9 {}\n", hex::encode(FileDigest::of_bytes(b"some text").as_bytes()));
    let claims = Claims::at(7).unwrap().with_name(b"dist.manifest").unwrap();
    let signature =
        FileSigner::new(&key, Randomness::Fresh).sign(&FileDigest::of_bytes(text.as_bytes()), &claims).unwrap();
    for name in ["dist.manifest", "renamed"] {
        fs::write(at(name), &text).unwrap();
        fs::write(at(&format!("{name}.qsig")), signature.to_armor()).unwrap();
    }

    let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap();
    let verdict = |path: &str, policy: Policy| match trusted.verify_path(at(path), &policy) {
        Ok(verified) => Ok(verified.len()),
        Err(error) => Err((error.path().unwrap().to_owned(), error.code().word())),
    };
    assert_eq!((verdict("dist", Policy::default()), verdict("dist.manifest", Policy::default())), (Ok(1), Ok(1)));
    assert_eq!(verdict("renamed", Policy::default()), Err((at("renamed"), "name")));
    assert_eq!(verdict("dist", Policy::default().with_since(8)), Err((at("dist.manifest"), "time")));
    assert_eq!(verdict("dist/sub/app", Policy::default()), Err((at("dist/sub/app.qsig"), "missing")));
    fs::write(at("dist/sub/extra"), "").unwrap();
    assert_eq!(verdict("dist", Policy::default()), Err((at("dist"), "added")));
    let error = trusted.verify_path(at("dist"), &Policy::default()).unwrap_err();
    assert!(matches!(error.differences(), [only] if only.path == b"sub/extra" && only.cause.code() == Code::Added));
}

#[test]
fn one_call_signs_a_folder_and_one_checks_a_download() {
    let (root, key) = (TempDir::new().unwrap(), key("p-I", 1));
    let at = |path: &str| root.path().join(path);
    for path in ["dist/linux/app", "dist/notes", "downloads/linux/app"] {
        write(root.path(), path);
    }
    let signed = FileSigner::new(&key, Randomness::Fresh).sign_path(at("dist"), &Claims::at(7).unwrap()).unwrap();
    assert_eq!((signed.signature, signed.manifest), (at("dist.manifest.qsig"), Some(at("dist.manifest"))));
    assert_eq!((signed.entries, signed.bytes, signed.warnings.iter().count()), (2, 18, 0));

    let (trusted, policy) = (TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap(), Policy::default());
    let download = |path| trusted.verify_download(at(path), at("dist.manifest"), &policy).map(|all| all.len());
    assert_eq!(download("downloads/linux/app").unwrap(), 1);
    fs::write(at("downloads/linux/app"), [0; 9]).unwrap();
    assert_eq!(Code::of(&download("downloads/linux/app").unwrap_err()), Code::Changed);
    assert_eq!(Code::of(&download("dist.manifest").unwrap_err()), Code::Unlisted);

    fs::rename(at("dist/notes"), at("dist/other")).unwrap();
    let error = PathVerifier::new(&trusted, policy).folder(&Folder::new(at("dist"))).unwrap_err();
    assert_eq!(
        error.to_string(),
        format!("{}: 2 entries differ from {}", at("dist").display(), at("dist.manifest").display())
    );

    fs::remove_file(at("dist.manifest")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(at("dist.manifest")).status().unwrap().success());
    assert_eq!(trusted.verify_path(at("dist"), &policy).unwrap_err().code(), Code::Unreadable);
}

#[test]
fn default_policy_on_a_digest_shows_the_way() {
    let (key, digest) = (key("p-I", 1), FileDigest::of_bytes(b""));
    let claims = Claims::at(7).unwrap().with_name(b"app").unwrap();
    let signature = FileSigner::new(&key, Randomness::Fresh).sign(&digest, &claims).unwrap();
    let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap();
    let error = trusted.verify(&signature, &digest, &Policy::default()).unwrap_err();
    assert!(error.code() == Code::Name && error.to_string().contains("ExpectedName::OfFile"), "{error}");
}

#[test]
fn second_signer_vouches_for_no_missing_entry() {
    let (scratch, signer) = (TempDir::new().unwrap(), FileSigner::new(&key("p-I", 1), Randomness::Fresh));
    let (root, claims) = (scratch.path().join("dist"), Claims::at(7).unwrap());
    for path in ["a", "b"] {
        write(&root, path);
    }
    let folder = Folder::new(&root).ignoring_missing();
    assert_eq!(signer.sign_path(&root, &claims).unwrap().manifest, Some(scratch.path().join("dist.manifest")));
    fs::remove_file(root.join("a")).unwrap();
    let refusal = PathSigner::new(&signer, claims).appending().folder(&folder).unwrap_err();
    assert!(refusal.is_rejection(), "{refusal}");
}

#[test]
fn demand_that_a_call_cannot_meet_is_an_error() {
    let (scratch, key) = (tempfile::tempdir().unwrap(), crate::key("ML-DSA-44", 1));
    let (folder, file) = (scratch.path().join("dist"), scratch.path().join("app"));
    std::fs::create_dir(&folder).unwrap();
    [&file, &folder.join("app")].iter().for_each(|path| std::fs::write(path, "app").unwrap());
    let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap();
    let file_signer = FileSigner::new(&key, qtesla::Randomness::Fresh);
    let signer = PathSigner::new(&file_signer, Claims::at(7).unwrap());
    signer.raw_file(&file).unwrap();
    signer.folder(&Folder::new(&folder)).unwrap();
    assert!(signer.appending().raw_file(&file).is_err());

    let plain = Policy::default();
    let verifier = PathVerifier::new(&trusted, plain);
    assert!(verifier.raw_file(&file).is_ok() && verifier.folder(&Folder::new(&folder)).is_ok());
    let two = 2.try_into().unwrap();
    let named = Policy::new(ExpectedName::Exactly(b"app"));
    for policy in [plain.with_threshold(two), plain.with_since(1), plain.with_comment("v1"), named] {
        assert!(PathVerifier::new(&trusted, policy).raw_file(&file).is_err(), "{policy:?}");
    }

    assert!(verifier.with_copy(scratch.path().join("copy")).folder(&Folder::new(&folder)).is_err());
}

#[test]
fn stale_signature_is_dropped_if_its_key_is_given_or_only_its_fingerprint() {
    let (scratch, claims, theirs) = (TempDir::new().unwrap(), Claims::now(), key("I", 1));
    let [first, second] = [&theirs, &key("I", 2)].map(|key| FileSigner::new(key, Randomness::Fresh));
    let (file, given) = (scratch.path().join("app"), TrustedKeys::from_armor(theirs.verifying_key().to_armor()));
    for stale in [given.unwrap(), TrustedKeys::from_fingerprints([first.fingerprint()])] {
        fs::write(&file, "old").unwrap();
        PathSigner::new(&first, claims.clone()).replacing().file(&file).unwrap();
        fs::write(&file, "new").unwrap();
        let signed = PathSigner::new(&second, claims.clone()).dropping_stale(&stale).file(&file).unwrap();
        let left = qtesla::files::SignatureFile::parse(fs::read(signed.signature).unwrap()).unwrap();
        assert!(left.claimed_signers().eq([Some(second.fingerprint())]));
    }
}

#[test]
fn library_refuses_what_the_command_refuses() {
    let (scratch, claims, own) = (TempDir::new().unwrap(), Claims::now(), key("I", 1));
    let at = |path: &str| scratch.path().join(path);
    let [first, second] = [&own, &key("I", 2)].map(|key| FileSigner::new(key, Randomness::Fresh));
    write(scratch.path(), "dist/app");
    for signer in [&first, &second] {
        signer.sign_path(at("dist"), &claims).unwrap();
    }
    let trusted = TrustedKeys::from_fingerprints([first.fingerprint(), second.fingerprint()]);
    let both = Policy::default().with_threshold(2.try_into().unwrap());
    assert_eq!(trusted.verify_path(at("dist.manifest"), &both).unwrap().len(), 2);

    fs::write(at("dist/key"), key("I", 3).to_armor(None).unwrap()).unwrap();
    assert_eq!(trusted.verify_path(at("dist.manifest"), &both).unwrap_err().code(), Code::Added);
    assert!(first.sign_path(at("dist"), &claims).unwrap_err().is_rejection());
    let (anew, folder) = (PathSigner::new(&first, claims).replacing(), Folder::new(at("dist")));
    assert_eq!(anew.folder(&folder).unwrap_err().code(), Code::Malformed);
    anew.allowing_secret_keys().folder(&folder).unwrap();
    assert!(first.sign_path(at("dist/app"), &Claims::at(1 << 35).unwrap()).is_err());

    fs::remove_dir_all(at("dist")).unwrap();
    let verifier = PathVerifier::new(&trusted, Policy::default());
    assert_eq!(verifier.file(at("dist.manifest")).unwrap_err().code(), Code::Missing);
    verifier.list_only().file(at("dist.manifest")).unwrap();
}
