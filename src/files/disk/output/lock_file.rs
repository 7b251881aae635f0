//! Attempts to get a lock file, in the way that each system allows.

use std::fs::File;
use std::io;
use std::path::PathBuf;

pub(super) enum Attempt<T> {
    Taken(T),
    /// Another process holds it.
    Busy,
    /// It failed in a way that normally passes, as while the last holder's file is being deleted.
    Setback(io::Error),
    /// Waiting longer will not help.
    #[cfg_attr(windows, allow(dead_code, reason = "the system deletes a killed writer's lock file"))]
    Stuck(io::Error),
}

#[cfg(unix)]
pub(super) use unix::{Attempts, LockFile};

#[cfg(unix)]
mod unix {
    use std::fs::{self, TryLockError};
    use std::io::ErrorKind;
    use std::os::unix::fs::{FileExt, MetadataExt, OpenOptionsExt, PermissionsExt};
    use std::time::{Duration, Instant};

    use super::*;
    use crate::files::disk::output::flock_reach::FlockReach;
    use crate::files::disk::output::support::is_unsupported;
    use crate::files::disk::{FileId, paths};

    /// On a share, a lock file is opened only once it has stayed the same for this long. Samba 4.17 may
    /// never answer a request to open a file that is just being deleted. And an NFS mount may not
    /// notice that another mount on the same computer has deleted a file that it has open.
    const LONGEST_USUAL_WRITE: Duration = Duration::from_secs(5);
    /// How long we wait for one lock file whose holder may or may not be alive.
    const LONGEST_BLIND_WAIT: Duration = Duration::from_secs(10);

    /// Creating this file is the lock. Its holder also takes `flock` on it, which the system ends if the holder
    /// is killed. So the next writer can tell a leftover, and replace it.
    ///
    /// A file that is not empty is never taken for a leftover. A holder marks it so if other writers cannot see
    /// its `flock`, and also when it deletes the file.
    pub(in super::super) struct LockFile {
        file: File,
        path: PathBuf,
    }

    /// One writer's attempts to get one lock file.
    pub(in super::super) struct Attempts {
        path: PathBuf,
        reach: FlockReach,
        /// What tells the last file that we saw there from the next, and when we first saw it.
        seen: Option<((u64, i64, i64), Instant)>,
    }

    enum Flock {
        Granted,
        Denied,
        Unsupported,
    }

    impl Attempts {
        pub(in super::super) fn on(path: PathBuf) -> Self {
            Self { reach: FlockReach::in_folder(paths::folder_of(&path)), path, seen: None }
        }

        pub(in super::super) fn next(&mut self) -> io::Result<Attempt<LockFile>> {
            let attempt = match self.create() {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => self.replace_leftover(),
                other => other,
            };
            attempt
                .or_else(|error| if self.is_being_replaced(&error) { Ok(Attempt::Setback(error)) } else { Err(error) })
        }

        /// Exclusive creation always asks the server. It also makes an NFS client notice what
        /// others have changed in the folder, so the holder reads the current output.
        fn create(&self) -> io::Result<Attempt<LockFile>> {
            let file = self.open(true)?;
            // Another user may have to wait for it, and NFS locks only what is open for writing.
            let _ = file.set_permissions(PermissionsExt::from_mode(0o666));
            // Before we can lock it, another writer may take it for a leftover and replace it. The name is
            // then that writer's lock, and must stay.
            self.hold(file).inspect_err(|error| {
                if !self.is_being_replaced(error) {
                    let _ = fs::remove_file(&self.path);
                }
            })
        }

        fn hold(&self, file: File) -> io::Result<Attempt<LockFile>> {
            let is_usable = match self.flock(&file)? {
                Flock::Denied => return Ok(Attempt::Busy),
                Flock::Granted => is_empty(&file),
                Flock::Unsupported => mark(&file).map(|()| true)?,
            };
            if !is_usable || !FileId::still_names(&self.path, &file) {
                return Ok(replaced());
            }
            Ok(Attempt::Taken(LockFile { file, path: self.path.clone() }))
        }

        /// Deletes a killed writer's file and makes our own. If we may not delete it, it serves as it is.
        fn replace_leftover(&mut self) -> io::Result<Attempt<LockFile>> {
            let age = self.age();
            match self.reach {
                FlockReach::OneClient => return Ok(wait_blindly(age)),
                FlockReach::WholeShare if age < LONGEST_USUAL_WRITE => return Ok(Attempt::Busy),
                _ => {}
            }
            let file = match self.open(false) {
                Ok(file) => file,
                Err(error) if error.kind() == ErrorKind::ResourceBusy => return Ok(Attempt::Busy),
                Err(error) => return Ok(Attempt::Setback(error)),
            };
            let is_abandoned = match self.flock(&file)? {
                Flock::Denied => return Ok(Attempt::Busy),
                Flock::Granted => is_empty(&file),
                Flock::Unsupported => false,
            };
            if !FileId::still_names(&self.path, &file) {
                return Ok(replaced());
            }
            if !is_abandoned {
                return Ok(wait_blindly(age));
            }
            let mut leftover = LockFile { file, path: self.path.clone() };
            if !leftover.delete() {
                return Ok(Attempt::Taken(leftover));
            }
            drop(leftover);
            Ok(self.create().unwrap_or_else(Attempt::Setback))
        }

        fn open(&self, is_new: bool) -> io::Result<File> {
            let mut options = File::options();
            options.read(true).write(true).create_new(is_new).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
            options.open(&self.path)
        }

        fn flock(&self, file: &File) -> io::Result<Flock> {
            // Linux's SMB client keeps a closed file open for a while, unless it has seen this call.
            // Waiting writers would then keep a deleted lock file alive for ever.
            let _ = rustix::fs::fcntl_lock(file, rustix::fs::FlockOperation::NonBlockingUnlock);
            if self.reach == FlockReach::OneClient {
                return Ok(Flock::Unsupported);
            }
            match file.try_lock() {
                Ok(()) => Ok(Flock::Granted),
                Err(TryLockError::WouldBlock) => Ok(Flock::Denied),
                // SMB reports a conflict in this way.
                Err(TryLockError::Error(error)) if error.raw_os_error() == Some(libc::EACCES) => Ok(Flock::Denied),
                Err(TryLockError::Error(error)) if is_unsupported(&error) => Ok(Flock::Unsupported),
                Err(TryLockError::Error(error)) => Err(error),
            }
        }

        /// How long the same file has been there. This goes by our clock alone, since a server's may be off.
        fn age(&mut self) -> Duration {
            let found = self.path.symlink_metadata().ok().map(|file| (file.ino(), file.mtime(), file.mtime_nsec()));
            match self.seen {
                Some((before, since)) if Some(before) == found => since.elapsed(),
                _ => {
                    self.seen = found.map(|found| (found, Instant::now()));
                    Duration::ZERO
                }
            }
        }

        /// Whether `error` comes from another writer's deleting the lock file.
        fn is_being_replaced(&self, error: &io::Error) -> bool {
            match error.kind() {
                // SMB keeps the name of a deleted file until all who have it open have closed it.
                ErrorKind::NotFound => paths::folder_of(&self.path).is_dir(),
                kind => matches!(kind, ErrorKind::StaleNetworkFileHandle | ErrorKind::ResourceBusy),
            }
        }
    }

    fn replaced() -> Attempt<LockFile> {
        Attempt::Setback(io::Error::other("it keeps being replaced"))
    }

    fn wait_blindly(age: Duration) -> Attempt<LockFile> {
        if age < LONGEST_BLIND_WAIT {
            return Attempt::Busy;
        }
        let seconds = LONGEST_BLIND_WAIT.as_secs();
        Attempt::Stuck(io::Error::other(format!("it has stayed for {seconds} seconds, and its writer may still run")))
    }

    /// A network client can still have a deleted file's name in its cache, but what it reads under a lock comes
    /// from the server.
    fn is_empty(file: &File) -> bool {
        matches!(file.read_at(&mut [0], 0), Ok(0))
    }

    fn mark(file: &File) -> io::Result<()> {
        file.write_all_at(b"x", 0)
    }

    impl LockFile {
        /// Deletes the file, once, and marks it for those who still have it open.
        fn delete(&mut self) -> bool {
            if self.path.as_os_str().is_empty() {
                return false;
            }
            // The mark would also show under any other name, as in a snapshot made with `cp -al`.
            let has_one_name = self.file.metadata().is_ok_and(|file| file.nlink() <= 1);
            let is_deleted = fs::remove_file(&self.path).is_ok();
            if is_deleted {
                self.path.clear();
                if has_one_name {
                    let _ = mark(&self.file);
                }
            }
            is_deleted
        }
    }

    impl Drop for LockFile {
        fn drop(&mut self) {
            self.delete();
        }
    }
}

/// A file that nobody else may open. The system deletes it when it is closed, also after a crash.
#[cfg(windows)]
pub(super) struct LockFile(#[allow(dead_code, reason = "closing it ends the lock")] File);

#[cfg(windows)]
pub(super) struct Attempts(PathBuf);

#[cfg(windows)]
impl Attempts {
    pub(super) fn on(path: PathBuf) -> Self {
        Self(path)
    }

    pub(super) fn next(&mut self) -> io::Result<Attempt<LockFile>> {
        use std::os::windows::fs::OpenOptionsExt;

        use windows_sys::Win32::Storage::FileSystem::FILE_FLAG_DELETE_ON_CLOSE;

        use super::support::{is_sharing_violation, retry_while_in_use};

        let mut options = File::options();
        options.write(true).create(true).share_mode(0).custom_flags(FILE_FLAG_DELETE_ON_CLOSE);
        retry_while_in_use(|| match options.open(&self.0) {
            Ok(file) => Ok(Attempt::Taken(LockFile(file))),
            Err(error) if is_sharing_violation(&error) => Ok(Attempt::Busy),
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => Ok(Attempt::Setback(error)),
            Err(error) => Err(error),
        })
    }
}
