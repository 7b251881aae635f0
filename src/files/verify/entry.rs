//! One entry of a verified list, and hints for why its file fails.

use std::fmt;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::error::Cause;
use crate::files::disk::{Place, paths};
use crate::files::hashing::{FileDigest, with_reader};
use crate::files::lists::{ListKind, ListedFile, hints};
use crate::{Code, Error, Result};

/// Each search reads a whole folder, and there may be a million missing files.
const MOST_SEARCHES: usize = 100;

/// Where a list and its files are.
#[derive(Debug)]
pub(super) struct Origin {
    pub(super) kind: ListKind,
    pub(super) list: Place,
    pub(super) signature: Place,
    /// The folder that the entries are relative to.
    pub(super) base: PathBuf,
    /// How often a folder was searched for a missing file in another spelling.
    pub(super) searches: AtomicUsize,
}

/// An entry of a signed manifest or checksum list. [`check`](Self::check) compares a download with it,
/// and [`PathVerifier::entry`](super::PathVerifier::entry) a file on disk.
#[derive(Clone, Copy)]
pub struct VerifiedEntry<'a> {
    pub(super) origin: &'a Origin,
    pub(super) listed: ListedFile<'a>,
}

impl<'a> VerifiedEntry<'a> {
    /// The path as listed.
    pub fn path(self) -> &'a [u8] {
        self.listed.path()
    }

    /// The size in bytes that a manifest gives. A checksum list has none.
    pub fn size(self) -> Option<u64> {
        self.listed.size()
    }

    /// Checks that `content` is this entry's file, in constant memory. With a manifest, reading stops
    /// one byte past the listed size, so an endless download fails early.
    pub fn check(self, content: impl Read) -> Result<()> {
        self.check_and_copy(content, io::sink())
    }

    /// Like [`check`](Self::check), and writes the content to `copy` while it reads. **That copy is
    /// unverified until this returns `Ok`**, so write to a temporary file, and rename it afterwards.
    pub fn check_and_copy(self, content: impl Read, mut copy: impl Write) -> Result<()> {
        let write = |_, piece: &[u8]| copy.write_all(piece).map_err(Error::unwritable);
        with_reader(content, write, |content| self.listed.check_on_this_thread(content))?;
        copy.flush().map_err(Error::unwritable)
    }

    /// Checks the result of a [`Digester`](crate::files::Digester), for a download that arrives in
    /// pieces. It fails for an entry of a checksum list, which uses other hashes.
    pub fn check_digest(self, digest: &FileDigest) -> Result<()> {
        self.listed.check_digest(digest)
    }

    /// Where the entry's file should be.
    pub(crate) fn place(self) -> Place {
        self.file_named(self.path()).into()
    }

    /// Whether no file exists at the entry's [place](Self::place).
    pub(super) fn is_missing(self) -> bool {
        let is_absent = |listed| matches!(self.file_named(listed).try_exists(), Ok(false));
        // A name may really end in a space. But if an editor added it, the file must not be skipped.
        is_absent(self.path()) && (self.path() == self.path().trim_ascii() || is_absent(self.path().trim_ascii()))
    }

    /// If the file is [missing](Self::is_missing), returns a hint about where it may be.
    pub(crate) fn whereabouts(self) -> Option<String> {
        let (folder, file) = (paths::folder_of(self.origin.list.path()), self.file_named(self.path()));
        if folder.join(&file).exists() {
            return Some(format!("{} exists next to the list, so run this in {}", file.display(), folder.display()));
        }
        if self.origin.searches.fetch_add(1, Ordering::Relaxed) >= MOST_SEARCHES {
            return None;
        }
        let absent = file.ancestors().take_while(|path| *path != "" && !path.exists()).last()?;
        let name = absent.file_name()?.as_encoded_bytes();
        let mut neighbours = paths::folder_of(absent).read_dir().ok()?.flatten();
        neighbours.find_map(|neighbour| hints::in_names(name, neighbour.file_name().as_encoded_bytes()))
    }

    pub(super) fn explain_absence(self, cause: &Error, file: &Place) -> Option<String> {
        (Code::of(cause) == Code::Missing && *file == self.place()).then(|| self.whereabouts()).flatten()
    }

    pub(super) fn explain(
        self,
        cause: &Error,
        file: &Place,
        content: impl FnOnce() -> Option<Vec<u8>>,
    ) -> Option<String> {
        if !matches!(cause.cause(), Cause::WrongChecksum | Cause::WrongSize { .. }) {
            return None;
        }
        let origin = self.origin;
        if *file == self.place() && (file.is_same_file(&origin.list) || file.is_same_file(&origin.signature)) {
            return Some("a list cannot contain the checksum of itself or of its signature, so leave those out".into());
        }
        let accident =
            content().and_then(|content| hints::in_content(&content, |original| self.listed.check(original).is_ok()));
        // A plain line does not name its hash.
        let read_as = || format!("the listed checksum was read as {}", self.listed.hashes().join(" and "));
        accident.or_else(|| (origin.kind == ListKind::Checksums).then(read_as))
    }

    /// In a checksum list a backslash is a separator, as on Windows, unless a file really has that name.
    fn file_named(self, listed: &[u8]) -> PathBuf {
        let as_listed = self.origin.base.join(paths::from_bytes(listed));
        if self.origin.kind == ListKind::Manifest || !listed.contains(&b'\\') || as_listed.symlink_metadata().is_ok() {
            return as_listed;
        }
        let with_slashes = Vec::from_iter(listed.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }));
        self.origin.base.join(paths::from_bytes(&with_slashes))
    }
}

impl fmt::Debug for VerifiedEntry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("VerifiedEntry").field(&self.listed).finish()
    }
}
