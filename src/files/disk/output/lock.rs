//! Taking turns with other processes that write the same file.
//!
//! The lock is a second file beside the output, which exists only while someone writes. The output
//! itself cannot be the lock, because Windows and SMB refuse to replace a file that is open.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock, Weak};
use std::time::Duration;

use super::lock_file::{Attempt, Attempts, LockFile};
use super::names;
use crate::Error;
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::disk::FileId;
use crate::files::disk::paths::folder_of;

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
#[cfg(unix)]
pub(crate) fn pause_writing() -> impl Sized {
    let paused = WRITING.write().unwrap_or_else(PoisonError::into_inner);
    held().clear();
    paused
}

/// Makes [`pause_writing`] wait until the result is dropped.
pub(super) fn delay_pausing() -> impl Sized {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}

/// The locks of one transaction.
///
/// All writers rank locks in the same order, and none waits for a lock while it holds a later one. So no two
/// wait for each other.
#[derive(Default)]
pub(super) struct Locks {
    /// In that order.
    all: Vec<Lock>,
    /// Whether some were given up for a moment, so that what was read under them may be outdated.
    pub(super) were_released: bool,
}

impl Locks {
    /// Waits for the lock of `target`, and calls `announce` with each file that it has to wait for.
    pub(super) fn take(&mut self, target: &Path, announce: &dyn Fn(&Path)) -> io::Result<()> {
        let rank = Rank::of(target);
        let Err(position) = self.all.binary_search_by(|lock| lock.rank.cmp(&rank)) else { return Ok(()) };
        if position < self.all.len()
            && let Attempt::Taken(lock) = Lock::attempt(target, &mut Attempts::on(names::lock_file_of(target)))?
        {
            self.all.insert(position, lock);
            return Ok(());
        }
        let later = Vec::from_iter(self.all.drain(position..).map(|lock| lock.target.clone()));
        self.were_released |= !later.is_empty();
        for target in [target.into()].into_iter().chain(later) {
            self.all.push(Lock::wait_for(&target, announce)?);
        }
        Ok(())
    }

    pub(super) fn are_held(&self) -> bool {
        self.all.iter().all(|lock| lock.file.strong_count() > 0)
    }
}

/// A lock file's name and folder, however its path is spelled.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Rank(Option<OsString>, Option<FileId>);

impl Rank {
    fn of(target: &Path) -> Self {
        Self(names::lock_file_of(target).file_name().map(Into::into), FileId::of(folder_of(target)))
    }
}

/// The right to replace one file. It ends when it is dropped, or when writing is paused.
struct Lock {
    file: Weak<LockFile>,
    target: PathBuf,
    rank: Rank,
}

impl Lock {
    fn wait_for(target: &Path, announce: &dyn Fn(&Path)) -> io::Result<Self> {
        let (mut attempts, mut setbacks, mut is_announced) = (Attempts::on(names::lock_file_of(target)), 0, false);
        loop {
            match Self::attempt(target, &mut attempts)? {
                Attempt::Taken(lock) => return Ok(lock),
                Attempt::Busy => {
                    setbacks = 0;
                    if !std::mem::replace(&mut is_announced, true) {
                        announce(target);
                    }
                }
                Attempt::Setback(_) if setbacks < MOST_SETBACKS => setbacks += 1,
                Attempt::Setback(cause) | Attempt::Stuck(cause) => return Err(unusable(target, cause)),
            }
            std::thread::sleep(PAUSE);
        }
    }

    fn attempt(target: &Path, attempts: &mut Attempts) -> io::Result<Attempt<Self>> {
        let _not_paused = delay_pausing();
        Ok(match attempts.next()? {
            Attempt::Taken(file) => {
                let file = Arc::new(file);
                let lock = Self { file: Arc::downgrade(&file), target: target.into(), rank: Rank::of(target) };
                held().push(file);
                Attempt::Taken(lock)
            }
            Attempt::Busy => Attempt::Busy,
            Attempt::Setback(cause) => Attempt::Setback(cause),
            Attempt::Stuck(cause) => Attempt::Stuck(cause),
        })
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        held().retain(|file| Arc::as_ptr(file) != self.file.as_ptr());
    }
}

fn unusable(target: &Path, cause: io::Error) -> io::Error {
    let problem = format!("cannot use the lock file {} ({cause})", Shown(&*names::lock_file_of(target)));
    Error::new(Cause::Unwritable(ErrorKind::ResourceBusy), problem)
        .with_hint("delete it if no other qtesla is running")
        .into()
}
