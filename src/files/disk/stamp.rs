//! Telling whether a file changed while it was read.

use std::fs::{File, Metadata};

use super::Share;
use crate::error::Cause;
use crate::{Error, Result};

/// The size and timestamps of a regular file, recorded before it is read, to detect a change during the
/// read.
///
/// This catches accidents, not attacks. It can miss a write within one tick of the file system's clock, or
/// through a memory map.
#[derive(Clone, Debug)]
pub(crate) struct FileStamp {
    metadata: Metadata,
    /// A hash of the extended attributes, if they were looked at.
    attributes: Option<u64>,
}

/// What a stamp says of a file that has kept its size.
#[derive(PartialEq)]
#[must_use]
pub(crate) enum Stamped {
    Unchanged,
    /// Its times have changed, but it is on a network share. There the client and the server each give a new
    /// file their own times, and agree only seconds later. So only the content can tell.
    InDoubt,
}

impl FileStamp {
    /// Records the file's state. Returns `None` if it is not a regular file.
    pub(crate) fn of(metadata: &Metadata) -> Option<Self> {
        metadata.is_file().then(|| Self { metadata: metadata.clone(), attributes: None })
    }

    /// Setting an extended attribute, as indexers and virus scanners do, is then no change.
    pub(crate) fn with_attributes_of(self, file: &File) -> Self {
        Self { attributes: Some(hash_of_attributes(file)), ..self }
    }

    /// The recorded size in bytes.
    pub(crate) fn size(&self) -> u64 {
        self.metadata.len()
    }

    /// Fails if `file` has changed, or if `bytes_read` is not its size.
    pub(crate) fn check(&self, file: &File, bytes_read: u64) -> Result<Stamped> {
        let has_same_attributes = || self.attributes.is_none_or(|before| before == hash_of_attributes(file));
        self.check_also(file, bytes_read, |now| was_backdated(&self.metadata, now) && has_same_attributes())
    }

    /// All that is needed where one call has read the whole file.
    pub(crate) fn check_size_and_time(&self, file: &File, bytes_read: u64) -> Result<Stamped> {
        self.check_also(file, bytes_read, |_| false)
    }

    fn check_also(&self, file: &File, bytes_read: u64, shows_change: impl Fn(&Metadata) -> bool) -> Result<Stamped> {
        let (before, now) = (&self.metadata, file.metadata()?);
        let has_other_times = now.modified().ok() != before.modified().ok() || shows_change(&now);
        let is_whole = bytes_read == before.len();
        if now.len() != before.len() {
            Err(Error::new(Cause::Unreadable, "the file's size changed while it was being read"))
        } else if has_other_times {
            if is_whole && Share::of(file).is_some() { Ok(Stamped::InDoubt) } else { Err(changed_while_read()) }
        } else if !is_whole {
            let cause = "the file's reported size is wrong, as happens in /proc";
            Err(Error::malformed(cause).with_hint("pipe it through cat"))
        } else {
            Ok(Stamped::Unchanged)
        }
    }

    /// Whether both are of one file, to which nothing at all happened in between.
    pub(super) fn is_identical_to(&self, other: &Self) -> bool {
        let marks = |file: &Metadata| (file.len(), file.modified().ok(), history(file));
        marks(&self.metadata) == marks(&other.metadata)
    }
}

pub(crate) fn changed_while_read() -> Error {
    Error::new(Cause::Unreadable, "the file was changed while it was being read")
}

#[cfg(unix)]
fn history(file: &Metadata) -> impl PartialEq + use<> {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino(), file.ctime(), file.ctime_nsec())
}

#[cfg(not(unix))]
fn history(file: &Metadata) -> impl PartialEq + use<> {
    file.created().ok()
}

/// `cp -p` sets the time of a change back, but cannot hide that something changed. A new link,
/// mode or owner explains that too.
#[cfg(unix)]
fn was_backdated(before: &Metadata, now: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    let changed_at = |file: &Metadata| (file.ctime(), file.ctime_nsec());
    let status = |file: &Metadata| (file.nlink(), file.mode(), file.uid(), file.gid());
    changed_at(before) != changed_at(now) && status(before) == status(now)
}

#[cfg(not(unix))]
fn was_backdated(_: &Metadata, _: &Metadata) -> bool {
    false
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn hash_of_attributes(file: &File) -> u64 {
    use std::hash::{DefaultHasher, Hash, Hasher};

    use rustix::fs::{fgetxattr, fgetxattr_query, flistxattr, flistxattr_query};
    use rustix::io::Result;

    fn read(size: Result<usize>, fill: impl Fn(&mut [u8]) -> Result<usize>) -> Vec<u8> {
        let mut bytes = vec![0; size.unwrap_or(0)];
        if !bytes.is_empty() && fill(&mut bytes).is_err() {
            bytes.clear();
        }
        bytes
    }

    let mut hasher = DefaultHasher::new();
    let names = read(flistxattr_query(file), |room| flistxattr(file, room));
    for name in names.split(|&byte| byte == 0).filter(|name| !name.is_empty()) {
        let value = read(fgetxattr_query(file, name), |room| fgetxattr(file, name, room));
        (name, value).hash(&mut hasher);
    }
    hasher.finish()
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn hash_of_attributes(_: &File) -> u64 {
    0
}
