//! The list of what a folder holds.

mod budget;
mod escape;
mod merge;
mod pieces;
pub(crate) mod summary;
mod syntax;

use std::io::Read;

pub(crate) use budget::Budget;
pub(crate) use merge::Merger;
pub(crate) use syntax::for_each_entry;
use syntax::{FORMAT, VERSION};

use crate::error::InFile;
use crate::files::disk::{Limit, Place};
use crate::files::hashing::FileDigest;
use crate::{Error, Result};

/// The list of files and symlinks in a [`Folder`](crate::files::Folder), with their sizes and digests.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Manifest {
    /// In the order of their paths' bytes.
    pub(crate) entries: Vec<Entry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Entry {
    pub(crate) path: Box<[u8]>,
    pub(crate) content: Content,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Content {
    File { size: u64, digest: FileDigest },
    Link { target: Box<[u8]> },
}

impl Content {
    pub(crate) fn target(&self) -> Option<&[u8]> {
        if let Self::Link { target } = self { Some(target) } else { None }
    }
}

impl Manifest {
    /// Parses a manifest. Fails if a path leads out of the folder, or is listed twice.
    pub(crate) fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        Limit::MANIFEST.check(text.as_ref().len() as u64)?;
        match pieces::entries_of(text.as_ref()) {
            Some(entries) => Self::from_entries(entries),
            None => Self::from_reader(text.as_ref()),
        }
    }

    /// Like [`parse`](Self::parse), but reads a file one line at a time.
    pub(crate) fn read(place: impl Into<Place>) -> Result<Self> {
        Self::read_checking(&place.into(), |_, _| Ok(()))
    }

    /// The same for a part that is to be merged.
    pub(crate) fn read_part(place: &Place) -> Result<Self> {
        Self::read_checking(place, syntax::check_is_fit_to_merge)
    }

    fn read_checking(place: &Place, check_line: impl Fn(&str, usize) -> Result<()>) -> Result<Self> {
        let input = place.open()?;
        Limit::MANIFEST.check(input.length()).and_then(|()| Self::collect(input, check_line)).in_file(place.path())
    }

    pub(crate) fn from_reader(reader: impl Read) -> Result<Self> {
        Self::collect(reader, |_, _| Ok(()))
    }

    fn collect(reader: impl Read, check_line: impl Fn(&str, usize) -> Result<()>) -> Result<Self> {
        let mut entries = Vec::new();
        for_each_entry(reader, check_line, |entry| {
            entries.try_reserve(1).map_err(std::io::Error::from)?;
            entries.push(entry);
            Ok(())
        })?;
        Self::from_entries(entries)
    }

    fn from_entries(mut entries: Vec<Entry>) -> Result<Self> {
        entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        match entries.array_windows().find(|[a, b]| a.path == b.path) {
            Some([twice, _]) => {
                Err(Error::malformed(format!("the manifest lists {:?} twice", String::from_utf8_lossy(&twice.path))))
            }
            None => Ok(Self { entries }),
        }
    }

    /// The text of the manifest file, which is identical on every machine. Fails if it would be larger than
    /// [`MAX_LIST_BYTES`](crate::files::MAX_LIST_BYTES). The entries' memory is given back while the text grows.
    pub(crate) fn into_text(self) -> Result<String> {
        let (mut text, mut entries) = (self.heading(), self.entries);
        entries.reverse();
        while let Some(entry) = entries.pop() {
            entry.write(&mut text)?;
            if entries.len().is_multiple_of(1 << 16) {
                entries.shrink_to_fit();
            }
        }
        Ok(text)
    }

    /// With room for the rest.
    fn heading(&self) -> String {
        let mut text = String::with_capacity(self.entries.iter().map(|entry| entry.path.len() + 140).sum());
        text.extend([FORMAT, " ", VERSION, "\n"]);
        text
    }

    /// Whether this is the first line of a manifest, of any version and with any line ending.
    pub(super) fn is_heading(line: &[u8]) -> bool {
        let line = line.split(|&byte| byte == b'\r').next().unwrap_or_default().trim_ascii();
        let (format, rest) = line.split_at(line.len().min(FORMAT.len()));
        format.eq_ignore_ascii_case(FORMAT.as_bytes())
            && matches!(rest, [b' ', version @ ..] if version.iter().all(u8::is_ascii_digit))
    }

    /// Returns the sorted paths of the entries, with `/` as the separator.
    pub(crate) fn paths(&self) -> impl ExactSizeIterator<Item = &[u8]> {
        self.entries.iter().map(|entry| &*entry.path)
    }

    pub(crate) fn position_of(&self, path: &[u8]) -> Option<usize> {
        self.entries.binary_search_by(|entry| (*entry.path).cmp(path)).ok()
    }

    pub(crate) fn content_of(&self, path: &[u8]) -> Option<&Content> {
        self.position_of(path).map(|position| &self.entries[position].content)
    }

    /// The positions of the entries below `folder`.
    pub(crate) fn within(&self, folder: &[u8]) -> std::ops::Range<usize> {
        let start = [folder, b"/"].concat();
        let first = self.entries.partition_point(|entry| *entry.path < *start);
        first..first + self.entries[first..].partition_point(|entry| entry.path.starts_with(&start))
    }

    /// The bytes in all its files.
    pub(crate) fn size(&self) -> u64 {
        let size = |entry: &Entry| if let Content::File { size, .. } = entry.content { size } else { 0 };
        self.entries.iter().map(size).fold(0, u64::saturating_add)
    }
}
