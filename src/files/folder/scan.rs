//! Walking a folder and hashing its files. In a large folder, free threads start on the small files
//! while the walk goes on.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::hash::Hasher;
use super::options::{Folder, Remarks};
use super::walk::{Found, State, Walk};
use crate::Result;
use crate::files::hashing::schedule::{BATCH_FILES, MOST_UNPLANNED_BYTES};
use crate::files::hashing::workers::{allowance, lock, share, with_help};
use crate::files::lists::manifest::Manifest;

/// The walk asks for one more thread each time that it has found this many entries.
const ENTRIES_PER_HELPER: usize = 512;
/// Fewer entries than this are sorted sooner on one thread.
const ENTRIES_WORTH_SHARING: usize = 16_384;

/// The entries that [`Walk`] finds, in the order of their paths' bytes, with every file hashed.
pub(super) fn scan(folder: &Folder, manifest: Option<&Manifest>) -> Result<(Vec<Found>, Remarks)> {
    let hasher = Hasher::new(folder)?;
    let backlog = Backlog::default();
    let walk = |ask_for_help: &dyn Fn()| {
        let remarks = Walk::through(folder, manifest, &mut |found| {
            hasher.expect(&found);
            if backlog.push(found).is_multiple_of(ENTRIES_PER_HELPER) {
                ask_for_help();
            }
        });
        backlog.is_walk_over.store(true, Relaxed);
        remarks
    };
    let mut remarks = with_help(walk, || backlog.hash_small_files(&hasher))?;

    let mut all = backlog.entries.into_inner().unwrap_or_else(PoisonError::into_inner);
    sort_by_path(&mut all);
    hasher.finish(&mut all, &mut remarks.findings);
    Ok((all, remarks))
}

/// Splits many entries at their median, and sorts the two halves side by side.
fn sort_by_path(entries: &mut [Found]) {
    let by_path = |a: &Found, b: &Found| a.path.as_encoded_bytes().cmp(b.path.as_encoded_bytes());
    let is_a_thread_free = || allowance().claim_thread().is_some();
    if entries.len() < ENTRIES_WORTH_SHARING || !is_a_thread_free() {
        return entries.sort_unstable_by(by_path);
    }
    let (lower, _, upper) = entries.select_nth_unstable_by(entries.len() / 2, by_path);
    share([lower, upper].into_iter(), || (), |(), half| sort_by_path(half));
}

/// What the walk has found so far.
#[derive(Default)]
struct Backlog {
    entries: Mutex<Vec<Found>>,
    /// How many of them were given to a helper. It changes only while `entries` is locked.
    taken: AtomicUsize,
    is_walk_over: AtomicBool,
}

impl Backlog {
    /// Returns the new number of entries.
    fn push(&self, found: Found) -> usize {
        let mut entries = lock(&self.entries);
        entries.push(found);
        entries.len()
    }

    /// Stops when it has caught up with the walk. It also stops as soon as the walk is over, since the
    /// rest is then shared among all threads, or not needed if the walk has failed.
    fn hash_small_files(&self, hasher: &Hasher) {
        let is_walking = || !self.is_walk_over.load(Relaxed);
        let mut opener = hasher.opener();
        while is_walking()
            && let Some(mut batch) = self.copy_next_batch()
        {
            hasher.batch(&mut opener, batch.iter_mut().map(|(_, file)| file).take_while(|_| is_walking()));
            let mut entries = lock(&self.entries);
            for (position, file) in batch {
                entries[position].state = file.state;
            }
        }
    }

    /// The small files among the next entries, each with its position.
    fn copy_next_batch(&self) -> Option<Vec<(usize, Found)>> {
        let entries = lock(&self.entries);
        let start = self.taken.load(Relaxed);
        let next = entries.get(start..start + BATCH_FILES)?;
        self.taken.store(start + BATCH_FILES, Relaxed);

        let mut batch = Vec::with_capacity(BATCH_FILES);
        for (position, Found { path, state }) in (start..).zip(next) {
            if let State::Pending { size } = *state
                && size.is_none_or(|size| size <= MOST_UNPLANNED_BYTES)
            {
                batch.push((position, Found { path: path.clone(), state: State::Pending { size } }));
            }
        }
        Some(batch)
    }
}
