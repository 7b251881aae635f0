//! The scheduler: it cuts the work on files into tasks by bytes, and decides what is worth a thread.
//!
//! A large file is many pieces, and a folder's small files go in batches. [`share`] runs the tasks.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::workers::{allowance, as_task, share};
use crate::Engine;
use crate::core::xof::kt256::LEAF_BYTES;
use crate::files::disk::Place;
use crate::secret::Buffer;

/// Small enough to stay in a core's own cache between reading and hashing, and to let many threads
/// share a file of a few megabytes.
const PIECE_BYTES: usize = 32 * LEAF_BYTES;
/// Less work than this is done sooner without starting a thread.
const BYTES_WORTH_SHARING: u64 = 512 << 10;
/// Threads meet after this many bytes for each, which bounds the results that wait for a slow one.
const ROUND_BYTES_PER_THREAD: u64 = 128 << 20;

/// The most files in a batch: enough to fill every back end's lanes several times.
pub(crate) const BATCH_FILES: usize = 32;
const BATCH_BYTES: u64 = 512 << 10;
/// A file whose size was not known when its batch was made may have this many bytes.
pub(crate) const MOST_UNPLANNED_BYTES: u64 = 64 << 10;

/// Signing or verifying a file costs about as much as hashing this many more bytes would.
const FILE_COST: u64 = 64 << 10;
/// Results are reported after at most this many files for each thread.
const ROUND_FILES_PER_THREAD: usize = 128;

/// How [`for_each_file`] spreads files over the threads of the [`Engine`] in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) enum Sharing {
    /// Regular files are processed in parallel, and idle threads help with the large ones. A stream or a
    /// folder gets every thread.
    BySize,
    /// Each file gets one thread, whatever its size. Use this for raw signatures and checksums, whose
    /// hashes cannot be split.
    SideBySide,
    /// Files are processed one at a time, each with every thread. Use this for a signer that may prompt for
    /// a PIN.
    InTurn,
}

/// Calls `work` for each file, in parallel, and then `report` with each result in the original order.
/// Memory use does not grow with the number of files.
pub(crate) fn for_each_file<I: AsRef<Place> + Sync, T: Send + Sync>(
    files: impl IntoIterator<Item = I>,
    sharing: Sharing,
    work: impl Fn(&I) -> T + Sync,
    mut report: impl FnMut(&I, T),
) {
    let engine = allowance();
    let with_cost = |file: I| (cost_beside_others(file.as_ref(), sharing), file);
    let mut files = files.into_iter().map(with_cost).peekable();
    while let Some((first_cost, first)) = files.next() {
        let (mut round, mut cost) = (vec![first], first_cost.unwrap_or(u64::MAX));
        while first_cost.is_some()
            && let Some((Some(next_cost), next)) =
                files.next_if(|(next_cost, _)| next_cost.is_some() && has_room(round.len(), cost, sharing, &engine))
        {
            round.push(next);
            cost = cost.saturating_add(next_cost);
        }

        // A file that is cheap by itself may be a list, whose files are worth the threads.
        let in_turn = || as_task(&engine, || round.iter().map(&work).collect());
        let results: Vec<_> = if cost < BYTES_WORTH_SHARING { in_turn() } else { map(&round, &work) };
        for (file, result) in round.iter().zip(results) {
            report(file, result);
        }
    }
}

/// In bytes, or `None` if it needs a round of its own. A path that cannot be read fails later, with its cause.
fn cost_beside_others(place: &Place, sharing: Sharing) -> Option<u64> {
    if sharing == Sharing::InTurn || place.is_standard_stream() {
        return None;
    }
    match place.path().metadata() {
        Ok(metadata) => metadata.is_file().then(|| metadata.len().saturating_add(FILE_COST)),
        Err(_) => Some(FILE_COST),
    }
}

/// Whether a round with so many `files`, which `cost` so many bytes, can take another.
fn has_room(files: usize, cost: u64, sharing: Sharing, engine: &Engine) -> bool {
    // Asking for the number of threads reads several files, so a short command does not.
    if cost < BYTES_WORTH_SHARING {
        return true;
    }
    let threads = engine.threads();
    let leaves_a_thread_idle = sharing == Sharing::SideBySide && files < threads;
    leaves_a_thread_idle || (files < threads * ROUND_FILES_PER_THREAD && cost < threads as u64 * ROUND_BYTES_PER_THREAD)
}

/// The results of `work` for each task, in order. Each task should be worth a thread.
pub(crate) fn map<I: Sync, T: Send>(tasks: &[I], work: impl Fn(&I) -> T + Sync) -> Vec<T> {
    let mut results: Vec<_> = tasks.iter().map(|_| None).collect();
    share(tasks.iter().zip(&mut results), || (), |(), (task, result)| *result = Some(work(task)));
    results.into_iter().map(|result| result.expect("each task was done")).collect()
}

/// Calls `work` for each batch of a folder's `files`. A batch ends when it has enough files or
/// enough bytes, as far as their sizes are known. Each thread makes its own `tools`.
pub(crate) fn for_each_batch<T: Send, Tools>(
    mut files: &mut [T],
    size_of: impl Fn(&T) -> Option<u64>,
    new_tools: impl Fn() -> Tools + Sync,
    work: impl Fn(&mut Tools, &mut [T]) + Sync,
) {
    let mut batches = Vec::new();
    while !files.is_empty() {
        let (mut length, mut cost) = (0, 0);
        while length < files.len() && cost < BATCH_BYTES {
            cost += size_of(&files[length]).unwrap_or(0).clamp(BATCH_BYTES / BATCH_FILES as u64, BATCH_BYTES);
            length += 1;
        }
        batches.extend(files.split_off_mut(..length));
    }
    share(batches.into_iter(), new_tools, work);
}

/// Calls `work` with a buffer for the next piece of an input, until it says that the input has ended.
/// The buffer holds whole leaves, or else more than the `size` of the input, which a stream does not have.
pub(super) fn for_each_buffer(size: Option<u64>, work: impl Fn(&mut [u8]) -> ControlFlow<()> + Sync) {
    // The last piece is the one that does not fill its buffer, so it may be empty.
    let most_bytes = size.map_or(u64::MAX, |size| size.saturating_add(1));
    // On a cache line: some AMD processors copy from the page cache several times slower otherwise.
    let new_buffer = || Buffer::new(most_bytes.min(PIECE_BYTES as u64) as usize);
    let has_ended = AtomicBool::new(false);
    let run_round = |engine: &Engine, bytes: u64| {
        let round = (0..bytes.min(most_bytes).div_ceil(PIECE_BYTES as u64)).take_while(|_| !has_ended.load(Relaxed));
        as_task(engine, || {
            share(round, new_buffer, |buffer, _| {
                if work(buffer).is_break() {
                    has_ended.store(true, Relaxed);
                }
            });
        });
    };

    let engine = allowance();
    if size.is_none_or(|size| size < BYTES_WORTH_SHARING) {
        run_round(&engine.alone(), BYTES_WORTH_SHARING);
    }
    while !has_ended.load(Relaxed) {
        run_round(&engine, engine.threads() as u64 * ROUND_BYTES_PER_THREAD);
    }
}
