//! Telling a file system that lacks a feature, as exFAT, SMB and NFS do, from one that fails.

use std::io::{self, ErrorKind};
use std::time::Duration;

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

pub(super) fn where_supported(result: io::Result<()>) -> io::Result<()> {
    result.or_else(|error| if is_unsupported(&error) { Ok(()) } else { Err(error) })
}

/// Windows denies access to a file for as long as a reader or a virus scanner has it open.
pub(super) fn patiently<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let retries = if cfg!(windows) { 100 } else { 0 };
    for _ in 0..retries {
        match operation() {
            Err(error) if error.kind() == ErrorKind::PermissionDenied => std::thread::sleep(Duration::from_millis(20)),
            other => return other,
        }
    }
    operation()
}
