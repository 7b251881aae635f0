//! Telling a manifest or a checksum list from any other file.

use std::io::{self, Read};
use std::path::Path;

use super::{ChecksumList, Manifest, lines};
use crate::files::disk::{Input, Limit, Place};

/// A kind of file that lists other files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ListKind {
    /// A manifest of a folder.
    Manifest,
    /// A list from `sha256sum` or the like.
    Checksums,
}

impl ListKind {
    /// Goes by the first line that is neither empty nor a comment, as the parsers do.
    pub(crate) fn of(content: impl Read) -> io::Result<Option<Self>> {
        let mut text = lines::decoded(content.take(Limit::MANIFEST.bytes() as u64));
        let line = lines::first_meaningful(&mut text, 1 << 12)?;
        Ok(if Manifest::is_heading(&line) {
            Some(Self::Manifest)
        } else {
            ChecksumList::looks_like_entry(&line).map(|_| Self::Checksums)
        })
    }

    /// The same for the regular file at `path`, if it can be read.
    pub(crate) fn at(path: &Path) -> Option<Self> {
        Self::of(Place::from(path).open().ok()?).ok()?
    }

    /// Whether any line has a SHA-256 or SHA-512 checksum.
    pub(crate) fn has_strong_checksum(content: impl Read) -> io::Result<bool> {
        let (mut text, mut line) = (lines::decoded(content.take(Limit::CHECKSUM_LIST.bytes() as u64)), Vec::new());
        while lines::read_line(&mut text, &mut line)? {
            if ChecksumList::looks_like_entry(&line) == Some(true) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The same for an input, which can then still be read from its start.
    pub(crate) fn of_input(input: &mut Input) -> io::Result<Option<Self>> {
        input.peek(|content| Self::of(content))?
    }
}
