//! Signing a folder: its manifest and that one's signature, written together.

use super::conflicts;
use super::destination::Destination;
use super::earlier::has_other_signer;
use super::manifest::{ManifestFile, OldManifest, is_filled, read_for_signing};
use super::options::{PathSigner, Signed};
use crate::error::{Cause, InFile};
use crate::files::disk::{Companion, Place};
use crate::files::folder::{Folder, Purpose};
use crate::files::format::Claims;
use crate::files::hashing::FileDigest;
use crate::files::lists::manifest::summary::ManifestSummary;
use crate::files::warning::Warnings;
use crate::{Error, Result};

/// What there is to sign.
struct Listed {
    text: Vec<u8>,
    /// Whether it is an earlier manifest, which stays as it is.
    is_kept: bool,
    entries: usize,
    bytes: u64,
    warnings: Warnings,
}

impl PathSigner<'_> {
    /// Writes a folder's manifest and the manifest's signature. After an error, both files are as they were.
    ///
    /// If another key has signed the manifest, the folder must match it. Otherwise the error has the
    /// [differences](Error::differences).
    pub fn folder(&self, folder: &Folder) -> Result<Signed> {
        self.signer.check_has_not_failed().in_file(folder.root())?;
        folder.check_exists()?;
        let (root, place) = (folder.root(), folder.manifest_place()?);
        let claims = self.claims_for_manifest(&place)?;
        let destination = Destination::of(&place, self.signature.as_ref(), Companion::Signature, claims.name())?;
        let Listed { text, is_kept, entries, bytes, mut warnings } = self.list(folder, &destination, &claims)?;

        // No lock is held yet, so a key may take its time.
        let digest = FileDigest::of_bytes(&text);
        let ours = self.sign_digest(&destination, &digest, &claims).in_file(root)?;
        let manifest = ManifestFile::at(&place, Some(root), destination.replaces_link);
        let mut on_signatures = Warnings::default();
        self.writer.commit(|transaction| {
            on_signatures = Warnings::default();
            transaction.write_streams_first();
            let old = if is_kept { manifest.keep(transaction, &text)? } else { manifest.add(transaction, &text)? };
            let is_bound = self.store(transaction, &destination, &ours, &mut on_signatures)?
                || self.have_others_signed(destination.usual_elsewhere()?.as_ref())?;
            match old {
                OldManifest::Absent if is_bound => Err(no_manifest(&place)),
                OldManifest::Different if is_bound || is_kept || self.earlier.appends() => {
                    let problem = "another signer has just written this manifest with different content";
                    Err(Error::new(Cause::OthersSignedOlderContent, problem).in_file(place.path()))
                }
                _ => Ok(()),
            }
        })?;

        warnings.merge(on_signatures);
        self.advise_on_name(&place, &claims, &mut warnings);
        Ok(Signed {
            signature: destination.path().into(),
            manifest: Some(place.path().into()),
            is_manifest_kept: is_kept,
            entries,
            bytes,
            warnings,
            summary: self.summarizes.then(|| ManifestSummary::new(&text, entries, bytes)),
        })
    }

    /// Whether signing `folder` would add to another key's signature.
    pub(crate) fn would_cosign(&self, folder: &Folder) -> Result<bool> {
        let place = folder.manifest_place()?;
        let claims = self.claims_for_manifest(&place)?;
        self.is_cosigning(&Destination::of(&place, self.signature.as_ref(), Companion::Signature, claims.name())?)
    }

    fn claims_for_manifest(&self, manifest: &Place) -> Result<Claims> {
        self.claims_for(manifest.path().file_name().map(|name| name.as_encoded_bytes())).in_file(manifest.path())
    }

    /// Signatures in the usual place need the manifest too, wherever ours goes.
    fn is_cosigning(&self, at: &Destination) -> Result<bool> {
        Ok(self.have_others_signed(Some(at))? || self.have_others_signed(at.usual_elsewhere()?.as_ref())?)
    }

    fn have_others_signed(&self, at: Option<&Destination>) -> Result<bool> {
        let Some(at) = at.filter(|_| !self.earlier.replaces()) else { return Ok(false) };
        Ok(at.peek_signatures()?.is_some_and(|signatures| has_other_signer(&signatures, self.signer)))
    }

    fn list(&self, folder: &Folder, destination: &Destination, claims: &Claims) -> Result<Listed> {
        let (place, is_cosigning) = (destination.signed(), self.is_cosigning(destination)?);
        let purpose = if is_cosigning { Purpose::Cosigning } else { Purpose::Signing(self.screening()) };
        let mut folder = folder.read_for(purpose, place, Some(destination.place()))?;
        if let Some(progress) = self.progress {
            folder = folder.with_progress(progress);
        }
        if !is_cosigning {
            conflicts::check_no_old_signature_stays_inside(&folder, destination)?;
        }

        let has_manifest = is_filled(place.path());
        if is_cosigning && !has_manifest {
            return Err(no_manifest(place));
        }
        // A second signer signs only what the first one did.
        let is_kept = is_cosigning || self.required.is_some() || (self.earlier.appends() && has_manifest);
        let (manifest, remarks, kept_text) = if is_kept {
            let (manifest, text) = place
                .open()
                .and_then(|input| {
                    let size = input.length();
                    read_for_signing(input, size)
                })
                .in_file(place.path())?;
            // Before the folder is read, which may take long.
            self.check_required(destination, &FileDigest::of_bytes(&text), claims)?;
            let remarks = folder.check(&manifest, place)?;
            (manifest, remarks, Some(text))
        } else {
            let (manifest, remarks) = folder.list().in_file(folder.root())?;
            (manifest, remarks, None)
        };

        if self.prints(Some(destination.place())) {
            conflicts::check_standard_output_is_not_listed(&folder, &manifest)?;
        }
        for output in [place, destination.place()] {
            conflicts::check_output_is_not_listed(&folder, &manifest, output)?;
        }
        let (entries, bytes) = (manifest.paths().len(), manifest.size());
        let text = match kept_text {
            Some(text) => text,
            None => manifest.into_text().in_file(folder.root())?.into_bytes(),
        };
        Ok(Listed { text, is_kept, entries, bytes, warnings: remarks.warnings })
    }
}

fn no_manifest(place: &Place) -> Error {
    let problem = "the manifest is missing, so the folder cannot be compared with what was signed before";
    Error::new(Cause::NoManifestToCompare, problem).in_file(place.path())
}
