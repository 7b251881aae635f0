//! Writing a manifest without a key, for another machine to sign.

use std::path::Path;

use super::conflicts;
use super::destination::Destination;
use super::manifest::{ManifestFile, OldManifest, is_filled};
use crate::encoding::text::Shown;
use crate::error::{Allowances, Cause, InFile};
use crate::files::disk::{Companion, Output, Place, Writer};
use crate::files::folder::screening::Screening;
use crate::files::folder::{Folder, Purpose, Remarks};
use crate::files::lists::Manifest;
use crate::files::warning::Warnings;
use crate::{Error, Result};

/// It refuses what signing would, gives the same advice, and overwrites only an earlier manifest.
pub(crate) struct ManifestWriter<'a> {
    pub(crate) writer: &'a Writer,
    pub(crate) allowed: Allowances,
    /// Whether it may change a manifest that is signed. It then removes the signature.
    pub(crate) replaces: bool,
}

impl ManifestWriter<'_> {
    pub(crate) fn write_folder(&self, folder: &Folder) -> Result<Warnings> {
        folder.check_exists()?;
        let (root, place) = (folder.root(), folder.manifest_place()?);
        let (manifest, remarks) = folder.read_for(self.purpose(), &place, None)?.list().in_file(root)?;
        if place.is_standard_output() {
            conflicts::check_standard_output_is_not_listed(folder, &manifest)?;
        } else {
            conflicts::check_output_is_not_listed(folder, &manifest, &place)?;
        }
        self.store(manifest, &place, Some(root)).map(|()| remarks.warnings)
    }

    /// For a manifest whose folder is elsewhere. Merging can make one link lead outside through another.
    pub(crate) fn write_merged(&self, manifest: Manifest, place: &Place) -> Result<Warnings> {
        let mut remarks = Remarks::default();
        Folder::new("").read_for(self.purpose(), place, None)?.review(&manifest, &mut remarks)?;
        self.store(manifest, place, None).map(|()| remarks.warnings)
    }

    fn purpose(&self) -> Purpose<'static> {
        Purpose::Signing(Screening { allowed: self.allowed, signer: None })
    }

    fn store(&self, manifest: Manifest, place: &Place, folder: Option<&Path>) -> Result<()> {
        let text = manifest.into_text().in_file(folder.unwrap_or(place.path()))?;
        let file = ManifestFile::at(place, folder, false);
        let signature = Companion::Signature.of(place.path()).filter(|_| !place.is_stream());
        let output = signature.as_ref().map(|signature| Output::public(signature).following_link(false));
        self.writer.commit(|transaction| {
            let old = file.add(transaction, text.as_bytes())?;
            let Some((signature, output)) = signature.as_ref().zip(output.as_ref()) else { return Ok(()) };
            if old == OldManifest::Same || !is_filled(signature.path()) {
                return Ok(());
            }
            if !self.replaces {
                let signature = Shown(signature.path());
                let problem = match old {
                    OldManifest::Different => {
                        format!("the manifest would change, and {signature} would no longer match")
                    }
                    _ => format!("the manifest is missing, and {signature} may not match a new one"),
                };
                return Err(Error::new(Cause::SignedManifest, problem).in_file(place.path()));
            }
            let mut slot = transaction.claim(output)?;
            Destination::of(place, None, Companion::Signature, None)?.check_holds_nothing_precious(&slot.read()?)?;
            transaction.remove(slot);
            Ok(())
        })
    }
}
