//! Paths as the system has them, and as lists spell them.

use std::path::{Path, PathBuf};

use super::FileId;

/// The folder that `path` is in.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Whether two paths end in the same name in the same folder, however they are spelled. A link stays itself.
pub(crate) fn is_same_entry(a: &Path, b: &Path) -> bool {
    let is_same_folder = || FileId::of(folder_of(a)).is_some_and(|id| Some(id) == FileId::of(folder_of(b)));
    a.file_name().is_some() && a.file_name() == b.file_name() && is_same_folder()
}

/// Whether two paths lead to one entry. Another hard link is another entry.
pub(crate) fn lead_to_same_entry(a: &Path, b: &Path) -> bool {
    is_same_entry(&behind_links(a), &behind_links(b))
}

/// The regular file that `path` leads to, if it is a link.
pub(crate) fn file_behind_link(path: &Path) -> Option<PathBuf> {
    path.is_symlink().then(|| behind_links(path)).filter(|target| target.is_file())
}

/// Follows `path` while it is a link. Unlike `canonicalize`, this works below a folder that we may not search.
pub(crate) fn behind_links(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 64;
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Ok(target) = path.read_link() else { break };
        path = path.with_file_name(target);
    }
    path
}

/// A path that was read from a file.
#[cfg(unix)]
pub(crate) fn from_bytes(bytes: &[u8]) -> PathBuf {
    <std::ffi::OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
pub(crate) fn from_bytes(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}

/// `path` as a list would spell it, with slashes.
pub(crate) fn to_bytes(path: &Path) -> Vec<u8> {
    let slash = |&byte: &u8| if std::path::is_separator(byte.into()) { b'/' } else { byte };
    path.as_os_str().as_encoded_bytes().iter().map(slash).collect()
}
