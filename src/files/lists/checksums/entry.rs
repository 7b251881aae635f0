//! One file of a list, and checking it.

use std::fmt;
use std::io::Read;
use std::num::NonZeroU32;
use std::ops::Range;
use std::sync::Arc;

use sha2::{Digest, Sha256, Sha512};

use super::line::Hash;
use crate::files::hashing::for_each_piece;
use crate::files::lists::mismatch;
use crate::{Error, Result};

/// Where an entry's parts are in the text of its list.
#[derive(Clone)]
pub(super) struct Places {
    path: Range<u32>,
    /// For each hash, where its digits end.
    digits_end: [Option<NonZeroU32>; 2],
}

impl Places {
    pub(super) fn of_path(path: Range<usize>) -> Self {
        Self { path: path.start as u32..path.end as u32, digits_end: [None; 2] }
    }

    pub(super) fn add(&mut self, text: &[u8], hash: Hash, digits_at: usize) -> std::result::Result<(), &'static str> {
        let end = digits_at + hash.digits();
        if self.digits(text, hash).is_some_and(|earlier| !earlier.eq_ignore_ascii_case(&text[digits_at..end])) {
            return Err("contradicts an earlier checksum for the same file");
        }
        self.digits_end[hash as usize] = NonZeroU32::new(end as u32);
        Ok(())
    }

    pub(super) fn with_checksums_of(&self, other: &Self) -> Self {
        Self { path: self.path.clone(), digits_end: other.digits_end }
    }

    pub(super) fn has_checksum(&self) -> bool {
        self.digits_end.iter().any(Option::is_some)
    }

    pub(super) fn path<'a>(&self, text: &'a [u8]) -> &'a [u8] {
        &text[self.path.start as usize..self.path.end as usize]
    }

    fn digits<'a>(&self, text: &'a [u8], hash: Hash) -> Option<&'a [u8]> {
        let end = self.digits_end[hash as usize]?.get() as usize;
        Some(&text[end - hash.digits()..end])
    }
}

/// An unverified entry of a [`ChecksumList`](super::ChecksumList): a path with its SHA-256 checksum, its
/// SHA-512 checksum, or both. To check a download, use [`VerifiedEntry`](crate::files::VerifiedEntry)
/// instead.
#[derive(Clone)]
pub(crate) struct ChecksumEntry {
    text: Arc<Vec<u8>>,
    places: Places,
}

impl ChecksumEntry {
    pub(super) fn new(text: Arc<Vec<u8>>, places: Places) -> Self {
        Self { text, places }
    }

    /// The path as listed, with escapes decoded.
    pub(crate) fn path(&self) -> &[u8] {
        self.places.path(&self.text)
    }

    /// The names of the hash functions of its checksums. If a line does not name its hash function, the
    /// length of the checksum decides.
    pub(crate) fn hashes(&self) -> impl Iterator<Item = &'static str> {
        Hash::ALL.into_iter().filter(|&hash| self.digits(hash).is_some()).map(Hash::name)
    }

    /// Reads `content` to its end, and compares it with every checksum. Fails if one differs, or if the
    /// entry has neither SHA-256 nor SHA-512.
    pub(crate) fn check(&self, content: impl Read) -> Result<()> {
        if !self.places.has_checksum() {
            let cause = "the list has no SHA-256 or SHA-512 checksum for this file, and other hashes are not accepted";
            return Err(Error::malformed(cause));
        }
        let mut sha256 = self.digits(Hash::Sha256).map(|digits| (Sha256::new(), digits));
        let mut sha512 = self.digits(Hash::Sha512).map(|digits| (Sha512::new(), digits));
        for_each_piece(content, |piece| {
            sha256.iter_mut().for_each(|(hash, _)| hash.update(piece));
            sha512.iter_mut().for_each(|(hash, _)| hash.update(piece));
            Ok(())
        })?;
        if sha256.is_none_or(fits) && sha512.is_none_or(fits) { Ok(()) } else { Err(mismatch::of_content()) }
    }

    fn digits(&self, hash: Hash) -> Option<&[u8]> {
        self.places.digits(&self.text, hash)
    }
}

fn fits((hash, digits): (impl Digest, &[u8])) -> bool {
    hex::encode(hash.finalize()).as_bytes().eq_ignore_ascii_case(digits)
}

impl fmt::Debug for ChecksumEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ChecksumEntry").field("path", &String::from_utf8_lossy(self.path())).finish_non_exhaustive()
    }
}
