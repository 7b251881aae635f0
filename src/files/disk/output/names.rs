//! The names of the temporary files and the lock file that belong to an output.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sha3::{Digest, Sha3_256};

const MARK: &str = ".qtesla-";

/// What all those names start with. Letter case is ignored, as Windows and SMB ignore it.
pub(super) fn prefix_for(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{MARK}{}", hex::encode(&Sha3_256::digest(name)[..8]))
}

pub(super) fn lock_file_of(target: &Path) -> PathBuf {
    target.with_file_name(prefix_for(target) + ".lock")
}

/// Whether a file of this `name` beside `target` belongs to a writer of `target`, living or killed.
pub(crate) fn is_temporary_of(name: &OsStr, target: &Path) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(MARK.as_bytes()) && name.starts_with(prefix_for(target).as_bytes())
}
