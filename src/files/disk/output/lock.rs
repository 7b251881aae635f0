//! Taking turns with other processes that write the same file.
//!
//! The lock is a second file beside the output, which exists only while someone writes. The output
//! itself cannot be the lock, because Windows and SMB refuse to replace a file that is open.

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, Weak};
use std::time::Duration;

use super::lock_file::{Attempt, LockFile};
use super::names;
use crate::Error;
use crate::error::Cause;
use crate::files::disk::FileId;

const PAUSE: Duration = Duration::from_millis(10);
/// How often a lock file may be on its way out before we take it for broken.
const MOST_SETBACKS: usize = 300;

/// Held for reading by each thread that has a half-written file.
static WRITING: RwLock<()> = RwLock::new(());
/// The lock files of this process. They are owned here, so that [`pause_writing`] can remove them.
static HELD: Mutex<Vec<Arc<LockFile>>> = Mutex::new(Vec::new());

fn held() -> MutexGuard<'static, Vec<Arc<LockFile>>> {
    HELD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Brings this process to a point where it can exit without leaving temporary files behind.
///
/// It waits until no file is half-written, removes the process's lock files, and blocks new writes until
/// the result is dropped. Interrupted writes then start again. Call it when the program receives a signal
/// to exit, from a thread that does no writing.
pub fn pause_writing() -> impl Sized {
    let paused = WRITING.write().unwrap_or_else(PoisonError::into_inner);
    held().clear();
    paused
}

/// Makes [`pause_writing`] wait until the result is dropped.
pub(super) fn delay_pausing() -> impl Sized {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// The right to replace one file. It ends when it is dropped, or when writing is paused.
pub(super) struct Lock {
    file: Weak<LockFile>,
    path: PathBuf,
}

impl Lock {
    /// Waits for the lock of `target`.
    pub(super) fn take(target: &Path, waiter: &mut Waiter) -> io::Result<Self> {
        let (path, mut setbacks) = (names::lock_file_of(target), 0);
        loop {
            match Self::attempt(&path)? {
                Attempt::Taken(lock) => return Ok(lock),
                Attempt::Busy => {
                    setbacks = 0;
                    waiter.wait();
                }
                Attempt::Setback(cause) if setbacks == MOST_SETBACKS => return Err(unusable(&path, cause)),
                Attempt::Setback(_) => {
                    setbacks += 1;
                    std::thread::sleep(PAUSE);
                }
            }
        }
    }

    /// The lock of `target`, if it is free right now.
    pub(super) fn take_if_free(target: &Path) -> Option<Self> {
        if let Ok(Attempt::Taken(lock)) = Self::attempt(&names::lock_file_of(target)) { Some(lock) } else { None }
    }

    fn attempt(path: &Path) -> io::Result<Attempt<Self>> {
        let _not_paused = delay_pausing();
        Ok(match LockFile::attempt(path)? {
            Attempt::Taken(file) => {
                let file = Arc::new(file);
                let lock = Self { file: Arc::downgrade(&file), path: path.into() };
                held().push(file);
                Attempt::Taken(lock)
            }
            Attempt::Busy => Attempt::Busy,
            Attempt::Setback(cause) => Attempt::Setback(cause),
        })
    }

    pub(super) fn is_held(&self) -> bool {
        self.file.strong_count() > 0
    }

    /// Names that differ only in letter case share a lock.
    pub(super) fn covers(&self, target: &Path) -> bool {
        let other = names::lock_file_of(target);
        let folder = |path: &Path| FileId::of(crate::files::disk::paths::folder_of(path));
        other.file_name() == self.path.file_name() && folder(&other) == folder(&self.path)
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        held().retain(|file| Arc::as_ptr(file) != self.file.as_ptr());
    }
}

fn unusable(path: &Path, cause: io::Error) -> io::Error {
    let problem = format!("cannot use the lock file \"{}\" ({cause})", path.display());
    Error::new(Cause::Unwritable(ErrorKind::ResourceBusy), problem)
        .with_hint("delete it if no other qtesla is running")
        .into()
}

/// Pauses between attempts, and announces the first pause.
pub(super) struct Waiter<'a>(pub(super) Option<&'a dyn Fn()>);

impl Waiter<'_> {
    pub(super) fn wait(&mut self) {
        if let Some(announce) = self.0.take() {
            announce();
        }
        std::thread::sleep(PAUSE);
    }
}

/// Removes the temporary files that a killed writer of `target` left beside it. It does nothing
/// while another writer is at work, or if one of them may be the only copy of a lost `target`.
pub(crate) fn remove_leftovers(target: &Path, leftovers: &[PathBuf]) {
    let Some(_lock) = Lock::take_if_free(target) else { return };
    if target.exists() {
        for leftover in leftovers.iter().filter(|path| **path != names::lock_file_of(target)) {
            let _ = std::fs::remove_file(leftover);
        }
    }
}
