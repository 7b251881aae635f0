//! Signing a folder: its manifest and that one's signature, written together.

use super::destination::Destination;
use super::manifest::{ManifestFile, OldManifest, is_filled};
use super::{PathSigner, Signed, advise_on_name, conflicts};
use crate::error::{Cause, InFile};
use crate::files::disk::{Companion, Limit, Place};
use crate::files::folder::{Folder, Remarks};
use crate::files::format::Claims;
use crate::files::hashing::FileDigest;
use crate::files::lists::manifest::summary::ManifestSummary;
use crate::files::lists::{HiddenCharacter, Manifest};
use crate::files::warning::Concern;
use crate::{Error, Result};

/// What there is to sign.
struct Listed {
    text: Vec<u8>,
    /// Whether it is an earlier signer's manifest, which stays as it is.
    is_kept: bool,
    entries: usize,
    bytes: u64,
    remarks: Remarks,
}

impl PathSigner<'_> {
    /// Writes a folder's manifest and the manifest's signature.
    ///
    /// After a failure, both files are old or both are new. That also holds after a signal, if the program
    /// calls [`pause_writing`](crate::files::pause_writing) before it exits.
    pub fn folder(&self, folder: &Folder) -> Result<Signed> {
        self.signer.check_has_not_failed().in_file(folder.root())?;
        folder.check_exists()?;
        let (root, place) = (folder.root(), folder.manifest_place()?);
        let claims =
            self.claims_for(place.path().file_name().map(|name| name.as_encoded_bytes())).in_file(place.path())?;
        let destination = Destination::of(&place, self.signature.as_ref(), Companion::Signature, claims.name())?;
        // Standard output may be on its way to the usual place.
        let usual = Companion::Signature.place(None, place.path())?;
        let mut folder = folder.clone().for_signing().without_own(&[&place, destination.place(), &usual])?;
        if let Some(progress) = self.progress {
            folder = folder.with_progress(progress);
        }
        let Listed { text, is_kept, entries, bytes, remarks } = self.list(&folder, &place, &destination, &claims)?;

        // No lock is held yet, so a key may take its time.
        let digest = FileDigest::of_bytes(&text);
        let ours = self.sign_digest(&destination, &digest, &claims).in_file(root)?;
        let manifest = ManifestFile::at(&place, Some(root), destination.replaces_link);
        let mut warnings = self.writer.commit(|transaction| {
            transaction.write_streams_first();
            let earlier =
                if is_kept { manifest.keep(transaction, &text)? } else { manifest.add(transaction, &text)? };
            if self.others.is_some() && earlier == OldManifest::Different {
                let cause = "another signer has just written this manifest with different content";
                return Err(Error::new(Cause::WrongEntry, cause).in_file(place.path()));
            }
            if self.others.is_some() && earlier == OldManifest::Absent && is_filled(destination.path()) {
                transaction.warnings.add(Concern::NothingToCompare, root.display());
            }
            self.store(transaction, &destination, &ours, &digest)
        })?;

        warnings.merge(remarks.warnings);
        if is_filled(usual.path())
            && !destination.place().is_stream()
            && !usual.is_same_file(destination.place())
            && folder.contains(usual.path())
        {
            warnings.add(Concern::StraySignature, usual.path().display());
        }
        let written = if is_kept { destination.place() } else { &place };
        conflicts::warn_of_outer_manifests(root, written, self.signed_next, &mut warnings);
        advise_on_name(&place, &claims, &mut warnings);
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

    fn list(&self, folder: &Folder, place: &Place, destination: &Destination, claims: &Claims) -> Result<Listed> {
        let must_exist = self.required.is_some();
        // A second signer signs only what the first one did.
        let (manifest, remarks, kept_text) = if must_exist || (self.others.is_some() && is_filled(place.path())) {
            let (manifest, text) = read_for_signing(place).in_file(place.path())?;
            if must_exist {
                // Before the folder is read, which may take long.
                self.check_required(destination, &FileDigest::of_bytes(&text), claims)?;
            }
            let remarks = folder.check(&manifest, place)?;
            (manifest, remarks, Some(text))
        } else {
            let (manifest, remarks) = folder.list().in_file(folder.root())?;
            (manifest, remarks, None)
        };

        if self.prints(Some(destination.place())) {
            conflicts::check_standard_output_is_not_listed(folder, &manifest)?;
        }
        for output in [place, destination.place()] {
            conflicts::check_output_is_not_listed(folder, &manifest, output)?;
        }
        let (entries, bytes, is_kept) = (manifest.paths().len(), manifest.size(), kept_text.is_some());
        let text = match kept_text {
            Some(text) => text,
            None => manifest.into_text().in_file(folder.root())?.into_bytes(),
        };
        Ok(Listed { text, is_kept, entries, bytes, remarks })
    }
}

fn read_for_signing(place: &Place) -> Result<(Manifest, Vec<u8>)> {
    let text = place.open()?.read_public(Limit::MANIFEST)?;
    let manifest = Manifest::parse(&text)?;
    match HiddenCharacter::first_in_text(&text)? {
        Some(hidden) => Err(hidden.refusal()),
        None => Ok((manifest, text)),
    }
}
