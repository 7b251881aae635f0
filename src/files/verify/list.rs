//! Manifests and checksum lists whose signatures have verified.

use std::path::Path;
use std::sync::atomic::AtomicUsize;

use super::VerifiedEntry;
use crate::files::disk::{Place, paths};
use crate::files::folder::Folder;
use crate::files::lists::mismatch;
use crate::files::lists::{ListedFile, Listing, Manifest, hints};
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

/// A manifest whose signatures have been verified, as
/// [`PathVerifier::manifest`](super::PathVerifier::manifest) returns it. To look up single files, convert
/// it into a [`VerifiedList`].
#[derive(Debug)]
pub struct VerifiedManifest {
    pub(super) manifest: Manifest,
    pub(super) origin: Origin,
}

impl VerifiedManifest {
    /// The manifest's entries.
    pub fn manifest(&self) -> &Manifest {
        &self.manifest
    }

    /// The valid signatures, one for each signer.
    pub fn signatures(&self) -> &[Verified] {
        &self.origin.signatures
    }

    /// Compares `folder` with the manifest. If they differ, the error has the [differences](Error::differences).
    pub fn check_folder(&self, folder: &Folder) -> Result<Warnings> {
        let folder = folder.clone().without_own(&[&self.origin.place, &self.origin.signature])?;
        let mut warnings = self.origin.warnings.clone();
        warnings.merge(folder.check(&self.manifest, &self.origin.place)?.warnings);
        Ok(warnings)
    }
}

/// A manifest or checksum list whose signatures have been verified. Look up an [entry](Self::entry), and
/// check a download against it.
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

    /// The valid signatures, one for each signer.
    pub fn signatures(&self) -> &[Verified] {
        &self.origin.signatures
    }

    /// Warnings about the list itself.
    pub fn warnings(&self) -> &Warnings {
        &self.origin.warnings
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
    /// Paths are compared by whole components. The result is the longest entry that the file's path ends
    /// with. If there is none, it is the only entry that ends with the file's path.
    pub fn entry_for(&self, file: impl Into<Place>) -> Result<VerifiedEntry<'_>> {
        let file = file.into();
        let given = paths::to_bytes(file.path());
        match self.listing.entry_for(&given) {
            Ok(listed) if is_another_files(listed, &given, &file) => Err(mismatch::unlisted().in_file(file.path())),
            Ok(listed) => Ok(self.verified(listed)),
            Err(error) => Err(self.explained(error, file.path())),
        }
    }

    /// Returns up to 100 entries with the same file name as `path`, ignoring folders, letter case and
    /// Unicode form. Use them as suggestions when `path` is not listed.
    pub fn entries_named_like(&self, path: impl AsRef<Path>) -> Vec<VerifiedEntry<'_>> {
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
