//! One line of a list.

use std::ops::Range;

use crate::error::Flaw;

/// The hashes that count.
#[derive(Clone, Copy)]
pub(super) enum Hash {
    Sha256,
    Sha512,
}

impl Hash {
    pub(super) const ALL: [Self; 2] = [Self::Sha256, Self::Sha512];

    pub(super) fn name(self) -> &'static str {
        self.tags()[0]
    }

    pub(super) fn digits(self) -> usize {
        match self {
            Self::Sha256 => 64,
            Self::Sha512 => 128,
        }
    }

    /// The standard's name, that of coreutils and the BSDs, and that of OpenSSL 3.
    fn tags(self) -> [&'static str; 3] {
        match self {
            Self::Sha256 => ["SHA-256", "SHA256", "SHA2-256"],
            Self::Sha512 => ["SHA-512", "SHA512", "SHA2-512"],
        }
    }
}

/// The digits of MD5, SHA-1, SHA-224 and SHA-384.
const OTHER_LENGTHS: [usize; 4] = [32, 40, 56, 96];

/// Places in the text of the list.
pub(super) struct Line {
    pub(super) path: Range<usize>,
    /// The hash and where its digits start, unless it does not count.
    pub(super) checksum: Option<(Hash, usize)>,
}

struct Parts<'a> {
    path: &'a [u8],
    digits: &'a [u8],
    hash: Option<Hash>,
}

/// Reads the line at `span`, which is `None` if it is empty or a comment.
pub(super) fn read(text: &mut [u8], span: Range<usize>) -> Result<Option<Line>, Flaw> {
    let line = &text[span];
    let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start();
    if line.is_empty() || line.starts_with(b"#") {
        return if hides_an_entry(line) { Err(JOINED) } else { Ok(None) };
    }
    // A real CR in a name is written as an escape, so one at the end belongs to the line.
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let (is_escaped, line) = line.strip_prefix(b"\\").map_or((false, line), |rest| (true, rest));

    let Parts { path, digits, hash } =
        parts_of(line).ok_or("is not a SHA-256 or SHA-512 checksum and a file name, in the format of sha256sum")?;
    if path.contains(&0) || path.contains(&b'\r') {
        return Err(Flaw(
            "has a zero byte or a carriage return in its file name",
            Some("save the list with LF or CRLF line endings"),
        ));
    }
    if has_another_line(path, line.strip_prefix(digits).is_some_and(has_one_space)) {
        return Err(JOINED);
    }

    let place_of = |part: &[u8]| text.element_offset(&part[0]).expect("it is a part of the text");
    let (start, mut length, checksum) = (place_of(path), path.len(), hash.map(|hash| (hash, place_of(digits))));
    if is_escaped {
        length = unescape(&mut text[start..][..length]).ok_or("has an unknown escape in its file name")?;
    }
    Ok(Some(Line { path: start..start + length, checksum }))
}

pub(super) fn looks_like_entry(line: &[u8]) -> Option<bool> {
    let line = line.trim_ascii_start();
    let line = line.split(|byte| b"\r\n".contains(byte)).next()?;
    parts_of(line.strip_prefix(b"\\").unwrap_or(line)).map(|parts| parts.hash.is_some())
}

fn parts_of(line: &[u8]) -> Option<Parts<'_>> {
    let is_whole = |parts: &Parts| !parts.path.is_empty() && parts.digits.iter().all(u8::is_ascii_hexdigit);
    plain(line).filter(is_whole).or_else(|| tagged(line).filter(is_whole))
}

const JOINED: Flaw =
    Flaw("is two lines joined together", Some("end each list with a newline before you concatenate them"));

/// Whether what was read as a name really has the next line in it. Names can contain checksums, so
/// a single space after one counts only in a list that `uses_one_space` itself.
fn has_another_line(path: &[u8], uses_one_space: bool) -> bool {
    checksums_in(path).any(|(before, digits, after)| {
        // The digits may include the end of the real name.
        let is_start_of_name = before.is_empty() && is_checksum_length(digits.len());
        let ends_tagged_line =
            before.trim_ascii_end().strip_suffix(b"=").is_some_and(|it| it.trim_ascii_end().ends_with(b")"));
        ends_tagged_line || (!is_start_of_name && (has_separator(after) || (uses_one_space && has_one_space(after))))
    })
}

/// Whether a line is glued to the end of this comment. One that was commented out is not.
fn hides_an_entry(comment: &[u8]) -> bool {
    let ends_text =
        |text: &[u8]| text.last().is_some_and(|last| last.is_ascii_alphanumeric() || b")]>.!?".contains(last));
    let has_plain = checksums_in(comment).any(|(before, digits, after)| {
        has_separator(after) && (ends_text(before) || !is_checksum_length(digits.len()))
    });
    // A tagged line ends the comment, so its end is looked at only once.
    let Some((before, digits)) = end_of_tagged(comment) else { return has_plain };
    let Some(hash) = Hash::ALL.into_iter().find(|hash| hash.digits() == digits.len()) else { return has_plain };
    let opens = |rest: &[u8]| rest.trim_ascii_start().starts_with(b"(");
    let is_tag = |at: usize| hash.tags().iter().any(|tag| before[at..].strip_prefix(tag.as_bytes()).is_some_and(opens));
    has_plain || memchr::memmem::find_iter(before, b"SHA").any(|at| ends_text(&before[..at]) && is_tag(at))
}

/// What is before and after the last `) =`.
fn end_of_tagged(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (before, rest) = line.split_at(line.iter().rposition(|&byte| byte == b')')?);
    Some((before, rest[1..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii()))
}

/// Each run of hexadecimal digits that is long enough for a checksum, between what is before and after it.
fn checksums_in(text: &[u8]) -> impl Iterator<Item = (&[u8], &[u8], &[u8])> {
    let runs = text.split(|byte| !byte.is_ascii_hexdigit()).filter(|run| run.len() >= OTHER_LENGTHS[0]);
    runs.map(|run| {
        let start = text.element_offset(&run[0]).expect("it is a part of the text");
        (&text[..start], run, &text[start + run.len()..])
    })
}

fn is_checksum_length(digits: usize) -> bool {
    Hash::ALL.iter().any(|hash| hash.digits() == digits) || OTHER_LENGTHS.contains(&digits)
}

fn has_separator(after_digits: &[u8]) -> bool {
    matches!(after_digits, [b' ', b' ' | b'*', _, ..] | [b'\t', _, ..])
}

fn has_one_space(after_digits: &[u8]) -> bool {
    matches!(after_digits, [b' ', _, ..]) && !has_separator(after_digits)
}

/// `DIGITS  path` or `DIGITS *path`.
fn plain(line: &[u8]) -> Option<Parts<'_>> {
    let (digits, rest) = line.split_at(line.iter().position(|byte| matches!(byte, b' ' | b'\t'))?);
    let path = match &rest[1..] {
        [b' ' | b'*', path @ ..] | path => path,
    };
    let hash = Hash::ALL.into_iter().find(|hash| hash.digits() == digits.len());
    (hash.is_some() || OTHER_LENGTHS.contains(&digits.len())).then_some(Parts { path, digits, hash })
}

/// `SHA256 (path) = DIGITS`. The path runs to the last parenthesis.
fn tagged(line: &[u8]) -> Option<Parts<'_>> {
    let is_in_tag = |byte: &u8| byte.is_ascii_alphanumeric() || b"-/".contains(byte);
    let (tag, rest) = line.split_at(line.iter().position(|byte| !is_in_tag(byte))?);
    let (path, digits) = end_of_tagged(rest.trim_ascii_start().strip_prefix(b"(")?)?;

    let is_named = |hash: &Hash| hash.tags().iter().any(|name| tag.eq_ignore_ascii_case(name.as_bytes()));
    let hash = Hash::ALL.into_iter().find(is_named);
    let has_its_length = match hash {
        Some(hash) => digits.len() == hash.digits(),
        None => !tag.is_empty() && digits.len() >= OTHER_LENGTHS[0],
    };
    has_its_length.then_some(Parts { path, digits, hash })
}

/// Undoes the escapes in place, and returns the new length.
fn unescape(path: &mut [u8]) -> Option<usize> {
    let (mut read, mut written) = (0, 0);
    while read < path.len() {
        let (byte, length) = match path[read..] {
            [b'\\', b'\\', ..] => (b'\\', 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b'r', ..] => (b'\r', 2),
            [b'\\', ..] => return None,
            _ => (path[read], 1),
        };
        path[written] = byte;
        (read, written) = (read + length, written + 1);
    }
    Some(written)
}
