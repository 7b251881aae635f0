//! Random trees, from a fixed seed.

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use qtesla::files::{
    ChecksumList, Claims, Digester, FileDigest, FileSigner, Folder, Listing, Manifest, Merger, PathSigner,
    PathVerifier, Policy, TrustedKeys, VerifiedList,
};
use qtesla::{Code, Engine, Error, Randomness};
use tempfile::TempDir;

use crate::key;

#[derive(Clone, Debug, PartialEq)]
enum Node {
    File { size: usize, marked_at: usize },
    Link(Vec<u8>),
}

type Tree = BTreeMap<Vec<u8>, Node>;

/// Characters that sort around `/`, or need an escape.
fn name() -> impl Strategy<Value = Vec<u8>> {
    vec(select(&["a", "0", "-", " ", "#", "\\", "\n", "ß", "\u{202e}", "->"][..]), 1..4)
        .prop_map(|parts| parts.concat().into())
}

/// Only a folder's name ends in `d`, so no file is in a folder's way.
fn path() -> impl Strategy<Value = Vec<u8>> {
    vec(name(), 1..4).prop_map(|names| names.join(&b"d/"[..]))
}

fn node() -> impl Strategy<Value = Node> {
    let size = prop_oneof![0..3usize, 8190..8194usize, 0..30_000usize];
    let file = (size, any::<Index>()).prop_map(|(size, at)| Node::File { size, marked_at: at.index(size + 1) });
    prop_oneof![3 => file, 1 => path().prop_map(Node::Link)]
}

fn small_node() -> impl Strategy<Value = Node> {
    prop_oneof![(0..3usize).prop_map(|size| Node::File { size, marked_at: 0 }), name().prop_map(Node::Link)]
}

fn write(root: &Path, path: &[u8], node: &Node) {
    let path = root.join(OsStr::from_bytes(path));
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    match node {
        Node::File { size, marked_at } => {
            fs::write(path, Vec::from_iter((0..*size).map(|i| u8::from(i == *marked_at))))
        }
        Node::Link(target) => std::os::unix::fs::symlink(OsStr::from_bytes(target), path),
    }
    .unwrap();
}

fn differences(root: &Path, manifest: &Manifest) -> Vec<(Vec<u8>, &'static str)> {
    let found =
        Engine::default().with_threads(2.try_into().unwrap()).run(|| Folder::new(root).differences_from(manifest));
    found.unwrap().into_iter().map(|difference| (difference.path, difference.cause.code())).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn any_one_change_is_caught_and_named(
        tree in btree_map(path(), node(), 1..50), change in 0..4, victim: Index, new_path in path(), new_node in node()
    ) {
        let (tree, root): (Tree, _) = (tree, TempDir::new().unwrap());
        tree.iter().for_each(|(path, node)| write(root.path(), path, node));
        let manifest = Manifest::parse(Folder::new(root.path()).manifest().unwrap().to_text().unwrap()).unwrap();
        prop_assert!(manifest.paths().eq(tree.keys().map(Vec::as_slice)));
        prop_assert_eq!(differences(root.path(), &manifest), []);

        let (old_path, old_node) = tree.iter().nth(victim.index(tree.len())).unwrap();
        let (path, node, code) = match (change, old_node) {
            (0, _) => (old_path, None, "removed"),
            (1, _) if !tree.contains_key(&new_path) => (&new_path, Some(new_node), "added"),
            (2, &Node::File { size, marked_at }) if size > 0 => {
                (old_path, Some(Node::File { size, marked_at: (marked_at + 1) % (size + 1) }), "changed")
            }
            _ => (old_path, Some(new_node), "changed"),
        };
        prop_assume!(tree.get(path) != node.as_ref());
        let _ = fs::remove_file(root.path().join(OsStr::from_bytes(path)));
        node.iter().for_each(|node| write(root.path(), path, node));
        prop_assert_eq!(differences(root.path(), &manifest), [(path.clone(), code)]);
    }

    #[test]
    fn merging_any_split_of_a_folder_gives_its_manifest(tree in btree_map(path(), (small_node(), 1..8u8), 1..12)) {
        let root = TempDir::new().unwrap();
        let mut merger = Merger::new();
        for (path, (node, parts)) in &tree {
            let holders = ["0", "1", "2"].into_iter().enumerate().filter(|(bit, _)| parts >> bit & 1 == 1);
            holders.map(|(_, part)| part).chain(["all"]).for_each(|part| write(&root.path().join(part), path, node));
        }
        for part in ["0", "1", "2"].map(|part| root.path().join(part)).iter().filter(|part| part.exists()) {
            merger = merger.with(part, Folder::new(part).manifest().unwrap()).unwrap();
        }
        prop_assert_eq!(merger.finish().unwrap(), Folder::new(&root.path().join("all")).manifest().unwrap());
    }

    #[test]
    fn listed_file_with_other_content_never_verifies(
        paths in btree_set(path(), 1..6), victim: Index, way in 0..5usize, excluded: u64, follows: bool, ignores_missing: bool
    ) {
        let scratch = TempDir::new().unwrap();
        let (root, outside) = (scratch.path().join("dist"), scratch.path().join("outside"));
        paths.iter().for_each(|path| write(&root, path, &Node::File { size: 3, marked_at: 0 }));
        let manifest = Folder::new(&root).manifest().unwrap();
        let is_excluded = |path: &Path, _| excluded >> (path.as_os_str().len() % 64) & 1 == 1;
        let mut folder = Folder::new(&root).excluding(&is_excluded);
        folder = if follows { folder.following_links() } else { folder };
        folder = if ignores_missing { folder.ignoring_missing() } else { folder };
        prop_assert!(folder.differences_from(&manifest).unwrap().is_empty());

        let victim = Path::new(OsStr::from_bytes(paths.iter().nth(victim.index(paths.len())).unwrap()));
        fs::write(root.join(victim), if way == 0 { &b"longer"[..] } else { b"new" }).unwrap();
        // The other content may be reached through a link, in the place of the file or of a folder above it.
        if let Some(linked) = way.checked_sub(2).and_then(|level| victim.ancestors().nth(level)).filter(|path| *path != "") {
            fs::rename(root.join(linked), &outside).unwrap();
            std::os::unix::fs::symlink(&outside, root.join(linked)).unwrap();
        }
        prop_assert!(folder.differences_from(&manifest).unwrap().iter().any(|it| it.cause.is_rejection()));
    }

    #[test]
    fn digest_is_the_same_in_any_pieces(leaves in 0..36usize, rest in 0..3usize, piece in 1..200_000usize) {
        let content = Vec::from_iter((1..leaves * 8192 + rest).map(|i| (i % 251) as u8));
        let mut digester = Digester::new();
        content.chunks(piece).for_each(|piece| digester.update(piece));
        prop_assert_eq!(digester.finish(), FileDigest::of_bytes(&content));
    }
}

#[test]
fn one_call_verifies_a_folder_or_a_file_under_its_own_name() {
    let (root, key) = (TempDir::new().unwrap(), key("p-I", 1));
    let at = |path: &str| root.path().join(path);
    write(root.path(), b"dist/sub/app", &Node::File { size: 9, marked_at: 0 });
    let text = Folder::new(&at("dist")).manifest().unwrap().to_text().unwrap();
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
        Err(Error::InFile { path, cause, .. }) => Err((path, cause.code())),
        Err(other) => panic!("{other}"),
    };
    assert_eq!((verdict("dist", Policy::default()), verdict("dist.manifest", Policy::default())), (Ok(1), Ok(1)));
    assert_eq!(verdict("renamed", Policy::default()), Err((at("renamed"), "name")));
    assert_eq!(verdict("dist", Policy::default().with_since(8)), Err((at("dist.manifest"), "time")));
    assert_eq!(verdict("dist/sub/app", Policy::default()), Err((at("dist/sub/app.qsig"), "missing")));
    fs::write(at("dist/sub/extra"), "").unwrap();
    assert_eq!(verdict("dist", Policy::default()), Err((at("dist/sub/extra"), "added")));
}

#[test]
fn one_call_signs_a_folder_and_one_checks_a_download() {
    let (root, key) = (TempDir::new().unwrap(), key("p-I", 1));
    let at = |path: &str| root.path().join(path);
    for path in ["dist/linux/app", "dist/notes", "downloads/linux/app"] {
        write(root.path(), path.as_bytes(), &Node::File { size: 9, marked_at: 0 });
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
    let error = PathVerifier::new(&trusted, policy).folder(&Folder::new(&at("dist"))).unwrap_err();
    assert_eq!(
        std::error::Error::source(&error).unwrap().to_string(),
        format!("2 entries differ from {}", at("dist.manifest").display())
    );

    fs::remove_file(at("dist.manifest")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(at("dist.manifest")).status().unwrap().success());
    assert_eq!(trusted.verify_path(at("dist"), &policy).unwrap_err().code(), "unreadable");
}

#[test]
fn default_policy_on_a_digest_shows_the_way() {
    let (key, digest) = (key("p-I", 1), FileDigest::of_bytes(b""));
    let claims = Claims::at(7).unwrap().with_name(b"app").unwrap();
    let signature = FileSigner::new(&key, Randomness::Fresh).sign(&digest, &claims).unwrap();
    let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap();
    let error = trusted.verify(&signature, &digest, &Policy::default()).unwrap_err();
    assert!(error.code() == "name" && error.to_string().contains("ExpectedName::OfFile"), "{error}");
}

#[test]
fn link_or_pipe_that_takes_a_files_place_after_the_walk_is_not_read() {
    for swap in ["ln -sf ../outside file", "rm file; mkfifo file"] {
        let scratch = TempDir::new().unwrap();
        let root = scratch.path().join("dist");
        for path in ["dist/file", "outside"] {
            write(scratch.path(), path.as_bytes(), &Node::File { size: 9, marked_at: 0 });
        }
        // The filter is asked after the walk has seen a file.
        let swaps = |_: &Path, _| {
            assert!(
                std::process::Command::new("sh").args(["-ec", swap]).current_dir(&root).status().unwrap().success()
            );
            false
        };
        assert!(Folder::new(&root).excluding(&swaps).manifest().is_err(), "{swap}");
    }
}

#[test]
fn second_signer_vouches_for_no_missing_entry() {
    let (scratch, signer) = (TempDir::new().unwrap(), FileSigner::new(&key("p-I", 1), Randomness::Fresh));
    let (root, claims) = (scratch.path().join("dist"), Claims::at(7).unwrap());
    for path in [b"a", b"b"] {
        write(&root, path, &Node::File { size: 9, marked_at: 0 });
    }
    let folder = Folder::new(&root).ignoring_missing();
    assert_eq!(signer.sign_path(&root, &claims).unwrap().manifest, folder.manifest_path());
    assert!(folder.contains(root.join("c")) && !folder.contains(root.join("../c")));
    fs::remove_file(root.join("a")).unwrap();
    let refusal = PathSigner::new(&signer, claims).appending(&TrustedKeys::new()).folder(&folder).unwrap_err();
    assert!(refusal.is_rejection(), "{refusal}");
}

#[test]
fn entry_of_a_list_checks_a_reader() {
    let digest = hex::encode(FileDigest::of_bytes(b"abc").as_bytes());
    let text = format!("qtesla manifest 1\nfile 3 {digest}\n");
    let manifest = Manifest::parse(&text).unwrap();
    assert_eq!(manifest.to_text().unwrap(), text);

    let listing = Listing::from(manifest);
    let entry = listing.entry(b"file").unwrap();
    assert!(entry.check(&b"abc"[..]).is_ok() && entry.check_size(3).is_ok() && entry.check_size(4).is_err());
    assert!(matches!(entry.check(&b"abd"[..]), Err(Error::ChecksumMismatch)));
    assert!(matches!(entry.check(&b"ab"[..]), Err(Error::WrongSize { found: Some(2), listed: 3, .. })));
    assert!(matches!(entry.check(std::io::repeat(0)), Err(Error::WrongSize { found: None, listed: 3, .. })));

    let checksums = ChecksumList::parse(format!("{digest}  file")).unwrap();
    assert!(checksums.find(b"downloads/file").is_some() && checksums.find(b"profile").is_none());
    assert!(
        ChecksumList::parse(vec![0; qtesla::files::MAX_LIST_BYTES + 1]).unwrap_err().to_string().contains("256 MiB")
    );
}

#[test]
fn entry_of_a_manifest_stands_for_exactly_its_path() {
    let (scratch, key) = (TempDir::new().unwrap(), key("p-I", 1));
    write(scratch.path(), br"dist/sub\app", &Node::File { size: 9, marked_at: 0 });
    let signer = FileSigner::new(&key, Randomness::Fresh);
    let signed = signer.sign_path(scratch.path().join("dist"), &Claims::at(7).unwrap()).unwrap();
    let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap();
    let manifest = PathVerifier::new(&trusted, Policy::default()).manifest(signed.manifest.unwrap()).unwrap();
    assert_eq!(VerifiedList::from(manifest).entries().next().unwrap().place().path(), r"sub\app");
}

#[test]
fn demand_that_a_call_cannot_meet_is_an_error() {
    use qtesla::files::{
        Claims, ExpectedName, FileSigner, Folder, PathSigner, PathVerifier, Policy, TrustedKeys, Writer,
    };

    let (scratch, key) = (tempfile::tempdir().unwrap(), crate::key("ML-DSA-44", 1));
    let (folder, file) = (scratch.path().join("dist"), scratch.path().join("app"));
    std::fs::create_dir(&folder).unwrap();
    [&file, &folder.join("app")].iter().for_each(|path| std::fs::write(path, "app").unwrap());
    let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor()).unwrap();
    let file_signer = FileSigner::new(&key, qtesla::Randomness::Fresh);
    let signer = PathSigner::new(&file_signer, Claims::at(7).unwrap());
    signer.raw_file(&file).unwrap();
    signer.folder(&Folder::new(&folder)).unwrap();
    assert!(signer.appending(&trusted).raw_file(&file).is_err());

    let plain = Policy::default();
    let verifier = PathVerifier::new(&trusted, plain);
    assert!(verifier.raw_file(&file).is_ok() && verifier.folder(&Folder::new(&folder)).is_ok());
    let two = 2.try_into().unwrap();
    let named = Policy::new(ExpectedName::Exactly(b"app"));
    for policy in [plain.with_threshold(two), plain.with_since(1), plain.with_comment("v1"), named] {
        assert!(PathVerifier::new(&trusted, policy).raw_file(&file).is_err(), "{policy:?}");
    }
    let writer = Writer::default();
    assert!(verifier.with_copy(scratch.path().join("copy"), &writer).folder(&Folder::new(&folder)).is_err());
}
