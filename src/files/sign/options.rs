//! The options for signing a path, and the steps that files and folders share.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::earlier::Earlier;
use super::required::Required;
use super::signer::FileSigner;
use crate::encoding::text::{Shown, date};
use crate::error::{Allowances, Cause, InFile};
use crate::files::disk::{Body, Place, Transaction, Writer};
use crate::files::folder::is_renamed_by_github;
use crate::files::folder::screening::Screening;
use crate::files::format::{Claims, SignatureFile};
use crate::files::hashing::{FileDigest, Progress};
use crate::files::lists::manifest::summary::ManifestSummary;
use crate::files::trust::TrustedKeys;
use crate::files::warning::{Concern, Warnings};
use crate::{Error, Result};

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
    /// Advice, such as about names that will not survive copying.
    pub warnings: Warnings,
    pub(super) summary: Option<ManifestSummary>,
}

impl Signed {
    /// Of a manifest, if that was [asked for](PathSigner::summarizing).
    pub(crate) fn summary(&self) -> Option<&ManifestSummary> {
        self.summary.as_ref()
    }
}

/// Signs files and folders, with more options than [`FileSigner::sign_path`]. Threads can share it.
///
/// Other keys' signatures stay, and your own earlier one is replaced. In these cases it fails, and writes nothing:
///
/// * Others have signed what seems to be another release: their comment differs, the folder differs from
///   their manifest, or your own signature shows that the file has changed. Only this error
///   [is a rejection](crate::Error::is_rejection). To sign a new release, use [`replacing`](Self::replacing).
/// * The content has a secret key, a symlink that leads outside the folder, or a Git LFS pointer, unless you
///   allow it.
/// * The output holds anything but an earlier signature or manifest of the same file or folder.
/// * The time is more than a day ahead of the clock.
#[derive(Clone, Debug)]
pub struct PathSigner<'a> {
    pub(super) signer: &'a FileSigner,
    claims: Claims,
    gives_own_name: bool,
    pub(super) signature: Option<Place>,
    pub(super) earlier: Earlier<'a>,
    allowed: Allowances,
    pub(super) required: Option<&'a Required>,
    pub(super) writer: &'a Writer,
    pub(super) progress: Option<&'a Progress>,
    /// Whether the caller will write to standard output.
    prints_results: bool,
    pub(super) summarizes: bool,
}

/// A new signature, with what it says.
pub(super) struct Ours<'a> {
    pub(super) file: SignatureFile,
    pub(super) claims: Claims,
    pub(super) digest: &'a FileDigest,
}

impl<'a> PathSigner<'a> {
    /// Creates a signer. If `claims` have no name, each file or manifest is signed under its own name.
    pub fn new(signer: &'a FileSigner, claims: Claims) -> Self {
        Self {
            signer,
            gives_own_name: claims.name().is_none(),
            claims,
            signature: None,
            earlier: Earlier::Guarded,
            allowed: Allowances::default(),
            required: None,
            writer: Writer::plain(),
            progress: None,
            prints_results: false,
            summarizes: false,
        }
    }

    /// Does not add the file's name to the claims. A signature without a name is valid for a file with any
    /// name.
    #[must_use]
    pub fn without_own_name(self) -> Self {
        Self { gives_own_name: false, ..self }
    }

    /// Writes the signature to `path`, instead of next to the file or manifest.
    #[must_use]
    pub fn with_signature(self, path: impl AsRef<Path>) -> Self {
        self.with_signature_at(Some(Place::from(path)))
    }

    /// Keeps other keys' signatures, even if they have another comment or no longer verify. It never changes a
    /// folder's manifest, so the folder must match it.
    #[must_use]
    pub fn appending(self) -> Self {
        Self { earlier: Earlier::Appended { stale: None }, ..self }
    }

    /// Like [`appending`](Self::appending), but removes the signatures by these keys that no longer verify.
    #[must_use]
    pub fn dropping_stale(self, keys: &'a TrustedKeys) -> Self {
        Self { earlier: Earlier::Appended { stale: Some(keys) }, ..self }
    }

    /// Starts over: discards all earlier signatures, and a folder's earlier manifest. It also overwrites a
    /// malformed signature file, but never a key or an input.
    #[must_use]
    pub fn replacing(self) -> Self {
        Self { earlier: Earlier::Replaced, ..self }
    }

    /// Signs secret keys too, such as those of tests. The key that is signing is still refused.
    #[must_use]
    pub fn allowing_secret_keys(mut self) -> Self {
        self.allowed.secret_keys = true;
        self
    }

    /// Signs symlinks that lead outside the folder. Only their target's path is signed, not its content.
    #[must_use]
    pub fn allowing_outside_links(mut self) -> Self {
        self.allowed.outside_links = true;
        self
    }

    /// Signs Git LFS pointers, although the files that they stand for will not verify.
    #[must_use]
    pub fn allowing_lfs_pointers(mut self) -> Self {
        self.allowed.lfs_pointers = true;
        self
    }

    pub(crate) fn allowing(self, allowed: Allowances) -> Self {
        Self { allowed, ..self }
    }

    pub(crate) fn with_signature_at(self, signature: Option<Place>) -> Self {
        Self { signature, ..self }
    }

    /// It signs only what has these signatures already.
    pub(crate) fn requiring(self, required: Option<&'a Required>) -> Self {
        Self { required, ..self }
    }

    pub(crate) fn with_writer(self, writer: &'a Writer) -> Self {
        Self { writer, ..self }
    }

    pub(crate) fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// If results go to standard output, that must not be among the signed files.
    pub(crate) fn printing_results(self, prints_results: bool) -> Self {
        Self { prints_results, ..self }
    }

    pub(crate) fn summarizing(self, summarizes: bool) -> Self {
        Self { summarizes, ..self }
    }

    pub(super) fn screening(&self) -> Screening<'a> {
        Screening { allowed: self.allowed, signer: Some(self.signer.key()) }
    }

    pub(super) fn claims_for(&self, own_name: Option<&[u8]>) -> Result<Claims> {
        match own_name.filter(|_| self.gives_own_name) {
            Some(name) => self.claims.clone().with_name(name),
            None => Ok(self.claims.clone()),
        }
    }

    /// Signs `digest`, if the signatures that are required first are there.
    pub(super) fn sign_digest<'d>(
        &self,
        at: &Destination,
        digest: &'d FileDigest,
        claims: &Claims,
    ) -> Result<Ours<'d>> {
        let claims = self.check_required(at, digest, claims)?;
        check_time(&claims)?;
        // A person may have to type a PIN for it, so it is not asked in vain.
        if self.signer.is_external() {
            let kept = at.signatures_in(&at.peek()?, self.earlier, self.signer, digest)?;
            self.earlier.check_may_join(kept.as_ref(), self.signer, &claims, digest, at.path())?;
        }
        Ok(Ours { file: self.signer.sign(digest, &claims)?, claims, digest })
    }

    /// Returns the claims to sign with.
    pub(super) fn check_required(&self, at: &Destination, digest: &FileDigest, claims: &Claims) -> Result<Claims> {
        self.required.map_or(Ok(claims.clone()), |required| required.claims_for(self.signer, at, digest, claims))
    }

    /// Adds `ours` to a transaction, judging the earlier signatures now that the lock is held. Returns
    /// whether the folder's manifest must stay as it is, because of a signature that is there.
    pub(super) fn store<'t>(
        &self,
        transaction: &mut Transaction<'t>,
        at: &'t Destination,
        ours: &Ours,
        warnings: &mut Warnings,
    ) -> Result<bool> {
        let mut slot = transaction.claim(at.output())?;
        let kept = at.signatures_in(&slot.read()?, self.earlier, self.signer, ours.digest)?;
        if let Some(required) = self.required {
            required.check_again(self.signer, at, ours.digest, &ours.claims)?;
        }
        self.earlier.check_may_join(kept.as_ref(), self.signer, &ours.claims, ours.digest, at.path())?;
        let binds_manifest = kept.as_ref().is_some_and(|kept| self.earlier.binds_manifest(kept, self.signer));

        let mut all = ours.file.clone();
        if let Some(kept) = kept {
            let kept = self.earlier.without_stale(kept, self.signer, ours.digest, &ours.claims, at.path(), warnings);
            all = kept.merged_with(all).in_file(at.path())?;
        }
        transaction.write(slot, Body::Bytes(all.to_armor().into_bytes().into()));
        Ok(binds_manifest)
    }

    /// Whether anything will go to standard output, if the signature goes to `signature`.
    pub(super) fn prints(&self, signature: Option<&Place>) -> bool {
        self.prints_results || signature.is_some_and(Place::is_standard_output)
    }

    pub(super) fn advise_on_name(&self, signed: &Place, claims: &Claims, warnings: &mut Warnings) {
        match claims.name() {
            None if self.gives_own_name => warnings.add(Concern::Nameless, Shown(signed.path())),
            Some(name) if is_renamed_by_github(name) => {
                warnings.add(Concern::RenamedByGitHub, format_args!("\"{}\"", Shown(name)));
            }
            _ => {}
        }
    }
}

/// A verifier that checks the time rejects one that is too far ahead, and later takes the release for new.
pub(crate) fn check_time(claims: &Claims) -> Result<()> {
    if claims.is_over_a_day_ahead() {
        let problem = format!("the time to sign, {}, is more than a day ahead of the clock", date(claims.time()));
        return Err(Error::new(Cause::Usage, problem).with_hint("correct the time, or this machine's clock"));
    }
    Ok(())
}
