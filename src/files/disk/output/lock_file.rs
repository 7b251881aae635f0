//! One attempt to get a lock file, in the way that each system allows.

use std::fs::File;
use std::io;
use std::path::Path;

pub(super) enum Attempt<T> {
    Taken(T),
    /// Another process holds it.
    Busy,
    /// It failed in a way that normally passes, as while the last holder's file is being deleted.
    Setback(io::Error),
}

#[cfg(unix)]
pub(super) use unix::{LockFile, is_locked_by_another};

#[cfg(unix)]
mod unix {
    use std::fs::{self, TryLockError};
    use std::io::ErrorKind;
    use std::os::unix::fs::{FileExt, OpenOptionsExt, PermissionsExt};
    use std::path::PathBuf;
    use std::time::Duration;

    use super::*;
    use crate::files::disk::output::support::where_supported;
    use crate::files::disk::{FileId, Share, paths};

    /// An empty file on which we hold `flock`. The system ends that lock if we are killed, so the
    /// next writer can tell a leftover from a lock in use.
    pub(in super::super) struct LockFile {
        file: File,
        path: PathBuf,
    }

    impl LockFile {
        pub(in super::super) fn attempt(path: &Path) -> io::Result<Attempt<Self>> {
            let mut options = File::options();
            options.read(true).write(true).custom_flags(libc::O_NOFOLLOW | libc::O_NONBLOCK);
            // Exclusive creation always asks the server. It also makes an NFS client notice what
            // others have changed in the folder, so the holder reads the current output.
            let attempt = match options.clone().create_new(true).open(path) {
                Ok(file) => {
                    // Another user may have to wait for it, and NFS locks only what is open for writing.
                    let _ = file.set_permissions(PermissionsExt::from_mode(0o666));
                    Self::lock(file, path).inspect_err(|error| {
                        // Before we could lock it, another writer may have taken it for a leftover and
                        // replaced it. The name is then that writer's lock, and must stay.
                        if !is_being_replaced(error, path) {
                            let _ = fs::remove_file(path);
                        }
                    })
                }
                Err(error) if error.kind() == ErrorKind::AlreadyExists && must_be_left_alone(path) => Ok(Attempt::Busy),
                Err(error) if error.kind() == ErrorKind::AlreadyExists => match options.open(path) {
                    Ok(file) => Self::lock(file, path).map(Self::replace_leftover),
                    Err(error) if error.kind() == ErrorKind::ResourceBusy => Ok(Attempt::Busy),
                    Err(error) => Ok(Attempt::Setback(error)),
                },
                Err(error) => Err(error),
            };
            attempt
                .or_else(|error| if is_being_replaced(&error, path) { Ok(Attempt::Setback(error)) } else { Err(error) })
        }

        fn lock(file: File, path: &Path) -> io::Result<Attempt<Self>> {
            // Linux's SMB client keeps a closed file open for a while, unless it has seen this call.
            // Waiting writers would then keep a deleted lock file alive for ever.
            let _ = rustix::fs::fcntl_lock(&file, rustix::fs::FlockOperation::NonBlockingUnlock);
            if !was_granted(file.try_lock())? {
                return Ok(Attempt::Busy);
            }
            // Its holder may have deleted it since we opened it. A network client can still have
            // the old name in its cache, but what it reads under a lock comes from the server.
            let is_current = matches!(file.read_at(&mut [0], 0), Ok(0)) && FileId::still_names(path, &file);
            if !is_current {
                return Ok(Attempt::Setback(io::Error::other("it is not empty")));
            }
            Ok(Attempt::Taken(Self { file, path: path.into() }))
        }

        /// Deletes a killed writer's file and makes our own. If we may not delete it, it serves as it is.
        fn replace_leftover(attempt: Attempt<Self>) -> Attempt<Self> {
            let Attempt::Taken(mut leftover) = attempt else { return attempt };
            let path = leftover.path.clone();
            if leftover.delete() {
                drop(leftover);
                return Self::attempt(&path).unwrap_or_else(Attempt::Setback);
            }
            Attempt::Taken(leftover)
        }

        /// Deletes the file, once, and marks it for those who still have it open.
        fn delete(&mut self) -> bool {
            let is_deleted = !self.path.as_os_str().is_empty() && fs::remove_file(&self.path).is_ok();
            if is_deleted {
                self.path.clear();
                let _ = self.file.write_at(b"x", 0);
            }
            is_deleted
        }
    }

    impl Drop for LockFile {
        fn drop(&mut self) {
            self.delete();
        }
    }

    /// Whether `error` comes from another writer's deleting the lock file at `path`.
    fn is_being_replaced(error: &io::Error, path: &Path) -> bool {
        match error.kind() {
            // SMB keeps the name of a deleted file until all who have it open have closed it.
            ErrorKind::NotFound => paths::folder_of(path).is_dir(),
            kind => matches!(kind, ErrorKind::StaleNetworkFileHandle | ErrorKind::ResourceBusy),
        }
    }

    /// On a share, a lock file is opened only once it is old enough to be a leftover. Samba 4.17 may
    /// never answer a request to open a file that is just being deleted. And an NFS mount may not
    /// notice that another mount on the same computer has deleted a file that it has open.
    fn must_be_left_alone(path: &Path) -> bool {
        const LONGEST_USUAL_WRITE: Duration = Duration::from_secs(5);
        if File::open(paths::folder_of(path)).ok().and_then(Share::of).is_none() {
            return false;
        }
        match path.symlink_metadata().and_then(|found| found.modified()) {
            // The server's clock may be a little ahead.
            Ok(made) => made.elapsed().unwrap_or_else(|ahead| ahead.duration()) < LONGEST_USUAL_WRITE,
            Err(error) => error.kind() == ErrorKind::NotFound,
        }
    }

    /// Whether another program, such as `flock` or an earlier release, has locked the output itself.
    pub(in super::super) fn is_locked_by_another(output: &File) -> io::Result<bool> {
        was_granted(output.try_lock_shared()).map(|is_granted| !is_granted)
    }

    /// A file system without locks grants them all.
    fn was_granted(outcome: Result<(), TryLockError>) -> io::Result<bool> {
        match outcome {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            // SMB reports a conflict in this way.
            Err(TryLockError::Error(error)) if error.raw_os_error() == Some(libc::EACCES) => Ok(false),
            Err(TryLockError::Error(error)) => where_supported(Err(error)).map(|()| true),
        }
    }
}

/// A file that nobody else may open. The system deletes it when it is closed, also after a crash.
#[cfg(windows)]
pub(super) struct LockFile(#[allow(dead_code, reason = "closing it ends the lock")] File);

#[cfg(windows)]
impl LockFile {
    pub(super) fn attempt(path: &Path) -> io::Result<Attempt<Self>> {
        use std::os::windows::fs::OpenOptionsExt;

        const DELETE_ON_CLOSE: u32 = 0x0400_0000;
        const SHARING_VIOLATION: i32 = 32;

        let mut options = File::options();
        options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
        match super::support::retry_while_in_use(|| options.open(path)) {
            Ok(file) => Ok(Attempt::Taken(Self(file))),
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => Ok(Attempt::Busy),
            Err(error) if error.kind() == io::ErrorKind::ResourceBusy => Ok(Attempt::Setback(error)),
            Err(error) => Err(error),
        }
    }
}

#[cfg(windows)]
pub(super) fn is_locked_by_another(_: &File) -> io::Result<bool> {
    Ok(false)
}
