//! Files that threads share: the results, their order, and changes during the reading.

use std::fs::{self, File};
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, Once};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use k12::digest::ExtendableOutput;
use tempfile::TempDir;

use crate::files::disk::Place;
use crate::files::hashing::Progress;
use crate::files::hashing::schedule::{Sharing, for_each_file};
use crate::files::lists::Manifest;
use crate::files::{FileDigest, Folder};
use crate::{Engine, Error};

const THREADS: [usize; 4] = [1, 2, 16, 64];
const LEAF: usize = 8192;
const PIECE: usize = 32 * LEAF;

fn on_threads<T>(count: usize, work: impl FnOnce() -> T) -> T {
    Engine::default().with_threads(count.try_into().unwrap()).run(work)
}

fn content(size: usize) -> Vec<u8> {
    (0..size).map(|i| (i % 251) as u8).collect()
}

/// From another implementation.
fn kt256(content: &[u8]) -> [u8; 64] {
    let mut digest = [0; 64];
    k12::Kt256::digest_xof(content, &mut digest);
    digest
}

/// On both sides of each size at which a file is read in another way.
fn sizes_around_boundaries() -> impl Iterator<Item = usize> {
    let ends_of_pieces = [1, 2, 3, 9].map(|pieces| LEAF + pieces * PIECE);
    [1, LEAF, 2 * LEAF, 64 << 10].into_iter().chain(ends_of_pieces).flat_map(|size| [size - 1, size, size + 1])
}

#[test]
fn bytes_streams_and_folders_have_the_right_digests_on_any_number_of_threads() {
    let (root, mut expected_manifest) = (TempDir::new().unwrap(), String::from("qtesla manifest 1\n"));
    for size in sizes_around_boundaries() {
        let content = content(size);
        let expected = kt256(&content);
        for threads in THREADS {
            let of_stream = on_threads(threads, || FileDigest::of_reader(&content[..], |_| ())).unwrap();
            let of_bytes = on_threads(threads, || FileDigest::of_bytes(&content));
            assert_eq!([of_stream.as_bytes(), of_bytes.as_bytes()], [&expected; 2], "{size} bytes, {threads} threads");
        }
        fs::write(root.path().join(format!("{size:08}")), content).unwrap();
        expected_manifest += &format!("{size:08} {size} {}\n", hex::encode(expected));
    }
    for threads in THREADS {
        let folder = Folder::new(root.path());
        let manifest = on_threads(threads, || folder.list()).unwrap().0;
        assert_eq!(manifest.clone().into_text().unwrap(), expected_manifest, "{threads} threads");
        assert!(on_threads(threads, || folder.compare(&manifest)).unwrap().0.is_empty());
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn stream_has_the_right_digest_beyond_one_round_of_the_threads() {
    let content = content(260 << 20);
    let expected = kt256(&content);
    for threads in [1, 2] {
        let digest = on_threads(threads, || FileDigest::of_reader(&content[..], |_| ())).unwrap();
        assert_eq!(digest.as_bytes(), &expected);
    }
}

struct Numbered(usize, Place);

impl AsRef<Place> for Numbered {
    fn as_ref(&self) -> &Place {
        &self.1
    }
}

#[test]
fn results_are_reported_in_order_and_long_before_the_last_file_is_taken() {
    let root = TempDir::new().unwrap();
    // A few are folders, each of which gets a round of its own.
    let place = |number: usize| Place::from(root.path().join(if number % 1000 == 99 { "." } else { "missing" }));
    for threads in THREADS {
        for sharing in [Sharing::BySize, Sharing::SideBySide, Sharing::InTurn] {
            let (taken, mut reported) = (Mutex::new(0), 0);
            let files = (0..3000).map(|number| Numbered(number, place(number)));
            let files = files.inspect(|_| *taken.lock().unwrap() += 1);
            let report = |file: &Numbered, result| {
                assert_eq!((file.0, result), (reported, reported));
                assert!(*taken.lock().unwrap() - reported <= 128 * threads + 1);
                reported += 1;
            };
            on_threads(threads, || for_each_file(files, sharing, |file| file.0, report));
            assert_eq!(reported, 3000);
        }
    }
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn large_folder_has_the_same_manifest_and_differences_on_any_number_of_threads() {
    let root = TempDir::new().unwrap();
    let name = |number: usize| format!("{:02}/{number:05}", number / 1000);
    let content_of = |number: usize| content(if number.is_multiple_of(500) { 70_000 } else { 1 + number % 300 });
    let mut expected_manifest = String::from("qtesla manifest 1\n");
    for number in 0..20_000 {
        let (path, content) = (root.path().join(name(number)), content_of(number));
        expected_manifest += &format!("{} {} {}\n", name(number), content.len(), hex::encode(kt256(&content)));
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }
    let (folder, manifest) = (Folder::new(root.path()), Manifest::parse(expected_manifest).unwrap());
    for threads in THREADS {
        assert!(on_threads(threads, || folder.list()).unwrap().0 == manifest, "{threads} threads");
    }

    // They are everywhere, so that some are among the files that are hashed during the walk.
    let mut expected = Vec::new();
    for number in (0..20_000).step_by(25) {
        let (name, path) = (name(number), root.path().join(name(number)));
        match number % 3 {
            0 => {
                fs::write(path, vec![7; content_of(number).len()]).unwrap();
                expected.push((name, "changed"));
            }
            1 => {
                fs::write(path, "").unwrap();
                expected.push((name, "changed"));
            }
            _ => {
                fs::rename(&path, path.with_extension("new")).unwrap();
                expected.extend([(name.clone(), "removed"), (name + ".new", "added")]);
            }
        }
    }
    for threads in THREADS {
        let differences = on_threads(threads, || folder.compare(&manifest)).unwrap().0;
        let found = differences.into_iter().map(|it| (String::from_utf8(it.path).unwrap(), it.cause.code().word()));
        assert_eq!(Vec::from_iter(found), expected, "{threads} threads");
    }
}

#[test]
fn small_files_are_hashed_while_the_walk_goes_on() {
    let (root, progress) = (TempDir::new().unwrap(), Progress::default());
    for name in 0..600 {
        File::create(root.path().join(name.to_string())).unwrap();
    }
    // The filter is asked about each entry, so it can hold up the walk at the last one.
    let (deadline, has_overlapped) = (Instant::now() + Duration::from_secs(60), AtomicBool::new(false));
    let wait_at_the_last = |_: &Path, _| {
        if progress.files() == 599 {
            while progress.files_done() == 0 && Instant::now() < deadline {
                thread::sleep(Duration::from_millis(1));
            }
            has_overlapped.store(progress.files_done() > 0, Relaxed);
        }
        false
    };
    on_threads(2, || {
        Folder::new(root.path()).excluding(&wait_at_the_last).with_progress(&progress).list().map(|it| it.0)
    })
    .unwrap();
    assert!(has_overlapped.into_inner());
    assert_eq!((progress.files(), progress.files_done()), (600, 600));
}

fn is_about_content(error: &Error) -> bool {
    error.problem().contains("was changed while")
}

#[test]
fn file_that_changes_after_its_first_piece_has_no_digest() {
    for size in [100, 100_000, 5_000_000] {
        for threads in THREADS {
            for new_size in [size / 2, size, size + 1] {
                let file = tempfile::tempfile().unwrap();
                file.set_len(size).unwrap();
                let change = Once::new();
                let change_once = |_| {
                    change.call_once(|| {
                        file.set_len(new_size).unwrap();
                        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
                    });
                };
                match on_threads(threads, || FileDigest::of_file(&file, change_once)) {
                    Err(error) if new_size == size && is_about_content(&error) => {}
                    Err(error) if new_size != size && error.problem().contains("size changed") => {}
                    other => panic!("{size} to {new_size} bytes on {threads} threads: {other:?}"),
                }
            }
        }
    }
}

/// Repeats `is_noticed` while another thread keeps changing the time of `file`. One attempt may well
/// fall between two changes.
fn is_noticed_while_changing(file: &File, is_noticed: impl Fn() -> bool) -> bool {
    let (is_over, deadline) = (AtomicBool::new(false), Instant::now() + Duration::from_secs(60));
    let goes_on = || !is_over.load(Relaxed) && Instant::now() < deadline;
    thread::scope(|scope| {
        scope.spawn(|| {
            for second in (0..).take_while(|_| goes_on()) {
                file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
            }
        });
        while goes_on() {
            is_over.store(is_noticed(), Relaxed);
        }
    });
    is_over.into_inner()
}

#[test]
#[ignore = "slow on a busy machine; .ci/run runs it"]
fn small_or_large_file_that_changes_while_its_folder_is_read_is_noticed() {
    for size in [4000, 40_000, 3_000_000] {
        let root = TempDir::new().unwrap();
        for name in 0..40 {
            fs::write(root.path().join(name.to_string()), "steady").unwrap();
        }
        let file = File::create(root.path().join("changing")).unwrap();
        file.set_len(size).unwrap();
        let folder = Folder::new(root.path());
        let manifest = folder.list().unwrap().0;

        let listing_fails = || {
            folder.list().is_err_and(|error| {
                error.path().is_some_and(|path| path.ends_with("changing")) && is_about_content(&error)
            })
        };
        let comparison_fails = || match &folder.compare(&manifest).unwrap().0[..] {
            [only] => only.path == b"changing" && is_about_content(&only.cause),
            _ => false,
        };
        for threads in THREADS {
            assert!(is_noticed_while_changing(&file, || on_threads(threads, listing_fails)), "{size}, {threads}");
            assert!(is_noticed_while_changing(&file, || on_threads(threads, comparison_fails)), "{size}, {threads}");
        }
    }
}
