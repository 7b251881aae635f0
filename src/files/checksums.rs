//! Lists of checksums, as `sha256sum` and `sha512sum` write them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Read};

use sha2::{Digest, Sha256, Sha512};

use crate::{Error, Result};

/// The most bytes in a checksum list: 256 MiB.
pub const MAX_LIST_BYTES: usize = 256 << 20;

/// The entries of a checksum list. Parsing says nothing about trust: verify the list's signature
/// first, over the same bytes.
///
/// ```
/// let list = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855  empty.txt\n";
/// let list = qtesla::files::ChecksumList::parse(list)?;
/// let entry = list.find(b"downloads/empty.txt").expect("listed by its last component");
/// assert!(entry.check(&b""[..]).is_ok() && entry.check(&b"x"[..]).is_err());
/// # Ok::<(), qtesla::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct ChecksumList {
    entries: Vec<ChecksumEntry>,
    by_path: HashMap<Vec<u8>, usize>,
}

/// A path and its checksums: one, or one of each kind if two lines list it.
#[derive(Clone, Debug)]
pub struct ChecksumEntry {
    path: Vec<u8>,
    /// SHA-256, then SHA-512. An empty one is not listed.
    checksums: [Box<[u8]>; 2],
}

impl ChecksumList {
    /// Reads plain and `--tag` lines, with their escapes. Empty lines and `#` lines are skipped.
    /// Any other line, a contradiction or a list without entries is an error.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        let text = text.as_ref();
        if text.len() > MAX_LIST_BYTES {
            return Err(Error::past_limit("its size", "256 MiB for a checksum list"));
        }
        // Without a byte-order mark, paths are bytes in any encoding, as the file system has them.
        let decoded = encoding_rs::Encoding::for_bom(text).map(|(encoding, _)| encoding.decode(text).0);
        let text = decoded.as_deref().map_or(text, str::as_bytes);

        let mut list = Self { entries: Vec::new(), by_path: HashMap::new() };
        for (index, line) in text.split(|&byte| byte == b'\n').enumerate() {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_start();
            if !line.is_empty() && !line.starts_with(b"#") {
                let added = parse_line(line).and_then(|(path, checksum)| list.add(&path, checksum));
                added.map_err(|cause| Error::Malformed(format!("line {} {cause}", index + 1)))?;
            }
        }
        if list.entries.is_empty() {
            return Err(Error::Malformed("the checksum list has no entries".into()));
        }
        Ok(list)
    }

    /// Each path once, in the list's order.
    pub fn entries(&self) -> &[ChecksumEntry] {
        &self.entries
    }

    /// The entry with this path (`./` aside), or else an entry that is just its last component.
    pub fn find(&self, path: &[u8]) -> Option<&ChecksumEntry> {
        let last_component = path.rsplit(|&byte| byte == b'/').next()?;
        let index = self.by_path.get(&without_dots(path)).or_else(|| self.by_path.get(last_component))?;
        Some(&self.entries[*index])
    }

    fn add(&mut self, path: &[u8], checksum: Box<[u8]>) -> std::result::Result<(), &'static str> {
        let index = *self.by_path.entry(without_dots(path)).or_insert(self.entries.len());
        if index == self.entries.len() {
            self.entries.push(ChecksumEntry { path: path.to_vec(), checksums: Default::default() });
        }
        let listed = &mut self.entries[index].checksums[usize::from(checksum.len() == 64)];
        if !listed.is_empty() && *listed != checksum {
            return Err("contradicts an earlier line for the same file");
        }
        *listed = checksum;
        Ok(())
    }
}

impl ChecksumEntry {
    /// The path as listed, with its escapes undone.
    pub fn path(&self) -> &[u8] {
        &self.path
    }

    /// Reads `content` to its end. It is [`Error::ChecksumMismatch`] unless every checksum fits.
    pub fn check(&self, content: impl Read) -> Result<()> {
        let [short, long] = &self.checksums;
        let (mut sha256, mut sha512) = ((!short.is_empty()).then(Sha256::new), (!long.is_empty()).then(Sha512::new));
        let mut content = BufReader::with_capacity(1 << 16, content);
        loop {
            let piece = match content.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            sha256.iter_mut().for_each(|hash| hash.update(piece));
            sha512.iter_mut().for_each(|hash| hash.update(piece));
            let length = piece.len();
            content.consume(length);
        }
        let fits = sha256.is_none_or(|hash| hash.finalize()[..] == **short)
            && sha512.is_none_or(|hash| hash.finalize()[..] == **long);
        fits.then_some(()).ok_or(Error::ChecksumMismatch)
    }
}

fn without_dots(path: &[u8]) -> Vec<u8> {
    let components = path.split(|&byte| byte == b'/').filter(|component| !matches!(*component, b"." | b""));
    let root = path.starts_with(b"/").then_some(&b""[..]);
    root.into_iter().chain(components).collect::<Vec<_>>().join(&b'/')
}

type Line<'a> = (Cow<'a, [u8]>, Box<[u8]>);

fn parse_line(line: &[u8]) -> std::result::Result<Line<'_>, &'static str> {
    // A real CR in a name is written as an escape, so one at the end belongs to the line.
    let line = line.strip_suffix(b"\r").unwrap_or(line);
    let (is_escaped, line) = line.strip_prefix(b"\\").map_or((false, line), |rest| (true, rest));
    let not_a_line = "is not a SHA-256 or SHA-512 checksum and a file name, as sha256sum writes them";
    let (path, digits) = tagged(line).or_else(|| plain(line)).filter(|(path, _)| !path.is_empty()).ok_or(not_a_line)?;
    if path.contains(&0) || path.contains(&b'\r') {
        return Err("has a zero byte or a carriage return in its name; lines must end in LF or CRLF");
    }
    let checksum = hex::decode(digits).map_err(|_| not_a_line)?.into();
    let path = if is_escaped { unescape(path).ok_or("has an unknown escape in its name")?.into() } else { path.into() };
    Ok((path, checksum))
}

/// `DIGITS  path` or `DIGITS *path`.
fn plain(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (digits, rest) = line.split_at(line.iter().position(|byte| matches!(byte, b' ' | b'\t'))?);
    let path = match &rest[1..] {
        [b' ' | b'*', path @ ..] | path => path,
    };
    matches!(digits.len(), 64 | 128).then_some((path, digits))
}

/// `SHA256 (path) = DIGITS`. The path runs to the last parenthesis.
fn tagged(line: &[u8]) -> Option<(&[u8], &[u8])> {
    let (tag, rest) = line.split_at_checked(6)?;
    let (_, length) =
        [(b"SHA256", 64), (b"SHA512", 128)].into_iter().find(|(name, _)| tag.eq_ignore_ascii_case(*name))?;
    let rest = rest.trim_ascii_start().strip_prefix(b"(")?;
    let (path, rest) = rest.split_at(rest.iter().rposition(|&byte| byte == b')')?);
    let digits = rest[1..].trim_ascii_start().strip_prefix(b"=")?.trim_ascii();
    (digits.len() == length).then_some((path, digits))
}

fn unescape(path: &[u8]) -> Option<Vec<u8>> {
    let (mut bytes, mut out) = (path.iter(), Vec::with_capacity(path.len()));
    while let Some(&byte) = bytes.next() {
        out.push(match byte {
            b'\\' => match bytes.next()? {
                b'\\' => b'\\',
                b'n' => b'\n',
                b'r' => b'\r',
                _ => return None,
            },
            other => other,
        });
    }
    Some(out)
}
