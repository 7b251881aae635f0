//! The names of the temporary files and the lock file that belong to an output.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use sha3::{Digest, Sha3_256};

const MARK: &str = ".qtesla-";
const HASH_DIGITS: usize = 16;

/// What a temporary file is for. An output has one name for each, which only the holder of its lock uses. So
/// the next holder finds a killed writer's files without reading the whole folder.
#[derive(Clone, Copy)]
pub(super) enum Temporary {
    Public,
    Secret,
    Backup,
}

impl Temporary {
    pub(super) const ALL: [Self; 3] = [Self::Public, Self::Secret, Self::Backup];

    pub(super) fn of(self, target: &Path) -> PathBuf {
        let purpose = match self {
            Self::Public => "new",
            Self::Secret => "key",
            Self::Backup => "old",
        };
        // Two outputs whose names differ only in letter case share the prefix.
        let spelling = hash_of(target.file_name().unwrap_or_default().as_encoded_bytes());
        target.with_file_name(format!("{}{purpose}{}.tmp", prefix_for(target), &spelling[..8]))
    }
}

fn hash_of(name: &[u8]) -> String {
    hex::encode(&Sha3_256::digest(name)[..HASH_DIGITS / 2])
}

/// What all those names start with. Letter case is ignored, as Windows and SMB ignore it.
pub(super) fn prefix_for(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{MARK}{}", hash_of(name.as_bytes()))
}

pub(super) fn lock_file_of(target: &Path) -> PathBuf {
    target.with_file_name(prefix_for(target) + ".lock")
}

/// A name for a temporary file that belongs to no output.
#[cfg(unix)]
pub(super) fn random() -> std::io::Result<String> {
    Ok(format!("{MARK}{:0HASH_DIGITS$x}.tmp", getrandom::u64()?))
}

/// Whether this is the name of one of our temporary files or lock files, for any output.
pub(crate) fn is_temporary(name: &OsStr) -> bool {
    let parts = name.to_str().and_then(|name| name.strip_prefix(MARK)?.split_at_checked(HASH_DIGITS));
    parts.is_some_and(|(hash, rest)| {
        hash.bytes().all(|digit| digit.is_ascii_hexdigit()) && (rest == ".lock" || rest.ends_with(".tmp"))
    })
}

/// Whether a file of this `name` beside `target` will be gone once `target` has been written.
pub(crate) fn is_temporary_of(name: &OsStr, target: &Path) -> bool {
    let is_named = |path: PathBuf| path.file_name() == Some(name);
    is_temporary(name)
        && (is_named(lock_file_of(target)) || Temporary::ALL.into_iter().any(|it| is_named(it.of(target))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_our_names_are_temporary() {
        let target = Path::new("a.qsig");
        for path in Temporary::ALL.map(|it| it.of(target)).into_iter().chain([lock_file_of(target)]) {
            assert!(is_temporary_of(path.as_os_str(), target) && !is_temporary_of(path.as_os_str(), "b".as_ref()));
        }
        assert!(is_temporary(".qtesla-0123456789abcdefAb3xYz.tmp".as_ref()));
        for name in [".qtesla-", ".qtesla-notes-on-the-release.tmp", ".qtesla-0123456789abcdef.txt", "a.lock"] {
            assert!(!is_temporary(name.as_ref()), "{name}");
        }
    }
}
