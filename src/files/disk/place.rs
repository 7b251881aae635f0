//! Where a file is, and where its signature or manifest is stored.

use std::io;
use std::path::{Path, PathBuf};

use super::FileId;

/// A file or stream to read or write.
///
/// You can pass a path wherever a `Place` is expected. It must then be a regular file, because a named pipe
/// from an unpacked archive would block forever. Use [`named`](Self::named) to allow pipes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Place {
    path: PathBuf,
    pub(super) kind: PlaceKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum PlaceKind {
    RegularFile,
    /// A pipe or a device too.
    AnyFile,
    StandardStream,
}

/// A file that is stored next to the file or folder that it describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub(crate) enum Companion {
    /// `FILE.qsig`.
    Signature,
    /// `FILE.sig`.
    RawSignature,
    /// `FOLDER.manifest`.
    Manifest,
}

impl Companion {
    fn ending(self) -> &'static str {
        match self {
            Self::Signature => "qsig",
            Self::RawSignature => "sig",
            Self::Manifest => "manifest",
        }
    }

    /// Returns the usual location of this companion for `path`, or `None` if `path` has no name, like `.`.
    pub(crate) fn of(self, path: &Path) -> Option<Place> {
        let name = Path::new(path.file_name()?).with_added_extension(self.ending());
        Some(path.with_file_name(name).into())
    }

    /// Returns the file or folder that `path` belongs to, or `None` if `path` has the wrong extension.
    pub(crate) fn owner(self, path: &Path) -> Option<PathBuf> {
        (path.extension()? == self.ending()).then(|| path.with_extension(""))
    }

    /// The place that was `given`, or else the usual one for `path`.
    pub(crate) fn place(self, given: Option<&Place>, path: &Path) -> crate::Result<Place> {
        let nameless = || {
            crate::Error::malformed(
                "this path does not end in a name, so its signature or manifest has no default location",
            )
            .in_file(path)
        };
        given.cloned().or_else(|| self.of(path)).ok_or_else(nameless)
    }
}

impl Place {
    /// A path that the user chose, which may also be a pipe or a device.
    pub(crate) fn named(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), kind: PlaceKind::AnyFile }
    }

    /// Standard input when read, and standard output when written. Its path is `-`.
    pub(crate) fn standard_stream() -> Self {
        Self { path: "-".into(), kind: PlaceKind::StandardStream }
    }

    /// The path.
    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether it is a [standard stream](Self::standard_stream).
    pub(crate) fn is_standard_stream(&self) -> bool {
        self.kind == PlaceKind::StandardStream
    }

    /// Whether it is a standard stream, a pipe or a device.
    pub(crate) fn is_stream(&self) -> bool {
        self.is_standard_stream() || self.path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
    }

    /// Whether it is a folder, or a symlink to one.
    pub(crate) fn is_folder(&self) -> bool {
        !self.is_standard_stream() && self.path.is_dir()
    }

    /// Whether writing to it reaches standard output, as `/dev/stdout` does.
    pub(crate) fn is_standard_output(&self) -> bool {
        self.is_standard_stream()
            || FileId::of(&self.path).is_some_and(|id| Some(id) == FileId::of_stream(io::stdout()).ok())
    }

    /// If it is a regular file, and the system says so.
    pub(crate) fn size_of_standard_output() -> Option<u64> {
        #[cfg(unix)]
        let handle = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
        #[cfg(windows)]
        let handle = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
        std::fs::File::from(handle.ok()?).metadata().ok().filter(|file| file.is_file()).map(|file| file.len())
    }

    /// Whether both are the same file, even if their paths differ.
    pub(crate) fn is_same_file(&self, other: &Self) -> bool {
        self.id().is_some_and(|id| Some(id) == other.id())
    }

    pub(super) fn id(&self) -> Option<FileId> {
        if self.is_standard_stream() { FileId::of_stream(io::stdin()).ok() } else { FileId::of(&self.path) }
    }
}

impl<P: AsRef<Path>> From<P> for Place {
    fn from(path: P) -> Self {
        Self { path: path.as_ref().into(), kind: PlaceKind::RegularFile }
    }
}

impl From<&Place> for Place {
    fn from(place: &Place) -> Self {
        place.clone()
    }
}

impl AsRef<Place> for Place {
    fn as_ref(&self) -> &Place {
        self
    }
}
