//! Listing a folder in a manifest, and comparing it with one.

mod advice;
mod compare;
mod hash;
mod opener;
mod options;
#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) mod patterns;
mod scan;
pub(crate) mod screening;
mod walk;

pub(super) use advice::is_renamed_by_github;
pub use options::Folder;
pub(super) use options::{Purpose, Remarks};
use scan::scan;
use walk::{Found, State};

use super::disk::Place;
use super::lists::manifest::{Entry, Manifest};
use crate::encoding::text::Shown;
use crate::error::{Difference, InFile};
use crate::{Error, Result};

impl Folder<'_> {
    /// Fails if the folder is empty, has anything other than readable files, symlinks and folders, or has
    /// something that must not be released.
    pub(super) fn list(&self) -> Result<(Manifest, Remarks)> {
        let (all, mut remarks) = scan(self, None)?;
        if all.is_empty() {
            return Err(Error::malformed(match remarks.excluded.count {
                0 => "the folder contains no files or symlinks, so there is nothing to sign",
                _ => "everything in the folder is excluded, so there is nothing to sign",
            }));
        }
        let entry = |Found { path, state }| match state {
            State::Known(content) => Ok(Entry { path: path.into_encoded_bytes().into(), content }),
            State::Failed(cause) => Err(cause.in_file(self.root.join(path))),
            _ => unreachable!("the walk refuses what cannot be listed, and no file is left pending"),
        };
        let manifest = Manifest { entries: all.into_iter().map(entry).collect::<Result<_>>()? };
        self.review(&manifest, &mut remarks)?;
        Ok((manifest, remarks))
    }

    /// Fails unless it is as the `manifest` from `place` says.
    pub(super) fn check(&self, manifest: &Manifest, place: &Place) -> Result<Remarks> {
        let (differences, mut remarks) = self.compare(manifest).in_file(&self.root)?;
        if !differences.is_empty() {
            return Err(Error::of_differences(differences, Shown(place.path())).in_file(&self.root));
        }
        self.review(manifest, &mut remarks).in_file(&self.root)?;
        Ok(remarks)
    }

    pub(super) fn compare(&self, manifest: &Manifest) -> Result<(Vec<Difference>, Remarks)> {
        let (all, mut remarks) = scan(self, Some(manifest))?;
        Ok((compare::differences(self, all, manifest, &mut remarks.missing)?, remarks))
    }

    /// For a manifest that is to be signed: adds advice, and fails if something must not be released.
    pub(super) fn review(&self, manifest: &Manifest, remarks: &mut Remarks) -> Result<()> {
        if let Purpose::Signing(screening) = &self.purpose {
            for entry in &manifest.entries {
                remarks.findings.add(screening.of_entry(entry, manifest), self.shown(&entry.path));
            }
        }
        if self.is_being_signed() {
            advice::on_entries(self, manifest, &mut remarks.warnings);
        }
        remarks.findings.check_is_empty()
    }
}
