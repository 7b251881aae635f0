//! Manifests and checksum lists whose signatures have verified.

use std::path::Path;
use std::sync::atomic::AtomicUsize;

use super::VerifiedEntry;
use crate::files::disk::{Place, paths};
use crate::files::folder::Folder;
use crate::files::lists::{ListedFile, Listing, Manifest, slips};
use crate::files::trust::Verified;
use crate::files::warning::Warnings;
use crate::{Error, Result};

/// Where a list came from, and who vouches for it.
#[derive(Debug)]
pub(super) struct Origin {
    pub(super) place: Place,
    pub(super) signature: Place,
    pub(super) signatures: Vec<Verified>,
    pub(super) warnings: Warnings,
}

/// A manifest that trusted keys have signed. Only [`PathVerifier::manifest`](super::PathVerifier::manifest) makes one.
#[derive(Debug)]
pub struct VerifiedManifest {
    pub(super) manifest: Manifest,
    pub(super) origin: Origin,
}

impl VerifiedManifest {
    /// What it lists.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The signatures that count.
    pub fn signatures(&self) -> &[Verified] {
        &self.origin.signatures
    }

    /// Fails with [`Error::Differs`] as the cause, unless `folder` is as listed.
    pub fn check_folder(&self, folder: &Folder) -> Result<Warnings> {
        let folder = folder.clone().without_own(&[&self.origin.place, &self.origin.signature])?;
        let mut warnings = self.origin.warnings.clone();
        warnings.merge(folder.check(&self.manifest, &self.origin.place)?.warnings);
        Ok(warnings)
    }
}

/// A manifest or checksum list that trusted keys have signed, in which to look up single files.
#[derive(Debug)]
pub struct VerifiedList {
    listing: Listing,
    pub(super) origin: Origin,
    /// How often a folder was searched for a missing file in another spelling.
    pub(super) searches: AtomicUsize,
}

impl From<VerifiedManifest> for VerifiedList {
    fn from(VerifiedManifest { manifest, origin }: VerifiedManifest) -> Self {
        Self::new(manifest.into(), origin)
    }
}

impl VerifiedList {
    pub(super) fn new(listing: Listing, origin: Origin) -> Self {
        Self { listing, origin, searches: 0.into() }
    }

    /// The signatures that count.
    pub fn signatures(&self) -> &[Verified] {
        &self.origin.signatures
    }

    /// What is suspicious about the list itself.
    pub fn warnings(&self) -> &Warnings {
        &self.origin.warnings
    }

    /// Each entry, in the list's order.
    pub fn entries(&self) -> impl Iterator<Item = VerifiedEntry<'_>> + Clone {
        self.listing.entries().map(|listed| self.verified(listed))
    }

    /// The entry with exactly this path, `./` aside.
    pub fn entry(&self, path: impl AsRef<Path>) -> Result<VerifiedEntry<'_>> {
        let path = path.as_ref();
        let listed = self.listing.entry(&paths::to_bytes(path));
        listed.map(|listed| self.verified(listed)).map_err(|error| self.explained(error, path))
    }

    /// The entry that `file` is, by whole components: the longest that its path ends with, or else
    /// the only one that ends with its path.
    pub fn entry_for(&self, file: impl Into<Place>) -> Result<VerifiedEntry<'_>> {
        let file = file.into();
        let given = paths::to_bytes(file.path());
        match self.listing.entry_for(&given) {
            Ok(listed) if is_another_files(listed, &given, &file) => Err(Error::Unlisted.in_file(file.path())),
            Ok(listed) => Ok(self.verified(listed)),
            Err(error) => Err(self.explained(error, file.path())),
        }
    }

    /// Up to a hundred entries that may be meant by a `path` that is not listed: those in any folder
    /// with its last component, whatever its letter case and Unicode form.
    pub fn entries_named_like(&self, path: impl AsRef<Path>) -> Vec<VerifiedEntry<'_>> {
        let name = path.as_ref().file_name().unwrap_or_default().as_encoded_bytes();
        self.listing.named_like(name).map(|(listed, _)| self.verified(listed)).collect()
    }

    fn explained(&self, error: Error, path: &Path) -> Error {
        let (given, name) = (paths::to_bytes(path), path.file_name().unwrap_or_default().as_encoded_bytes());
        let slip = |(listed, last): (ListedFile, _)| {
            let ending = &given[given.len().saturating_sub(listed.path().len())..];
            [(listed.path(), &given[..]), (listed.path(), ending), (last, name)]
                .into_iter()
                .find_map(|(listed, given)| slips::in_names(listed, given))
        };
        error.explained(path, |_| self.listing.named_like(name).find_map(slip))
    }

    fn verified<'a>(&'a self, listed: ListedFile<'a>) -> VerifiedEntry<'a> {
        VerifiedEntry { list: self, listed }
    }

    pub(super) fn is_manifest(&self) -> bool {
        self.listing.is_manifest()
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
