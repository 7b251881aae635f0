//! Signing files and folders on disk.

mod conflicts;
mod destination;
mod external;
mod file;
mod folder;
mod manifest;
pub(crate) mod required;
mod signer;
mod unsigned;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use destination::Destination;
use required::Required;
pub use signer::FileSigner;

use super::disk::{Place, Transaction, Writer};
use super::folder::{Folder, is_renamed_by_github};
use super::format::{Claims, SignatureFile};
use super::hashing::{FileDigest, Progress};
use super::lists::manifest::summary::ManifestSummary;
use super::trust::TrustedKeys;
use super::warning::{Concern, Warnings};
use crate::Result;

impl FileSigner {
    /// Signs a file or folder, as `qtesla sign` does. It writes `FILE.qsig` for a file, and
    /// `FOLDER.manifest` with its signature for a folder. If `claims` have no name, the name of the file or
    /// manifest is signed.
    ///
    /// The result includes any warnings. [`PathSigner`] has more options.
    ///
    /// ```no_run
    /// use qtesla::files::{Claims, FileSigner};
    ///
    /// let key = qtesla::SigningKey::from_armor(std::fs::read("release.key")?, None)?;
    /// let claims = Claims::at(1_700_000_000)?.with_comment("version 1.0")?;
    /// let signed = FileSigner::new(&key, qtesla::Randomness::Fresh).sign_path("dist", &claims)?;
    /// signed.warnings.iter().for_each(|warning| eprintln!("{warning}"));
    /// # Ok::<(), qtesla::Error>(())
    /// ```
    pub fn sign_path(&self, path: impl AsRef<Path>, claims: &Claims) -> Result<Signed> {
        let (path, signer) = (path.as_ref(), PathSigner::new(self, claims.clone()));
        if path.is_dir() { signer.folder(&Folder::new(path)) } else { signer.file(path) }
    }
}

/// The result of signing a file or folder.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signed {
    /// The path of the signature.
    pub signature: PathBuf,
    /// The path of the manifest, if a folder was signed.
    pub manifest: Option<PathBuf>,
    /// Whether an earlier signer's manifest was signed as it was, instead of being rewritten.
    pub is_manifest_kept: bool,
    /// The number of files and symlinks in the folder. For a file it is 1.
    pub entries: usize,
    /// The total size of the signed files.
    pub bytes: u64,
    /// Things that are probably not what the user intended.
    pub warnings: Warnings,
    /// Of a manifest, if it was asked for.
    pub(crate) summary: Option<ManifestSummary>,
}

/// Signs files and folders, with more options than [`FileSigner::sign_path`].
///
/// It overwrites only an earlier signature or manifest of the same file or folder. Threads can share it.
#[derive(Clone, Debug)]
pub struct PathSigner<'a> {
    signer: &'a FileSigner,
    claims: Claims,
    gives_own_name: bool,
    signature: Option<Place>,
    /// To append, the keys whose stale blocks are to go.
    others: Option<&'a TrustedKeys>,
    writer: &'a Writer,
    progress: Option<&'a Progress>,
    /// Whether the caller will write to standard output.
    pub(crate) prints_results: bool,
    /// The folders that the caller will sign afterwards.
    pub(crate) signed_next: &'a [&'a Path],
    pub(crate) required: Option<&'a Required>,
    pub(crate) summarizes: bool,
}

impl<'a> PathSigner<'a> {
    /// Creates a signer. If `claims` have no name, each file or manifest is signed under its own name.
    pub fn new(signer: &'a FileSigner, claims: Claims) -> Self {
        static PLAIN: LazyLock<Writer> = LazyLock::new(Writer::default);
        let gives_own_name = claims.name().is_none();
        Self {
            signer,
            claims,
            gives_own_name,
            signature: None,
            others: None,
            writer: &PLAIN,
            progress: None,
            prints_results: false,
            signed_next: &[],
            required: None,
            summarizes: false,
        }
    }

    /// Does not add the file's name to the claims. A signature without a name is valid for a file with any
    /// name.
    #[must_use]
    pub fn without_own_name(self) -> Self {
        Self { gives_own_name: false, ..self }
    }

    /// Writes the signature to `place`, instead of next to the file or manifest.
    #[must_use]
    pub fn with_signature(self, place: impl Into<Place>) -> Self {
        Self { signature: Some(place.into()), ..self }
    }

    /// Adds the signature to the existing ones, instead of overwriting them. Signatures by the keys in
    /// `others` are removed if they no longer verify. If a folder already has a manifest, it must match it.
    #[must_use]
    pub fn appending(self, others: &'a TrustedKeys) -> Self {
        Self { others: Some(others), ..self }
    }

    /// Writes with `writer`, for example to protect more input files from being overwritten.
    #[must_use]
    pub fn with_writer(self, writer: &'a Writer) -> Self {
        Self { writer, ..self }
    }

    /// Updates `progress` while files are read.
    #[must_use]
    pub fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    fn claims_for(&self, own_name: Option<&[u8]>) -> Result<Claims> {
        match own_name.filter(|_| self.gives_own_name) {
            Some(name) => self.claims.clone().with_name(name),
            None => Ok(self.claims.clone()),
        }
    }

    /// Signs `digest`, if the signatures that are required first are there. Returns the claims too.
    fn sign_digest(
        &self,
        destination: &Destination,
        digest: &FileDigest,
        claims: &Claims,
    ) -> Result<(SignatureFile, Claims)> {
        let claims = self.check_required(destination, digest, claims)?;
        Ok((self.signer.sign(digest, &claims)?, claims))
    }

    fn check_required(&self, destination: &Destination, digest: &FileDigest, claims: &Claims) -> Result<Claims> {
        self.required
            .map_or(Ok(claims.clone()), |required| required.claims_for(self.signer, destination, digest, claims))
    }

    /// Adds `ours` to a transaction, and checks the required signatures again now that the lock is held.
    fn store<'t>(
        &self,
        transaction: &mut Transaction<'t>,
        destination: &'t Destination,
        (ours, claims): &(SignatureFile, Claims),
        digest: &FileDigest,
    ) -> Result<()> {
        destination.add(transaction, ours, digest, self.others)?;
        self.required.map_or(Ok(()), |required| required.check_again(self.signer, destination, digest, claims))
    }

    /// Whether anything will go to standard output, if the signature goes to `signature`.
    fn prints(&self, signature: Option<&Place>) -> bool {
        self.prints_results || signature.is_some_and(Place::is_standard_output)
    }
}

fn advise_on_name(signed: &Place, claims: &Claims, warnings: &mut Warnings) {
    match claims.name() {
        None => warnings.add(Concern::Nameless, signed.path().display()),
        Some(name) if is_renamed_by_github(name) => {
            warnings.add(Concern::RenamedByGitHub, format_args!("\"{}\"", String::from_utf8_lossy(name)));
        }
        Some(_) => {}
    }
}
