//! Writing a manifest without a key, for another machine to sign.

use std::path::Path;

use super::conflicts;
use super::manifest::{ManifestFile, OldManifest, is_filled};
use crate::Result;
use crate::error::InFile;
use crate::files::disk::{Companion, Place, Writer};
use crate::files::folder::{Folder, advice_on};
use crate::files::lists::Manifest;
use crate::files::warning::{Concern, Warnings};

impl Writer {
    /// Writes an unsigned manifest of `folder`, and returns the warnings that signing it would give. Only
    /// an earlier manifest is overwritten.
    pub fn write_manifest_of(&self, folder: &Folder) -> Result<Warnings> {
        folder.check_exists()?;
        let (root, place) = (folder.root(), folder.manifest_place()?);
        let signature = Companion::Signature.of(place.path()).filter(|_| !place.is_standard_stream());
        let own: Vec<_> = [&place].into_iter().chain(&signature).collect();
        let (manifest, remarks) = folder.clone().for_signing().without_own(&own)?.list().in_file(root)?;
        if place.is_standard_output() {
            conflicts::check_standard_output_is_not_listed(folder, &manifest)?;
        } else {
            conflicts::check_output_is_not_listed(folder, &manifest, &place)?;
        }
        let mut warnings = self.store(manifest, &place, Some(root))?;
        warnings.merge(remarks.warnings);
        Ok(warnings)
    }

    /// Writes a manifest that is in memory, such as a [merged](crate::files::Merger) one. Only an earlier
    /// manifest is overwritten.
    pub fn write_manifest(&self, manifest: Manifest, place: impl Into<Place>) -> Result<Warnings> {
        let (place, advice) = (place.into(), advice_on(&manifest));
        let mut warnings = self.store(manifest, &place, None)?;
        warnings.merge(advice);
        Ok(warnings)
    }

    fn store(&self, manifest: Manifest, place: &Place, folder: Option<&Path>) -> Result<Warnings> {
        let text = manifest.into_text().in_file(folder.unwrap_or(place.path()))?;
        let file = ManifestFile::at(place, folder, false);
        let signature = Companion::Signature.of(place.path()).filter(|_| !place.is_stream());
        self.commit(|transaction| {
            let earlier = file.add(transaction, text.as_bytes())?;
            if let Some(signature) = signature.as_ref().filter(|signature| is_filled(signature.path())) {
                match earlier {
                    OldManifest::Same => {}
                    OldManifest::Different => {
                        transaction.warnings.add(Concern::OutdatedSignature, signature.path().display())
                    }
                    OldManifest::Absent => {
                        transaction.warnings.add(Concern::EarlierSignature, signature.path().display())
                    }
                }
            }
            Ok(())
        })
    }
}
