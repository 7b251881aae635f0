//! Manifests and checksum lists whose signatures have verified, and their entries.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicUsize;

use super::entry::{Origin, VerifiedEntry};
use super::verdict::{Subject, Verdict};
use crate::encoding::text::Shown;
use crate::error::InFile;
use crate::files::disk::{Place, paths};
use crate::files::lists::{ChecksumList, HiddenCharacter, ListKind, ListedFile, Listing, Manifest, hints, mismatch};
use crate::files::trust::Verified;
use crate::files::warning::{Concern, Occurrences, Warnings};
use crate::{Error, Result};

/// A manifest or checksum list whose signatures have been verified. Look up an [entry](Self::entry), and
/// check a download against it.
#[derive(Debug)]
pub struct VerifiedList {
    listing: Listing,
    origin: Origin,
    signatures: Vec<Verified>,
    warnings: Warnings,
}

pub(crate) fn warning_of(hidden: Option<HiddenCharacter>, list: &Path) -> Warnings {
    let mut warnings = Warnings::default();
    if let Some(hidden) = hidden {
        warnings.add(Concern::HiddenCharacter, format_args!("{}: {hidden}", Shown(list)));
    }
    warnings
}

impl VerifiedList {
    /// For the `text` from `place`, which has these valid `signatures` in the file `signature`.
    pub(super) fn parse(
        kind: ListKind,
        text: Cow<[u8]>,
        place: &Place,
        signature: Place,
        signatures: Vec<Verified>,
    ) -> Result<Self> {
        let warnings = warning_of(HiddenCharacter::first_in_text(&text).in_file(place.path())?, place.path());
        let listing = match kind {
            ListKind::Manifest => Manifest::parse(text).map(Listing::from),
            ListKind::Checksums => ChecksumList::try_from(text.into_owned()).map(Listing::from),
        };
        let origin =
            Origin { kind, list: place.clone(), signature, base: PathBuf::new(), searches: AtomicUsize::new(0) };
        Ok(Self { listing: listing.in_file(place.path())?, origin, signatures, warnings })
    }

    /// The valid signatures, one for each signer.
    pub fn signatures(&self) -> &[Verified] {
        &self.signatures
    }

    /// Advice about the list itself.
    pub fn warnings(&self) -> &Warnings {
        &self.warnings
    }

    /// Returns each entry, in the list's order.
    pub fn entries(&self) -> impl Iterator<Item = VerifiedEntry<'_>> + Clone {
        self.listing.entries().map(|listed| self.verified(listed))
    }

    /// Finds the entry with exactly this path, ignoring `./`.
    pub fn entry(&self, path: impl AsRef<Path>) -> Result<VerifiedEntry<'_>> {
        let path = path.as_ref();
        let listed = self.listing.entry(&paths::to_bytes(path));
        listed.map(|listed| self.verified(listed)).map_err(|error| self.explained(error, path))
    }

    /// Finds the entry for a downloaded file, whose folders may differ from those in the list. If you know
    /// the entry's path, prefer [`entry`](Self::entry).
    ///
    /// The entry `linux/app` is found for `linux/app` and `downloads/linux/app`; if several entries fit in this
    /// way, the longest wins. It is also found for `app`, unless another entry ends in that too. It is not found
    /// for `downloads/app`.
    pub fn entry_for(&self, file: impl AsRef<Path>) -> Result<VerifiedEntry<'_>> {
        self.entry_for_place(&Place::from(file))
    }

    pub(crate) fn entry_for_place(&self, file: &Place) -> Result<VerifiedEntry<'_>> {
        let given = paths::to_bytes(file.path());
        match self.listing.entry_for(&given) {
            Ok(listed) if is_another_files(listed, &given, file) => Err(mismatch::unlisted().in_file(file.path())),
            Ok(listed) => Ok(self.verified(listed)),
            Err(error) => Err(self.explained(error, file.path())),
        }
    }

    /// Returns up to 100 entries with the same file name as `path`, ignoring folders, letter case and
    /// Unicode form. Use them as suggestions when `path` is not listed.
    pub(crate) fn entries_named_like(&self, path: impl AsRef<Path>) -> Vec<VerifiedEntry<'_>> {
        let name = path.as_ref().file_name().unwrap_or_default().as_encoded_bytes();
        self.listing.named_like(name).map(|(listed, _)| self.verified(listed)).collect()
    }

    fn explained(&self, error: Error, path: &Path) -> Error {
        let (given, name) = (paths::to_bytes(path), path.file_name().unwrap_or_default().as_encoded_bytes());
        let similar_name = |(listed, last): (ListedFile, _)| {
            let ending = &given[given.len().saturating_sub(listed.path().len())..];
            [(listed.path(), &given[..]), (listed.path(), ending), (last, name)]
                .into_iter()
                .find_map(|(listed, given)| hints::in_names(listed, given))
        };
        error.in_file(path).explained(|_| self.listing.named_like(name).find_map(similar_name))
    }

    fn verified<'a>(&'a self, listed: ListedFile<'a>) -> VerifiedEntry<'a> {
        VerifiedEntry { origin: &self.origin, listed }
    }

    pub(crate) fn place(&self) -> &Place {
        &self.origin.list
    }

    /// The entries whose files exist, and a count of the others.
    pub(crate) fn present_entries(&self) -> (Vec<VerifiedEntry<'_>>, Occurrences) {
        let (mut present, mut missing) = (Vec::new(), Occurrences::default());
        for entry in self.entries() {
            if entry.is_missing() { missing.add(Shown(entry.place().path())) } else { present.push(entry) }
        }
        (present, missing)
    }

    /// Makes its entries relative to its own folder, instead of the working directory.
    pub(super) fn beside_its_files(mut self) -> Self {
        self.origin.base = self.place().path().parent().unwrap_or(Path::new("")).into();
        self
    }

    pub(super) fn manifest(&self) -> Option<&Manifest> {
        self.listing.manifest()
    }

    pub(super) fn verdict(&self, subject: Subject) -> Verdict {
        Verdict::of(subject, self.signatures.clone(), self.warnings.clone())
    }
}

/// Whether it was found by reading `\` as `/`, though a file really has that name.
fn is_another_files(listed: ListedFile, given: &[u8], file: &Place) -> bool {
    let literal = || paths::from_bytes(listed.path());
    listed.path().contains(&b'\\')
        && !given.contains(&b'\\')
        && literal().exists()
        && !file.is_same_file(&literal().into())
}
