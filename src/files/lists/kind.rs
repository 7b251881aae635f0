//! Telling a manifest or a checksum list from any other file.

use std::io::{self, Read};

use super::{ChecksumList, Manifest, lines};
use crate::files::disk::{Input, Limit};

/// A kind of file that lists other files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ListKind {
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
            ChecksumList::is_entry(&line).then_some(Self::Checksums)
        })
    }

    /// The same for an input, which can then still be read from its start.
    pub(crate) fn of_input(input: &mut Input) -> io::Result<Option<Self>> {
        input.peek(|content| Self::of(content))?
    }
}
