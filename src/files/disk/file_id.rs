//! Telling whether two paths lead to the same file, whatever links or spellings they use.

#[cfg(unix)]
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use walkdir::cursor::Dir;

/// A file's identity. Unlike an open handle, thousands of these can be kept.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FileId(#[cfg(unix)] (u64, u64), #[cfg(not(unix))] PathBuf);

impl FileId {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        Self::try_of(path).ok()
    }

    /// Those of `folder` and of each folder above it. It climbs with `..`, which also works where the absolute
    /// path is too long, or cannot be searched.
    pub(crate) fn upward_from(folder: &Path) -> impl Iterator<Item = io::Result<Self>> {
        // Windows resolves `..` before it follows links.
        let resolved = cfg!(windows).then(|| folder.canonicalize().ok()).flatten();
        let (mut next, mut last) = (Some(resolved.unwrap_or(folder.into())), None);
        std::iter::from_fn(move || {
            let folder = next.take()?;
            match Self::try_of(&folder) {
                Ok(id) if last.as_ref() == Some(&id) => None,
                Ok(id) => {
                    (next, last) = (Some(folder.join("..")), Some(id.clone()));
                    Some(Ok(id))
                }
                Err(error) => Some(Err(error)),
            }
        })
    }
}

#[cfg(unix)]
impl FileId {
    pub(crate) fn try_of(path: &Path) -> io::Result<Self> {
        path.metadata().map(Self::from_metadata)
    }

    /// Whether `path` still leads to the open `file`.
    pub(crate) fn still_names(path: &Path, file: &File) -> bool {
        file.metadata().is_ok_and(|open| Self::of(path) == Some(Self::from_metadata(open)))
    }

    pub(crate) fn of_folder(open: &Dir, _path: impl FnOnce() -> PathBuf) -> io::Result<Self> {
        Self::of_stream(open)
    }

    pub(crate) fn of_stream(stream: impl std::os::fd::AsFd) -> io::Result<Self> {
        File::from(stream.as_fd().try_clone_to_owned()?).metadata().map(Self::from_metadata)
    }

    fn from_metadata(metadata: std::fs::Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        // The inode comes first, because the clients of a share agree on its order.
        Self((metadata.ino(), metadata.dev()))
    }
}

#[cfg(not(unix))]
impl FileId {
    pub(crate) fn try_of(path: &Path) -> io::Result<Self> {
        path.canonicalize().map(Self)
    }

    pub(crate) fn of_folder(_open: &Dir, path: impl FnOnce() -> PathBuf) -> io::Result<Self> {
        Self::try_of(&path())
    }

    pub(crate) fn of_stream(stream: impl std::os::windows::io::AsHandle) -> io::Result<Self> {
        super::windows::path_of(stream.as_handle()).map(Self)
    }
}
