//! Any bytes as UTF-8 text on one line, with `\xNN` for those that cannot stand for themselves.

use std::fmt::Write;
use std::io;

use crate::files::lists::is_obeyed_by_terminals;

fn needs_escape(c: char) -> bool {
    is_obeyed_by_terminals(c) || matches!(c, '\\' | '\u{feff}')
}

/// Spaces within a path stay, but it must not look like indentation or a comment.
pub(super) fn write_path(path: &[u8], out: &mut String) {
    write(path, out, |at, c| (at == 0 && matches!(c, ' ' | '#')) || (at + 1 == path.len() && c == ' '));
}

pub(super) fn write_word(word: &[u8], out: &mut String) {
    write(word, out, |_, c| c == ' ');
}

fn write(bytes: &[u8], out: &mut String, also_escapes: impl Fn(usize, char) -> bool) {
    let escape = |bytes: &[u8], out: &mut String| bytes.iter().for_each(|byte| _ = write!(out, "\\x{byte:02x}"));
    let mut start = 0;
    for chunk in bytes.utf8_chunks() {
        for (offset, c) in chunk.valid().char_indices() {
            let at = start + offset;
            if needs_escape(c) || also_escapes(at, c) { escape(&bytes[at..][..c.len_utf8()], out) } else { out.push(c) }
        }
        escape(chunk.invalid(), out);
        start += chunk.valid().len() + chunk.invalid().len();
    }
}

/// `None` if a backslash starts no escape. A million paths can use up the memory, which is the error.
pub(super) fn read(text: &str) -> io::Result<Option<Box<[u8]>>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(text.len())?;
    Ok(unescape(text, &mut bytes).map(|()| bytes.into()))
}

fn unescape(text: &str, bytes: &mut Vec<u8>) -> Option<()> {
    let mut pieces = text.split('\\');
    bytes.extend_from_slice(pieces.next()?.as_bytes());
    for piece in pieces {
        let (digits, rest) = piece.strip_prefix('x')?.split_at_checked(2)?;
        bytes.extend(<[u8; 1] as hex::FromHex>::from_hex(digits).ok()?);
        bytes.extend(rest.bytes());
    }
    Some(())
}
