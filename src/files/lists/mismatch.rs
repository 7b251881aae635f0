//! The errors for a file that is not as a list says.

use crate::Error;
use crate::error::Cause;

pub(crate) fn of_content() -> Error {
    Error::new(Cause::WrongChecksum, "the content does not match the signed checksum")
}

/// `found` is `None` for a stream that is longer than listed.
pub(crate) fn of_size(found: Option<u64>, listed: u64) -> Error {
    let size = found.map_or("more".into(), |size| size.to_string());
    Error::new(Cause::WrongSize { found, listed }, format!("the file has {size} bytes, but the manifest says {listed}"))
}

pub(crate) fn unlisted() -> Error {
    Error::new(Cause::Unlisted, "not in the signed list")
}
