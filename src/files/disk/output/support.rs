//! Telling a file system that lacks a feature, as exFAT, SMB and NFS do, from one that fails.

use std::fs::{File, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::Duration;

use crate::Error;

pub(super) fn is_unsupported(error: &io::Error) -> bool {
    #[cfg(unix)]
    {
        use rustix::io::Errno;
        if Errno::from_io_error(error).is_some_and(|code| [Errno::NOTSUP, Errno::NOLCK, Errno::NOTTY].contains(&code)) {
            return true;
        }
    }
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
}

/// For links, owners and modes, "not permitted" is how some say that they have none.
pub(super) fn is_refused(error: &io::Error) -> bool {
    is_unsupported(error) || error.kind() == ErrorKind::PermissionDenied
}

fn where_supported(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Makes what was written to `file` outlast a power cut, as far as the file system can.
pub(super) fn sync(file: &File) -> io::Result<()> {
    match file.sync_all() {
        // On macOS that was F_FULLFSYNC, which SMB does not offer.
        #[cfg(unix)]
        Err(error) if is_unsupported(&error) => where_supported(rustix::fs::fsync(file).map_err(Into::into)),
        other => where_supported(other),
    }
}

/// On SMB, a deleted file keeps its name and can be read for as long as somebody has it open.
pub(super) fn is_being_deleted(_file: &Metadata) -> bool {
    #[cfg(unix)]
    return std::os::unix::fs::MetadataExt::nlink(_file) == 0;
    #[cfg(not(unix))]
    false
}

/// Makes sure that nothing is at `path`.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    retry_while_in_use(|| match std::fs::remove_file(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(()),
        other => other,
    })
}

/// For a failure to replace or delete a file.
pub(super) fn explain_if_mounted(error: io::Error) -> io::Error {
    if error.kind() != ErrorKind::ResourceBusy {
        return error;
    }
    Error::unwritable(error).with_hint("if this file is a bind mount, mount its folder instead").into()
}

/// Windows and SMB refuse to replace a file while a reader or a virus scanner has it open. This
/// keeps trying for two seconds.
pub(super) fn retry_while_in_use<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..100 {
        match operation() {
            Err(error) if may_be_in_use(&error) => std::thread::sleep(Duration::from_millis(20)),
            other => return other,
        }
    }
    operation()
}

/// Linux deletes the old file after SMB's first refusal. Until that is done, it gives `ENOENT` or `EEXIST`.
#[cfg(unix)]
fn may_be_in_use(error: &io::Error) -> bool {
    matches!(error.raw_os_error(), Some(libc::EACCES | libc::EBUSY | libc::ENOENT | libc::EEXIST | libc::ESTALE))
}

#[cfg(not(unix))]
fn may_be_in_use(error: &io::Error) -> bool {
    error.kind() == ErrorKind::PermissionDenied || is_sharing_violation(error)
}

#[cfg(windows)]
pub(super) fn is_sharing_violation(error: &io::Error) -> bool {
    use windows_sys::Win32::Foundation::{ERROR_LOCK_VIOLATION, ERROR_SHARING_VIOLATION};
    error.raw_os_error().is_some_and(|code| [ERROR_SHARING_VIOLATION, ERROR_LOCK_VIOLATION].contains(&(code as u32)))
}
