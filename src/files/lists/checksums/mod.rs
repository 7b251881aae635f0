//! Lists of checksums, as `sha256sum` and `sha512sum` write them.
//!
//! A list keeps its text, and its entries and indexes only point into that, so that it takes less
//! than twice its size in memory.

mod entry;
mod index;
mod line;

use std::fmt;
use std::sync::Arc;

pub(crate) use entry::ChecksumEntry;
use entry::Places;
use index::{Index, out_of_memory};
use line::Hash;

use super::components::Separators;
use crate::error::Flaw;
use crate::files::disk::Limit;
use crate::{Error, Result};

/// The largest size allowed for a checksum list or a manifest: 256 MiB.
pub const MAX_LIST_BYTES: usize = Limit::CHECKSUM_LIST.bytes();

/// An unverified list of checksums, as `sha256sum` and `sha512sum` write it.
///
/// Parsing does not check a signature. [`PathVerifier::checksums`](crate::files::PathVerifier::checksums)
/// does both.
#[derive(Clone)]
pub(crate) struct ChecksumList {
    entries: Vec<ChecksumEntry>,
    by_path: Index,
    /// Only the entries with a backslash in their path.
    by_windows_path: Index,
}

impl ChecksumList {
    /// Parses a list in the plain or the BSD format. Empty lines and `#` comments are skipped. A line with
    /// another hash, such as MD5, lists its file but cannot verify it.
    ///
    /// Fails on any other line, on two different checksums for one file, and on a list without a SHA-256 or
    /// SHA-512 line. `try_from` does the same without copying the text.
    pub(crate) fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        within_limit(text.as_ref())?;
        Self::try_from(text.as_ref().to_vec())
    }

    /// Returns one entry for each path, in the list's order.
    pub(crate) fn entries(&self) -> &[ChecksumEntry] {
        &self.entries
    }

    /// If this line is a checksum and a file name, however faulty that is: whether its hash is one that counts.
    pub(super) fn looks_like_entry(line: &[u8]) -> Option<bool> {
        line::looks_like_entry(line)
    }

    /// A leading `./` is ignored, and `\` in the list can stand for `/`.
    pub(crate) fn position_of(&self, path: &[u8]) -> Option<usize> {
        let path_at = |position: usize| self.entries[position].path();
        self.by_path.find(path, path_at).or_else(|| self.by_windows_path.find(path, path_at))
    }
}

impl TryFrom<Vec<u8>> for ChecksumList {
    type Error = Error;

    fn try_from(mut text: Vec<u8>) -> Result<Self> {
        within_limit(&text)?;
        // Without a byte-order mark, paths are bytes in any encoding, as the file system has them.
        if let Some((encoding, _)) = encoding_rs::Encoding::for_bom(&text)
            && let std::borrow::Cow::Owned(decoded) = encoding.decode(&text).0
        {
            text = decoded.into_bytes();
        }
        let (mut places, by_path) = read_lines(&mut text)?;
        share_checksums(&mut places, &text)?;

        let (text, mut entries) = (Arc::new(text), Vec::new());
        entries.try_reserve_exact(places.len()).map_err(out_of_memory)?;
        entries.extend(places.into_iter().map(|places| ChecksumEntry::new(Arc::clone(&text), places)));

        let with_backslash = entries.iter().enumerate().filter(|(_, entry)| entry.path().contains(&b'\\'));
        let mut by_windows_path = Index::with_capacity(Separators::SlashAndBackslash, with_backslash.clone().count())?;
        for (position, entry) in with_backslash {
            by_windows_path.find_or_add(entry.path(), position, |position| entries[position].path())?;
        }
        Ok(Self { entries, by_path, by_windows_path })
    }
}

/// Finds each path and its checksums, and undoes the escapes where they stand.
fn read_lines(text: &mut [u8]) -> Result<(Vec<Places>, Index)> {
    let mut all = Vec::<Places>::new();
    let mut by_path = Index::with_capacity(Separators::Slash, text.len() / Hash::Sha256.digits())?;
    let (mut start, mut number, mut first_entry) = (0, 0, None);
    while start < text.len() {
        let end = memchr::memchr(b'\n', &text[start..]).map_or(text.len(), |length| start + length);
        number += 1;
        let malformed = |flaw: Flaw| flaw.of(format_args!("line {number}"));
        if let Some(line) = line::read(text, start..end).map_err(malformed)? {
            let position = by_path.find_or_add(&text[line.path.clone()], all.len(), |other| all[other].path(text))?;
            if position == all.len() {
                all.try_reserve(1).map_err(out_of_memory)?;
                all.push(Places::of_path(line.path));
            }
            if let Some((hash, digits_at)) = line.checksum {
                all[position].add(text, hash, digits_at).map_err(|problem| malformed(problem.into()))?;
            }
            first_entry.get_or_insert(number);
        }
        start = end + 1;
    }
    match first_entry {
        None => Err(Error::malformed("the checksum list has no entries")),
        Some(_) if all.iter().any(Places::has_checksum) => Ok((all, by_path)),
        Some(first) => Err(Error::malformed(format!(
            "the list has no SHA-256 or SHA-512 checksums, and other hashes, as on line {first}, are not accepted"
        ))),
    }
}

/// Gives a path with only weak lines the checksums of the same path in Windows's spelling, or the other way round.
fn share_checksums(all: &mut [Places], text: &[u8]) -> Result<()> {
    if all.iter().all(Places::has_checksum) {
        return Ok(());
    }
    let mut strong = Index::with_capacity(Separators::SlashAndBackslash, all.len())?;
    for (position, places) in all.iter().enumerate().filter(|(_, places)| places.has_checksum()) {
        strong.find_or_add(places.path(text), position, |other| all[other].path(text))?;
    }
    for weak in 0..all.len() {
        if !all[weak].has_checksum()
            && let Some(twin) = strong.find(all[weak].path(text), |other| all[other].path(text))
        {
            all[weak] = all[weak].with_checksums_of(&all[twin]);
        }
    }
    Ok(())
}

fn within_limit(text: &[u8]) -> Result<()> {
    Limit::CHECKSUM_LIST.check(text.len() as u64)
}

impl fmt::Debug for ChecksumList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChecksumList").field("entries", &self.entries).finish_non_exhaustive()
    }
}
