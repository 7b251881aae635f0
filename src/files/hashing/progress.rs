//! How far the work has come.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counters that another thread can watch. They go on from one file or folder to the next.
#[derive(Debug, Default)]
pub struct Progress {
    files: AtomicU64,
    files_done: AtomicU64,
    bytes_done: AtomicU64,
}

impl Progress {
    /// The files that were found in folders and are to be hashed.
    pub fn files(&self) -> u64 {
        self.files.load(Relaxed)
    }

    /// Those of them that have been hashed.
    pub fn files_done(&self) -> u64 {
        self.files_done.load(Relaxed)
    }

    /// The bytes that have been hashed.
    pub fn bytes_done(&self) -> u64 {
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
