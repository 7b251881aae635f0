//! Checking single files against a manifest or a checksum list.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::sync::OnceLock;

use super::components::Separators;
use super::manifest::Content;
use super::{ChecksumList, Manifest, hints};
use crate::encoding::text::{Shown, first_few};
use crate::error::Cause;
use crate::files::disk::Input;
use crate::files::hashing::{Digester, FileDigest, OnPiece, with_reader};
use crate::files::lists::mismatch;
use crate::{Error, Result};

const MOST_LINKS_IN_A_ROW: usize = 40;
/// More than a folder can have.
const MOST_LEVELS: usize = 256;
const MOST_CANDIDATES: usize = 100;

/// A [`Manifest`] or a [`ChecksumList`] in which you can look up files. Unlike
/// [`VerifiedList`](crate::files::VerifiedList), this has not been checked against a signature.
#[derive(Debug)]
pub(crate) struct Listing {
    list: List,
    /// For each entry, a hash of its last component, loosely spelled, and its position. They are
    /// sorted by that hash, and then by their components from the last to the first.
    by_ending: OnceLock<Vec<(u32, u32)>>,
    keys: RandomState,
}

#[derive(Debug)]
enum List {
    Manifest(Manifest),
    Checksums(ChecksumList),
}

impl From<Manifest> for Listing {
    fn from(manifest: Manifest) -> Self {
        Self::of(List::Manifest(manifest))
    }
}

impl From<ChecksumList> for Listing {
    fn from(list: ChecksumList) -> Self {
        Self::of(List::Checksums(list))
    }
}

impl Listing {
    fn of(list: List) -> Self {
        Self { list, by_ending: OnceLock::new(), keys: RandomState::new() }
    }

    /// Returns each entry, in the list's order.
    pub(crate) fn entries(&self) -> impl Iterator<Item = ListedFile<'_>> + Clone {
        let count = match &self.list {
            List::Manifest(manifest) => manifest.entries.len(),
            List::Checksums(list) => list.entries().len(),
        };
        (0..count).map(|position| self.at(position))
    }

    /// Finds the entry with exactly this path, ignoring `./`. Use `/` as the separator on every system.
    pub(crate) fn entry(&self, path: &[u8]) -> Result<ListedFile<'_>> {
        let position = match &self.list {
            List::Manifest(manifest) => {
                manifest.position_of(&Vec::from_iter(Separators::Slash.components(path)).join(&b'/'))
            }
            List::Checksums(list) => list.position_of(path),
        };
        position.map(|position| self.at(position)).ok_or_else(mismatch::unlisted)
    }

    /// Finds the entry for the file at `path`, by the rule of
    /// [`VerifiedList::entry_for`](crate::files::VerifiedList::entry_for).
    pub(crate) fn entry_for(&self, path: &[u8]) -> Result<ListedFile<'_>> {
        let mut starts =
            (0..path.len()).filter(|&start| start == 0 || (path[start - 1] == b'/' && path[start] != b'/'));
        // Each try takes a pass over the path, so only the whole path and its short endings get one.
        let mut tries =
            starts.next().into_iter().chain(Vec::from_iter(starts.rev().take(MOST_LEVELS)).into_iter().rev());
        if let Some(longest) = tries.find_map(|start| self.entry(&path[start..]).ok()) {
            return Ok(longest);
        }
        match &self.ending_with(path)[..] {
            [] => Err(mismatch::unlisted()),
            [only] => Ok(*only),
            several => {
                let paths = first_few(several.iter().map(|entry| Shown(entry.path())));
                Err(Error::new(Cause::AmbiguousEntry, format!("several entries match this file: {paths}")))
            }
        }
    }

    fn at(&self, position: usize) -> ListedFile<'_> {
        ListedFile { list: &self.list, position }
    }

    fn ending_with(&self, path: &[u8]) -> Vec<ListedFile<'_>> {
        let wanted: Vec<_> = Separators::Slash.components(path).rev().collect();
        let alike = self.with_hash_of(wanted.first().copied().unwrap_or_default());
        let order =
            |&(_, position): &(u32, u32)| self.backwards(position).take(wanted.len()).cmp(wanted.iter().copied());
        let from_first = &alike[alike.partition_point(|entry| order(entry).is_lt())..];
        let fitting = from_first.iter().take_while(|entry| order(entry).is_eq()).take(MOST_CANDIDATES);
        fitting.map(|&(_, position)| self.at(position as usize)).collect()
    }

    /// The entries whose last component is `name`, but for letter case, Unicode form and white
    /// space around it. Each comes with that component.
    pub(crate) fn named_like(&self, name: &[u8]) -> impl Iterator<Item = (ListedFile<'_>, &[u8])> {
        let alike = self.with_hash_of(name).iter().take(MOST_CANDIDATES);
        let named =
            alike.filter_map(|&(_, position)| Some((self.at(position as usize), self.backwards(position).next()?)));
        named.filter(move |(_, last)| hints::folded(last.trim_ascii()) == hints::folded(name.trim_ascii()))
    }

    fn with_hash_of(&self, name: &[u8]) -> &[(u32, u32)] {
        let hash_of = |name: &[u8]| self.keys.hash_one(hints::folded(name.trim_ascii())) as u32;
        let by_ending = self.by_ending.get_or_init(|| {
            let with_hash = |position| (hash_of(self.backwards(position).next().unwrap_or_default()), position);
            let mut sorted: Vec<_> = (0..self.entries().count() as u32).map(with_hash).collect();
            sorted.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.backwards(a.1).cmp(self.backwards(b.1))));
            sorted
        });
        let wanted = hash_of(name);
        let from_first = &by_ending[by_ending.partition_point(|&(hash, _)| hash < wanted)..];
        &from_first[..from_first.partition_point(|&(hash, _)| hash == wanted)]
    }

    fn backwards(&self, position: u32) -> impl Iterator<Item = &[u8]> {
        let separators = if self.manifest().is_some() { Separators::Slash } else { Separators::SlashAndBackslash };
        separators.components(self.at(position as usize).path()).rev()
    }

    pub(crate) fn manifest(&self) -> Option<&Manifest> {
        if let List::Manifest(manifest) = &self.list { Some(manifest) } else { None }
    }
}

/// An unverified entry of a [`Listing`]. A symlink in a manifest stands for the listed file that it points
/// to. To check a download, use [`VerifiedEntry`](crate::files::VerifiedEntry) instead.
#[derive(Clone, Copy)]
pub(crate) struct ListedFile<'a> {
    list: &'a List,
    position: usize,
}

impl<'a> ListedFile<'a> {
    /// The path as listed.
    pub(crate) fn path(self) -> &'a [u8] {
        match self.list {
            List::Manifest(manifest) => &manifest.entries[self.position].path,
            List::Checksums(list) => list.entries()[self.position].path(),
        }
    }

    /// The names of the hash functions that the entry is checked with.
    pub(crate) fn hashes(self) -> Vec<&'static str> {
        match self.list {
            List::Manifest(_) => vec!["KT256"],
            List::Checksums(list) => list.entries()[self.position].hashes().collect(),
        }
    }

    /// Fails if the list has a different size for the file, which saves reading it. Success does not verify
    /// the file.
    pub(crate) fn check_size(self, size: u64) -> Result<()> {
        let List::Manifest(manifest) = self.list else { return Ok(()) };
        let (listed, _) = file_behind(manifest, self.position)?;
        if size == listed { Ok(()) } else { Err(mismatch::of_size(Some(size), listed)) }
    }

    /// Reads `content` and compares it with the entry. If the list has a size, reading stops one byte past
    /// it.
    pub(crate) fn check(self, content: impl Read + Send) -> Result<()> {
        let manifest = match self.list {
            List::Manifest(manifest) => manifest,
            List::Checksums(list) => return list.entries()[self.position].check(content),
        };
        let listed = file_behind(manifest, self.position)?;
        let most = listed.0.saturating_add(1);
        let mut content = content.take(most);
        let digest = FileDigest::of_reader(&mut content, |_| ())?;
        compare(listed, most - content.limit(), digest)
    }

    /// The same for a reader that other threads cannot use.
    pub(crate) fn check_on_this_thread(self, content: impl Read) -> Result<()> {
        let manifest = match self.list {
            List::Manifest(manifest) => manifest,
            List::Checksums(list) => return list.entries()[self.position].check(content),
        };
        let (listed, mut digester) = (file_behind(manifest, self.position)?, Digester::new());
        let size = std::io::copy(&mut content.take(listed.0.saturating_add(1)), &mut digester)?;
        compare(listed, size, digester.finish())
    }

    pub(crate) fn check_digest(self, digest: &FileDigest) -> Result<()> {
        let List::Manifest(manifest) = self.list else {
            return Err(Error::malformed("a checksum list has no KT256 digests to compare with"));
        };
        if file_behind(manifest, self.position)?.1 == *digest { Ok(()) } else { Err(mismatch::of_content()) }
    }

    pub(crate) fn size(self) -> Option<u64> {
        let List::Manifest(manifest) = self.list else { return None };
        file_behind(manifest, self.position).ok().map(|(size, _)| size)
    }

    /// Like `check`, and threads can share the reading of a regular file.
    pub(crate) fn check_input(self, input: &mut Input, on_piece: OnPiece) -> Result<()> {
        let List::Manifest(manifest) = self.list else {
            return with_reader(input, on_piece, |content| self.check(content));
        };
        input.size().map_or(Ok(()), |size| self.check_size(size))?;
        let listed = file_behind(manifest, self.position)?;
        let digest = FileDigest::of_input(input, listed.0.saturating_add(1), on_piece)?;
        compare(listed, input.length(), digest)
    }
}

fn compare((listed, listed_digest): (u64, FileDigest), size: u64, digest: FileDigest) -> Result<()> {
    if size != listed {
        return Err(mismatch::of_size((size < listed).then_some(size), listed));
    }
    if digest == listed_digest { Ok(()) } else { Err(mismatch::of_content()) }
}

impl std::fmt::Debug for ListedFile<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("ListedFile").field(&String::from_utf8_lossy(self.path())).finish()
    }
}

/// The size and digest of an entry, or of the file that it leads to within the manifest.
fn file_behind(manifest: &Manifest, position: usize) -> Result<(u64, FileDigest)> {
    let mut entry = &manifest.entries[position];
    for _ in 0..MOST_LINKS_IN_A_ROW {
        let target = match &entry.content {
            Content::File { size, digest } => return Ok((*size, *digest)),
            Content::Link { target } => target,
        };
        let Some(next) = place_of_target(&entry.path, target).and_then(|path| manifest.position_of(&path)) else {
            break;
        };
        entry = &manifest.entries[next];
    }
    Err(Error::new(Cause::WrongEntry, "the manifest lists this as a symlink that does not point to a listed file"))
}

/// Only a leading `..` is resolved, since a later one could come back through another link.
fn place_of_target(link: &[u8], target: &[u8]) -> Option<Vec<u8>> {
    let mut place: Vec<_> = Separators::Slash.components(link).collect();
    let mut steps = Separators::Slash.components(target).peekable();
    place.pop();
    while steps.next_if(|&step| step == b"..").is_some() {
        place.pop()?;
    }
    place.extend(steps);
    Some(place.join(&b'/'))
}
