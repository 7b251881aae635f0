//! Working through many files: on several threads, in flat memory, with results in order.

use std::collections::HashSet;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use qtesla::Engine;

use super::arguments::Context;
use super::input::{is_dash, with_suffix};
use super::progress::Progress;

/// Above this size, the threads gain more from sharing a file than from taking one each.
const LARGE_FILE: u64 = 4 << 20;
/// Results are reported after this many files or bytes.
const GROUP_FILES: usize = 256;
const GROUP_BYTES: u64 = 256 << 20;
/// A file costs about as much as hashing this many more bytes would; a thread as much as four files.
const FILE_COST: u64 = 64 << 10;
const THREAD_COST: u64 = 4 * FILE_COST;

pub fn signature_suffix(raw: bool) -> &'static str {
    if raw { ".sig" } else { ".qsig" }
}

/// Drops each path that is the signature of another that is kept, so that `dist/*` works twice.
pub fn without_signatures<'a>(paths: &'a [PathBuf], suffix: &str) -> Vec<&'a Path> {
    let plain = |path: &Path| path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>();
    let mut shortest_first: Vec<_> = paths.iter().filter(|path| !is_dash(path)).map(|path| plain(path)).collect();
    shortest_first.sort_by_key(|path| path.as_os_str().len());
    let mut signatures = HashSet::new();
    for path in shortest_first {
        if !signatures.contains(&path) {
            signatures.insert(with_suffix(&path, suffix));
        }
    }
    paths.iter().map(PathBuf::as_path).filter(|path| !signatures.contains(&plain(path))).collect()
}

/// Whether threads can share the hashing of one file.
#[derive(Clone, Copy, PartialEq)]
pub enum Hashing {
    Tree,
    Serial,
}

/// Calls `work` for each item, and `report` with the results in the items' order.
pub fn run<I: AsRef<Path> + Sync, T: Send + Sync>(
    context: &Context,
    hashing: Hashing,
    items: &[I],
    work: impl Fn(&I, &Progress) -> T + Sync,
    mut report: impl FnMut(&I, T),
) {
    let sizes: Vec<_> = items.iter().map(|item| size_of(item.as_ref())).collect();
    let progress = Progress::of_bytes(sizes.iter().try_fold(0u64, |total, &size| total.checked_add(size?)));
    let wide = OnceLock::new();
    let wide = || wide.get_or_init(|| context.wide_engine());

    let mut next = 0;
    while next < items.len() {
        let (mut count, mut cost) = (0, 0);
        for size in sizes[next..].iter().take(GROUP_FILES) {
            let Some(size) = size.filter(|&size| size <= LARGE_FILE || hashing == Hashing::Serial) else { break };
            (count, cost) = (count + 1, cost + size + FILE_COST);
            if cost > GROUP_BYTES && count >= wide().threads() {
                break;
            }
        }
        let group = &items[next..next + count.max(1)];
        if count == 0 {
            report(&group[0], wide().run(|| work(&group[0], &progress)));
        } else {
            let threads = if cost < 2 * THREAD_COST { 1 } else { wide().threads().min(count) };
            let results = side_by_side(&context.engine, threads, group, |item| work(item, &progress));
            group.iter().zip(results).for_each(|(item, result)| report(item, result));
        }
        next += group.len();
    }
}

/// `None` for a stream. A path that cannot be read fails later, with its cause.
fn size_of(path: &Path) -> Option<u64> {
    match path.metadata() {
        _ if is_dash(path) => None,
        Ok(metadata) => metadata.is_file().then_some(metadata.len()),
        Err(_) => Some(0),
    }
}

fn side_by_side<I: Sync, T: Send + Sync>(
    engine: &Engine,
    threads: usize,
    items: &[I],
    work: impl Fn(&I) -> T + Sync,
) -> Vec<T> {
    let (results, next): (Vec<_>, _) = (items.iter().map(|_| OnceLock::new()).collect(), AtomicUsize::new(0));
    let claim = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&i| i < items.len());
    let drain = || engine.run(|| std::iter::from_fn(claim).for_each(|i| drop(results[i].set(work(&items[i])))));
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to give, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, drain);
        }
        drain();
    });
    results.into_iter().map(|result| result.into_inner().expect("every item was claimed")).collect()
}
