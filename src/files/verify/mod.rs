//! Verifying files, folders and lists.

mod entry;
mod list;

use std::path::Path;

pub use entry::VerifiedEntry;
pub use list::{VerifiedList, VerifiedManifest};

use super::disk::{Companion, Input, Limit, Output, Place, Writer};
use super::folder::Folder;
use super::format::{SignatureFile, holds_key_or_signature};
use super::hashing::{FileDigest, OnPiece, Progress, with_reader};
use super::lists::{ChecksumList, HiddenCharacter, ListKind, Manifest, hints};
use super::trust::{Policy, TrustedKeys, Verified};
use super::warning::{Concern, Warnings};
use crate::error::{Cause, InFile};
use crate::{Algorithm, Code, Error, Fingerprint, Result, Signature};

const CHANGED: &str = "the content or the signature was changed";

impl TrustedKeys {
    /// Verifies a file against `FILE.qsig`, or a folder against its signed `FOLDER.manifest`, as
    /// `qtesla verify` does. Returns one valid signature for each signer.
    ///
    /// If a folder does not match, the error has the [differences](Error::differences).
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
        let (place, verifier) = (Place::from(name), PathVerifier::new(self, *policy));
        let signature = verifier.signature_place(&place)?;
        let signatures = SignatureFile::parse(signatures).in_file(signature.path())?;
        Limit::MANIFEST.check(manifest.len() as u64).in_file(place.path())?;
        let own_name = place.path().file_name().map(|name| name.as_encoded_bytes());
        let origin = verifier.verify_text(&place, own_name, manifest, &signatures)?;
        Ok(VerifiedManifest { manifest: Manifest::parse(manifest).in_file(place.path())?, origin }.into())
    }

    /// Verifies the signed `manifest`, and then checks one downloaded `file` against
    /// [its entry](VerifiedList::entry_for).
    ///
    /// This call drops any warnings. To get them, use [`PathVerifier::manifest`] and
    /// [`VerifiedList::warnings`].
    pub fn verify_download(
        &self,
        file: impl AsRef<Path>,
        manifest: impl AsRef<Path>,
        policy: &Policy,
    ) -> Result<Vec<Verified>> {
        let (file, verifier) = (Place::from(file), PathVerifier::new(self, *policy));
        let list = VerifiedList::from(verifier.manifest(manifest)?);
        verifier.entry(list.entry_for(&file)?, &file).map(|()| list.signatures().to_vec())
    }
}

/// The result for a file or folder that passed verification.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The valid signatures, one for each signer.
    pub signatures: Vec<Verified>,
    /// Warnings, such as about entries that were skipped.
    pub warnings: Warnings,
    /// How many entries of a folder were compared with its manifest. For a file it is 1.
    pub checked: usize,
}

/// Verifies files, folders and lists, with more options than [`TrustedKeys::verify_path`]. Threads can share it.
///
/// ```no_run
/// use qtesla::files::{Folder, PathVerifier, Policy, TrustedKeys};
///
/// let trusted = TrustedKeys::from_armor(std::fs::read("release.pub")?)?;
/// let checkout = Folder::new("app").with_manifest("v1.manifest").excluding(&|path, _| path == ".git");
/// PathVerifier::new(&trusted, Policy::default().with_comment("v1")).folder(&checkout)?;
/// # Ok::<(), qtesla::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PathVerifier<'a> {
    trusted: &'a TrustedKeys,
    policy: Policy<'a>,
    signature: Option<Place>,
    copy: Option<(Output, &'a Writer)>,
    /// Whether the copy may replace a file with other content.
    pub(crate) replaces: bool,
    progress: Option<&'a Progress>,
}

impl<'a> PathVerifier<'a> {
    /// Creates a verifier that accepts signatures by `trusted` that satisfy `policy`.
    pub fn new(trusted: &'a TrustedKeys, policy: Policy<'a>) -> Self {
        Self { trusted, policy, signature: None, copy: None, replaces: false, progress: None }
    }

    /// Reads the signature from `place`, instead of from next to the file, manifest or list.
    #[must_use]
    pub fn with_signature(self, place: impl Into<Place>) -> Self {
        Self { signature: Some(place.into()), ..self }
    }

    /// Copies a file to `place` after it has passed verification. The copy has exactly the bytes that were
    /// verified, even if the original changes.
    #[must_use]
    pub fn with_copy(self, path: impl AsRef<Path>) -> Self {
        static PLAIN: std::sync::LazyLock<Writer> = std::sync::LazyLock::new(Writer::default);
        self.with_copy_by(path, &PLAIN)
    }

    pub(crate) fn with_copy_by(self, place: impl Into<Place>, writer: &'a Writer) -> Self {
        Self { copy: Some((Output::public(place), writer)), ..self }
    }

    /// Updates `progress` while files are read.
    #[must_use]
    pub fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Verifies a file against its own signature.
    pub fn file(&self, file: impl Into<Place>) -> Result<Verdict> {
        let file = file.into();
        self.reading(&file, |input, on_piece| {
            let (signatures, mut warnings) = (self.signatures_of(&file)?, Warnings::default());
            // People take a list's signature for a check of the listed files.
            if let Some(kind) = ListKind::of_input(input)? {
                let concern = if kind == ListKind::Manifest { Concern::ManifestAlone } else { Concern::ChecksumsAlone };
                warnings.add(concern, file.path().display());
                if !input.is_stream() {
                    warnings.merge(warning_of(input.peek(|content| HiddenCharacter::first_in(content))??, file.path()));
                }
            }
            let digest = FileDigest::of_input(input, u64::MAX, on_piece)?;
            let policy = self.policy.for_content(input.name(&file));
            let signatures = self.decide(&file, &signatures, &digest, &policy, || reread(input))?;
            Ok(Verdict { signatures, warnings, checked: 1 })
        })
    }

    /// Verifies a file against its raw signature, and returns the key that made it. Fails if the policy
    /// requires a threshold, a name, a time or a comment, because a raw signature has none of those.
    pub fn raw_file(&self, file: impl Into<Place>) -> Result<(Algorithm, Fingerprint)> {
        self.raw_file_and_kind(&file.into()).map(|(algorithm, signer, _)| (algorithm, signer))
    }

    pub(crate) fn raw_file_and_kind(&self, file: &Place) -> Result<(Algorithm, Fingerprint, Option<ListKind>)> {
        self.policy.check_suits_raw().in_file(file.path())?;
        self.reading(file, |input, on_piece| {
            let place = Companion::RawSignature.place(self.signature.as_ref(), file.path())?;
            let signature = Signature::from(&place.read(Limit::KEY_OR_SIGNATURE)?[..]);
            let verify = |content: &mut (dyn std::io::Read + Send)| self.trusted.verify_raw(&signature, content);
            let kind = ListKind::of_input(input)?;
            let verified = with_reader(&mut *input, on_piece, |content| verify(content));
            verified.map(|(algorithm, signer)| (algorithm, signer, kind)).map_err(|error| match error.cause() {
                Cause::SignatureLength => error.in_file(place.path()),
                Cause::InvalidSignature => error.explained(|_| {
                    let accident =
                        reread(input).and_then(|content| hints::in_content(&content, |mut it| verify(&mut it).is_ok()));
                    accident.or_else(|| Some(format!("{CHANGED}, or a different key made the signature")))
                }),
                _ => error,
            })
        })
    }

    /// Verifies a folder's manifest, and compares the folder with it. If they differ, the error has the
    /// [differences](Error::differences). It fails after [`with_copy`](Self::with_copy), which is for one file.
    pub fn folder(&self, folder: &Folder) -> Result<Verdict> {
        if self.copy.is_some() {
            return Err(Error::malformed("a folder cannot be copied, only a file").in_file(folder.root()));
        }
        // If there is no such folder, that says more than a missing manifest does.
        self.compare_folder(folder).map_err(|error| match Code::of(&error) {
            Code::Missing => folder.check_exists().err().unwrap_or(error),
            _ => error,
        })
    }

    fn compare_folder(&self, folder: &Folder) -> Result<Verdict> {
        let place = folder.manifest_place()?;
        let signature = self.signature_place(&place)?;
        let mut folder = folder.clone().without_own(&[&place, &signature])?;
        // The signature in use may have come another way, such as through standard input.
        if let Some(usual) = Companion::Signature.of(place.path()).filter(|usual| usual.is_same_file(&signature)) {
            folder = folder.without_own(&[&usual])?;
        }
        if let Some(progress) = self.progress {
            folder = folder.with_progress(progress);
        }
        let manifest = self.manifest(place)?;
        let warnings = manifest.check_folder(&folder)?;
        let checked = manifest.manifest().paths().len() - warnings.count_of(Concern::Missing);
        Ok(Verdict { signatures: manifest.signatures().to_vec(), warnings, checked })
    }

    /// Verifies a manifest's signature, and parses it. The file is read only once, so the parsed bytes are
    /// the verified ones. The listed files are not checked.
    pub fn manifest(&self, manifest: impl Into<Place>) -> Result<VerifiedManifest> {
        let (text, origin) = self.signed_text(manifest.into(), Limit::MANIFEST)?;
        Ok(VerifiedManifest { manifest: Manifest::parse(text).in_file(origin.place.path())?, origin })
    }

    /// Like [`manifest`](Self::manifest), for a list from `sha256sum` or `sha512sum`.
    pub fn checksums(&self, list: impl Into<Place>) -> Result<VerifiedList> {
        let (text, origin) = self.signed_text(list.into(), Limit::CHECKSUM_LIST)?;
        Ok(VerifiedList::new(ChecksumList::try_from(text).in_file(origin.place.path())?.into(), origin))
    }

    /// Checks `file` against an entry of a verified list.
    pub fn entry(&self, entry: VerifiedEntry, file: impl Into<Place>) -> Result<()> {
        let file = file.into();
        let checked = self.reading(&file, |input, on_piece| {
            let checked = entry.listed.check_input(input, on_piece);
            checked.map_err(|error| error.explained(|cause| entry.explain(cause, &file, || reread(input))))
        });
        checked.map_err(|error| error.explained(|cause| entry.explain_absence(cause, &file)))
    }

    /// Opens `file` for `verify`, which succeeds only after it has shown all of it to its second argument.
    fn reading<T>(&self, file: &Place, verify: impl FnOnce(&mut Input, OnPiece) -> Result<T>) -> Result<T> {
        let mut input = file.open()?;
        let spool = self.copy.as_ref().map(|(output, writer)| writer.spool_for(output, &input)).transpose()?;
        let on_piece = |offset, piece: &[u8]| {
            self.progress.inspect(|progress| progress.advance(0, piece.len() as u64));
            spool.as_ref().map_or(Ok(()), |spool| spool.put(offset, piece))
        };
        let verified = verify(&mut input, &on_piece).in_file(file.path())?;
        if let Some(((output, writer), spool)) = self.copy.as_ref().zip(spool) {
            writer.write_spool(output, &spool, self.replaces.then_some(holds_key_or_signature))?;
        }
        Ok(verified)
    }

    fn signed_text(&self, place: Place, limit: Limit) -> Result<(Vec<u8>, list::Origin)> {
        let mut input = place.open()?;
        let signatures = self.signatures_of(&place)?;
        let text = input.read_public(limit).in_file(place.path())?;
        let origin = self.verify_text(&place, input.name(&place), &text, &signatures)?;
        Ok((text, origin))
    }

    /// For a list from `place` that is in memory.
    fn verify_text(
        &self,
        place: &Place,
        name: Option<&[u8]>,
        text: &[u8],
        signatures: &SignatureFile,
    ) -> Result<list::Origin> {
        let policy = self.policy.for_content(name);
        let signatures = self.decide(place, signatures, &FileDigest::of_bytes(text), &policy, || Some(text))?;
        let warnings = warning_of(HiddenCharacter::first_in_text(text).in_file(place.path())?, place.path());
        Ok(list::Origin { place: place.clone(), signature: self.signature_place(place)?, signatures, warnings })
    }

    fn signature_place(&self, signed: &Place) -> Result<Place> {
        Companion::Signature.place(self.signature.as_ref(), signed.path())
    }

    /// It fails if none can count, so that the content need not be read.
    fn signatures_of(&self, signed: &Place) -> Result<SignatureFile> {
        let place = self.signature_place(signed)?;
        let signatures = SignatureFile::parse(place.read(Limit::KEY_OR_SIGNATURE)?).in_file(place.path())?;
        match self.trusted.check_signers(&signatures) {
            Ok(()) => Ok(signatures),
            Err(error) if error.is_rejection() => Err(error.in_file(signed.path())),
            Err(error) => Err(error.in_file(place.path())),
        }
    }

    /// `content` is asked for only to explain a failure.
    fn decide<C: AsRef<[u8]>>(
        &self,
        signed: &Place,
        signatures: &SignatureFile,
        digest: &FileDigest,
        policy: &Policy,
        content: impl FnOnce() -> Option<C>,
    ) -> Result<Vec<Verified>> {
        let fits = |content: &[u8]| self.trusted.verify(signatures, &FileDigest::of_bytes(content), policy).is_ok();
        let explain = |cause: &Error| match cause.cause() {
            Cause::InvalidSignature => {
                content().and_then(|content| hints::in_content(content.as_ref(), fits)).or_else(|| Some(CHANGED.into()))
            }

            _ => None,
        };
        self.trusted.verify(signatures, digest, policy).map_err(|error| error.in_file(signed.path()).explained(explain))
    }
}

pub(crate) fn warning_of(hidden: Option<HiddenCharacter>, list: &Path) -> Warnings {
    let mut warnings = Warnings::default();
    if let Some(hidden) = hidden {
        warnings.add(Concern::HiddenCharacter, format_args!("{}: {hidden}", list.display()));
    }
    warnings
}

/// Content that has failed, if it is small and can be had again.
fn reread(input: &mut Input) -> Option<Vec<u8>> {
    if input.length() == 0 {
        return Some(Vec::new());
    }
    input.rewind().ok()?;
    input.read_public(hints::TEXT).ok()
}
