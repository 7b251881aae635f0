//! Taking turns with other processes that write the same file.
//!
//! Unix locks the open file. Windows cannot replace a file that is open, so there a second file
//! stands for its name. On each system the other function does nothing.

use std::fs::File;
use std::io;
use std::path::Path;

/// Held until it is dropped.
pub(super) struct Lock(#[allow(dead_code, reason = "closing it ends the lock")] Option<File>);

/// `None` if `path` no longer leads to `file` when its turn has come.
#[cfg(unix)]
pub(super) fn by_handle(file: &File, path: &Path, before_waiting: impl FnOnce()) -> io::Result<Option<Lock>> {
    use std::fs::TryLockError;

    use crate::files::disk::FileId;

    let locked = match file.try_lock() {
        Ok(()) => Ok(()),
        Err(TryLockError::WouldBlock) => {
            before_waiting();
            file.lock()
        }
        // NFS says this of a file that could be opened only for reading.
        Err(TryLockError::Error(error)) if error.raw_os_error() == Some(libc::EBADF) => Ok(()),
        Err(TryLockError::Error(error)) => Err(error),
    };
    super::support::where_supported(locked)?;
    if FileId::still_names(path, file)? { Ok(Some(Lock(Some(file.try_clone()?)))) } else { Ok(None) }
}

#[cfg(unix)]
pub(super) fn by_name(_: &Path, _: impl FnOnce()) -> Lock {
    Lock(None)
}

#[cfg(windows)]
pub(super) fn by_handle(_: &File, _: &Path, _: impl FnOnce()) -> io::Result<Option<Lock>> {
    Ok(Some(Lock(None)))
}

/// The system deletes the second file when it is closed, also after a crash. If it cannot be made,
/// the output is a device or cannot be written either.
#[cfg(windows)]
pub(super) fn by_name(path: &Path, before_waiting: impl FnOnce()) -> Lock {
    use std::os::windows::fs::OpenOptionsExt;

    const DELETE_ON_CLOSE: u32 = 0x0400_0000;
    const SHARING_VIOLATION: i32 = 32;

    let target = crate::files::disk::paths::file_behind_link(path).unwrap_or_else(|| path.into());
    let stand_in = target.with_file_name(super::staged::prefix_for(&target) + ".lock");

    let mut options = File::options();
    options.write(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE);
    let mut before_waiting = Some(before_waiting);
    loop {
        match super::support::patiently(|| options.open(&stand_in)) {
            Err(error) if error.raw_os_error() == Some(SHARING_VIOLATION) => {
                if let Some(announce) = before_waiting.take() {
                    announce();
                }
                std::thread::sleep(std::time::Duration::from_millis(20));
            }
            other => return Lock(other.ok()),
        }
    }
}
