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
use tempfile::TempDir;

use super::key;
use crate::error::Cause;
use crate::files::lists::{ChecksumList, Listing, Manifest, Merger};
use crate::files::{Claims, Digester, FileDigest, FileSigner, Folder, PathVerifier, Policy, TrustedKeys};
use crate::{Engine, Randomness};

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
    let found = Engine::default()
        .with_threads(2.try_into().unwrap())
        .run(|| Folder::new(root).compare(manifest).map(|it| it.0));
    found.unwrap().into_iter().map(|difference| (difference.path, difference.cause.code().word())).collect()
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
        let manifest = Manifest::parse(Folder::new(root.path()).list().unwrap().0.into_text().unwrap()).unwrap();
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
            merger = merger.with(part, Folder::new(part).list().unwrap().0).unwrap();
        }
        prop_assert_eq!(merger.finish().unwrap(), Folder::new(root.path().join("all")).list().unwrap().0);
    }

    #[test]
    fn listed_file_with_other_content_never_verifies(
        paths in btree_set(path(), 1..6), victim: Index, way in 0..5usize, excluded: u64, follows: bool, ignores_missing: bool
    ) {
        let scratch = TempDir::new().unwrap();
        let (root, outside) = (scratch.path().join("dist"), scratch.path().join("outside"));
        paths.iter().for_each(|path| write(&root, path, &Node::File { size: 3, marked_at: 0 }));
        let manifest = Folder::new(&root).list().unwrap().0;
        let is_excluded = |path: &Path, _| excluded >> (path.as_os_str().len() % 64) & 1 == 1;
        let mut folder = Folder::new(&root).excluding(&is_excluded);
        folder = if follows { folder.following_links() } else { folder };
        folder = if ignores_missing { folder.ignoring_missing() } else { folder };
        prop_assert!(folder.compare(&manifest).unwrap().0.is_empty());

        let victim = Path::new(OsStr::from_bytes(paths.iter().nth(victim.index(paths.len())).unwrap()));
        fs::write(root.join(victim), if way == 0 { &b"longer"[..] } else { b"new" }).unwrap();
        // The other content may be reached through a link, in the place of the file or of a folder above it.
        if let Some(linked) = way.checked_sub(2).and_then(|level| victim.ancestors().nth(level)).filter(|path| *path != "") {
            fs::rename(root.join(linked), &outside).unwrap();
            std::os::unix::fs::symlink(&outside, root.join(linked)).unwrap();
        }
        prop_assert!(folder.compare(&manifest).unwrap().0.iter().any(|it| it.cause.is_rejection()));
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
        assert!(Folder::new(&root).excluding(&swaps).list().is_err(), "{swap}");
    }
}

#[test]
fn entry_of_a_list_checks_a_reader() {
    let digest = hex::encode(FileDigest::of_bytes(b"abc").as_bytes());
    let text = format!("qtesla manifest 1\nfile 3 {digest}\n");
    let manifest = Manifest::parse(&text).unwrap();
    assert_eq!(manifest.clone().into_text().unwrap(), text);

    let listing = Listing::from(manifest);
    let entry = listing.entry(b"file").unwrap();
    assert!(entry.check(&b"abc"[..]).is_ok() && entry.check_size(3).is_ok() && entry.check_size(4).is_err());
    assert_eq!(entry.check(&b"abd"[..]).unwrap_err().cause(), Cause::WrongChecksum);
    assert_eq!(entry.check(&b"ab"[..]).unwrap_err().cause(), Cause::WrongSize { found: Some(2), listed: 3 });
    assert_eq!(entry.check(std::io::repeat(0)).unwrap_err().cause(), Cause::WrongSize { found: None, listed: 3 });

    let checksums = Listing::from(ChecksumList::parse(format!("{digest}  file")).unwrap());
    assert!(checksums.entry_for(b"downloads/file").is_ok() && checksums.entry_for(b"profile").is_err());
    assert!(
        ChecksumList::parse(vec![0; crate::files::MAX_LIST_BYTES + 1]).unwrap_err().to_string().contains("256 MiB")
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
    assert_eq!(manifest.entries().next().unwrap().place().path(), r"sub\app");
}
