//! How far the work has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counters that another thread can read, for example to draw a progress bar. They add up over all files
/// and folders.
#[derive(Debug, Default)]
pub(crate) struct Progress {
    files: AtomicU64,
    files_done: AtomicU64,
    bytes_done: AtomicU64,
}

impl Progress {
    /// The number of files that have been found in folders and need to be hashed.
    pub(crate) fn files(&self) -> u64 {
        self.files.load(Relaxed)
    }

    /// The number of those files that have been hashed.
    pub(crate) fn files_done(&self) -> u64 {
        self.files_done.load(Relaxed)
    }

    /// The number of bytes that have been hashed.
    pub(crate) fn bytes_done(&self) -> u64 {
        self.bytes_done.load(Relaxed)
    }

    pub(crate) fn expect_files(&self, count: usize) {
        self.files.fetch_add(count as u64, Relaxed);
    }

    pub(crate) fn advance(&self, files: usize, bytes: u64) {
        self.files_done.fetch_add(files as u64, Relaxed);
        self.bytes_done.fetch_add(bytes, Relaxed);
    }
}
