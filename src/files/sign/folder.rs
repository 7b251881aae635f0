//! Signing a folder: its manifest and that one's signature, written together.

use super::destination::Destination;
use super::manifest::{Earlier, ManifestFile, is_filled};
use super::{PathSigner, Signed, advise_on_name};
use crate::error::InFile;
use crate::files::disk::{Companion, Limit, Place};
use crate::files::folder::{Folder, Remarks};
use crate::files::hashing::FileDigest;
use crate::files::lists::Manifest;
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
    /// Lists a folder in its manifest, and signs that. A failure leaves the old pair of files or the
    /// new one. So does a signal, in a program that calls [`pause_writing`](crate::files::pause_writing).
    pub fn folder(&self, folder: &Folder) -> Result<Signed> {
        self.signer.check_has_not_failed().in_file(folder.root())?;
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
        let Listed { text, is_kept, entries, bytes, remarks } = self.list(&folder, &place)?;

        // No lock is held yet, so a key may take its time.
        let digest = FileDigest::of_bytes(&text);
        let ours = self.signer.sign(&digest, &claims).in_file(root)?;
        let manifest = ManifestFile::at(&place, Some(root), destination.replaces_link);
        let mut warnings = self.writer.commit(|transaction| {
            transaction.write_streams_first();
            let earlier =
                if is_kept { manifest.keep(transaction, &text)? } else { manifest.add(transaction, &text)? };
            if self.others.is_some() && earlier == Earlier::Other {
                let cause = "another signer has just written it, with other content";
                return Err(Error::WrongEntry(cause.into()).in_file(place.path()));
            }
            if self.others.is_some() && earlier == Earlier::Nothing && is_filled(destination.path()) {
                transaction.warnings.add(Concern::NothingToCompare, root.display());
            }
            destination.add(transaction, &ours, &digest, self.others)
        })?;

        warnings.merge(remarks.remove_leftovers());
        if is_filled(usual.path())
            && !destination.place().is_stream()
            && !usual.is_same_file(destination.place())
            && folder.contains(usual.path())
        {
            warnings.add(Concern::StraySignature, usual.path().display());
        }
        advise_on_name(&place, &claims, &mut warnings);
        Ok(Signed {
            signature: destination.path().into(),
            manifest: Some(place.path().into()),
            is_manifest_kept: is_kept,
            entries,
            bytes,
            warnings,
        })
    }

    fn list(&self, folder: &Folder, place: &Place) -> Result<Listed> {
        if self.others.is_none() || !is_filled(place.path()) {
            let (manifest, remarks) = folder.list().in_file(folder.root())?;
            let (entries, bytes) = (manifest.paths().len(), manifest.size());
            let text = manifest.into_text().in_file(folder.root())?.into_bytes();
            return Ok(Listed { text, is_kept: false, entries, bytes, remarks });
        }
        // A second signer signs only what the first one did.
        let text = place.open()?.read_public(Limit::MANIFEST).in_file(place.path())?;
        let manifest = Manifest::parse(&text).in_file(place.path())?;
        let remarks = folder.check(&manifest, place)?;
        Ok(Listed { text, is_kept: true, entries: manifest.paths().len(), bytes: manifest.size(), remarks })
    }
}
