//! Characters with which a list can show a reviewer something other than what it holds.

use std::fmt;
use std::io::{self, Read};

use super::lines;
use crate::Error;
use crate::files::disk::Limit;

/// A control or text-direction character in a list. A terminal obeys it, and so can hide an entry.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HiddenCharacter {
    line: usize,
    character: char,
}

impl HiddenCharacter {
    pub(crate) fn first_in(list: impl Read) -> io::Result<Option<Self>> {
        let mut text = lines::decoded(list.take(Limit::MANIFEST.bytes() as u64));
        let (mut line, mut number) = (Vec::new(), 0);
        while lines::read_line(&mut text, &mut line)? {
            number += 1;
            if let Some(found) = Self::in_line(&line, number) {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// The same for a list in memory. Most are plain ASCII, which one quick pass shows.
    pub(crate) fn first_in_text(text: &[u8]) -> io::Result<Option<Self>> {
        if is_plain(text) { Ok(None) } else { Self::first_in(text) }
    }

    pub(super) fn in_line(line: &[u8], number: usize) -> Option<Self> {
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        if is_plain(line) {
            return None;
        }
        let mut characters = line.utf8_chunks().flat_map(|chunk| chunk.valid().chars());
        characters.find(|&c| c != '\t' && is_obeyed_by_terminals(c)).map(|character| Self { line: number, character })
    }

    /// For a list that is to be signed or merged.
    pub(crate) fn refusal(self) -> Error {
        Error::malformed(format!("{self}, which can hide an entry from someone who reads the list"))
            .with_hint("find out where it came from, and remove it")
    }
}

/// It does not stop early, so that the compiler can use vectors.
fn is_plain(bytes: &[u8]) -> bool {
    bytes.iter().fold(true, |all, &byte| all & (matches!(byte, b' '..=b'~') | (byte == b'\n')))
}

/// Control characters, line separators, and the marks that reorder text. The list is fixed, so that
/// no version of Unicode changes a manifest.
pub(crate) fn is_obeyed_by_terminals(c: char) -> bool {
    matches!(c, '\0'..='\x1f' | '\x7f'..='\u{9f}' | '\u{61c}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

impl fmt::Display for HiddenCharacter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {} contains the invisible character U+{:04X}", self.line, u32::from(self.character))
    }
}
