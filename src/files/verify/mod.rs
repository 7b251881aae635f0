//! Verifying files, folders and lists.

mod entry;
mod list;
mod signatures;
mod verdict;
mod verifier;

use std::path::Path;

pub use entry::VerifiedEntry;
pub use list::VerifiedList;
pub(crate) use list::warning_of;
pub use verdict::Verdict;
pub(crate) use verdict::{Subject, only_a_list};
pub use verifier::PathVerifier;
pub(crate) use verifier::folder_beside;

use super::disk::{Companion, Limit, Place};
use super::folder::Folder;
use super::format::SignatureFile;
use super::lists::ListKind;
use super::trust::{Policy, TrustedKeys, Verified};
use crate::Result;
use crate::error::InFile;
use signatures::Signatures;

impl TrustedKeys {
    /// Verifies a file against `FILE.qsig`, or a folder against its signed `FOLDER.manifest`, as
    /// `qtesla verify` does. Returns one valid signature for each signer.
    ///
    /// For a manifest or checksum list, the files next to it are checked too: see [`PathVerifier::file`]. If listed
    /// files do not match, the error has the [differences](crate::Error::differences).
    ///
    /// A file can change after it was verified, so keep it where others cannot write to it.
    pub fn verify_path(&self, path: impl AsRef<Path>, policy: &Policy) -> Result<Vec<Verified>> {
        let (path, verifier) = (path.as_ref(), PathVerifier::new(self, *policy));
        let verdict = if path.is_dir() { verifier.folder(&Folder::new(path)) } else { verifier.file(path) };
        verdict.map(|verdict| verdict.signatures)
    }

    /// Verifies a manifest that is in memory, so that downloads can be checked against its entries.
    /// Nothing is read from disk. `signatures` is the content of its `.qsig` file, and `name` is the
    /// manifest's file name, which it must have been signed under.
    ///
    /// ```
    /// use qtesla::files::{Policy, TrustedKeys};
    ///
    /// fn check(trusted: &TrustedKeys, manifest: &[u8], qsig: &[u8], app: impl std::io::Read) -> qtesla::Result<()> {
    ///     let release = trusted.verify_manifest("dist.manifest", manifest, qsig, &Policy::default())?;
    ///     release.entry("linux/app")?.check(app)
    /// }
    /// ```
    pub fn verify_manifest(
        &self,
        name: &str,
        manifest: &[u8],
        signatures: &[u8],
        policy: &Policy,
    ) -> Result<VerifiedList> {
        let (place, signature) = (Place::from(name), Companion::Signature.place(None, name.as_ref())?);
        let parsed = SignatureFile::parse_for(signatures, |signer| self.needs_carried_key(signer));
        let signatures = Signatures::of_file(self, parsed.in_file(signature.path())?, signature);
        Limit::MANIFEST.check(manifest.len() as u64).in_file(place.path())?;
        let policy = policy.for_content(place.path().file_name().map(|name| name.as_encoded_bytes()));
        let verified = signatures.verify_text(manifest, &policy).in_file(place.path())?;
        VerifiedList::parse(ListKind::Manifest, manifest.into(), &place, signatures.into_place(), verified)
    }

    /// Verifies the signed `manifest`, and then checks one downloaded `file` against
    /// [the entry that its path ends with](VerifiedList::entry_for). For a file that was saved under another
    /// path, use [`PathVerifier::manifest`] and [`VerifiedList::entry`].
    pub fn verify_download(
        &self,
        file: impl AsRef<Path>,
        manifest: impl AsRef<Path>,
        policy: &Policy,
    ) -> Result<Vec<Verified>> {
        let verifier = PathVerifier::new(self, *policy);
        let list = verifier.manifest(manifest)?;
        verifier.entry(list.entry_for(&file)?, &file).map(|()| list.signatures().to_vec())
    }
}
