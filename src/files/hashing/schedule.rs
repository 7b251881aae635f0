//! The one choice between threads for a file and files for a thread.

use std::sync::OnceLock;

use crate::Engine;
use crate::files::disk::Place;

/// Above this size, the threads gain more from sharing a file than from taking one each.
const LARGE_FILE: u64 = 4 << 20;
/// Results are reported after this many files or bytes.
const GROUP_FILES: usize = 256;
const GROUP_BYTES: u64 = 256 << 20;
/// A file costs about as much as hashing this many more bytes would; a thread as much as four files.
const FILE_COST: u64 = 64 << 10;
const THREAD_COST: u64 = 4 * FILE_COST;

pub(crate) fn wants_every_thread(size: u64) -> bool {
    size > LARGE_FILE
}

/// Calls `work` for each item, with one of the engine's threads to itself.
pub(crate) fn side_by_side<I: IntoIterator<IntoIter: Send>>(items: I, work: impl Fn(I::Item) + Sync) {
    let engine = Engine::current();
    engine.for_each(items, |item| engine.alone().run(|| work(item)));
}

/// How [`for_each_file`] spreads files over the threads of the [`Engine`] in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Sharing {
    /// Small files go side by side. A large one, a stream or a folder gets every thread.
    BySize,
    /// All regular files go side by side, for raw signatures and checksums, which threads cannot share.
    SideBySide,
    /// Each file gets every thread, and is reported before the next begins, as a signer that asks for a PIN needs.
    InTurn,
}

/// Calls `work` for each of many files, in flat memory, and `report` with the results in their order.
pub fn for_each_file<I: AsRef<Place> + Sync, T: Send + Sync>(
    files: impl IntoIterator<Item = I>,
    sharing: Sharing,
    work: impl Fn(&I) -> T + Sync,
    mut report: impl FnMut(&I, T),
) {
    let engine = Engine::current();
    let shares_a_group = |size: &u64| match sharing {
        Sharing::BySize => !wants_every_thread(*size),
        Sharing::SideBySide => true,
        Sharing::InTurn => false,
    };
    let mut files = files.into_iter().map(|file| (size_of(file.as_ref()).filter(shares_a_group), file)).peekable();
    while let Some((size, first)) = files.next() {
        let Some(size) = size else {
            report(&first, work(&first));
            continue;
        };
        let (mut group, mut cost) = (vec![(first, OnceLock::new())], size.saturating_add(FILE_COST));
        while group.len() < GROUP_FILES
            && (cost <= GROUP_BYTES || group.len() < engine.threads())
            && let Some((Some(size), file)) = files.next_if(|(size, _)| size.is_some())
        {
            group.push((file, OnceLock::new()));
            cost = cost.saturating_add(size).saturating_add(FILE_COST);
        }
        let threads = if cost < 2 * THREAD_COST || group.len() == 1 { engine.alone() } else { engine.clone() };
        threads.run(|| side_by_side(&group, |(file, result)| drop(result.set(work(file)))));
        for (file, result) in group {
            report(&file, result.into_inner().expect("each file was worked on"));
        }
    }
}

/// `None` for a stream or a folder. A path that cannot be read fails later, with its cause.
fn size_of(place: &Place) -> Option<u64> {
    if place.is_standard_stream() {
        return None;
    }
    place.path().metadata().map_or(Some(0), |metadata| metadata.is_file().then_some(metadata.len()))
}
