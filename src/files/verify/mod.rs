//! The one way from a path to a verdict.

mod entry;
mod list;

use std::path::Path;
use std::sync::OnceLock;

pub use entry::VerifiedEntry;
pub use list::{VerifiedList, VerifiedManifest};

use super::disk::{Companion, Input, Limit, Output, Place, Writer, paths};
use super::folder::Folder;
use super::format::SignatureFile;
use super::hashing::{FileDigest, OnPiece, Progress, with_reader};
use super::lists::{ChecksumList, Manifest, slips};
use super::trust::{Policy, TrustedKeys, Verified};
use super::warning::{Concern, Warnings};
use crate::error::{Difference, InFile};
use crate::{Algorithm, Error, Fingerprint, Result, Signature};

const CHANGED: &str = "the content or the signature was changed";

impl TrustedKeys {
    /// Verifies a file against `FILE.qsig`, or a folder against its signed `FOLDER.manifest`, as
    /// `qtesla verify` does. The error is always [`Error::InFile`]. For a folder it names the first
    /// entry that differs; [`PathVerifier::folder`] gives all.
    ///
    /// A file can change afterwards, so verify in a place that others cannot write to.
    pub fn verify_path(&self, path: impl AsRef<Path>, policy: &Policy) -> Result<Vec<Verified>> {
        let (path, verifier) = (path.as_ref(), PathVerifier::new(self, *policy));
        let verdict = if path.is_dir() { verifier.folder(&Folder::new(path)) } else { verifier.file(path) };
        verdict.map(|verdict| verdict.signatures).map_err(worst_entry)
    }

    /// Verifies `manifest`, and then one downloaded `file` against [its entry](VerifiedList::entry_for).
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

fn worst_entry(error: Error) -> Error {
    let Error::InFile { path, mut cause, hint } = error else { return error };
    if let Error::Differs { differences, .. } = &mut *cause
        && let Some(worst) = Difference::worst(differences)
    {
        let Difference { path: entry, cause, hint } = differences.swap_remove(worst);
        return cause.explained(&path.join(paths::from_bytes(&entry)), |_| hint);
    }
    Error::InFile { path, cause, hint }
}

/// On a file or folder that has verified.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The signatures that count.
    pub signatures: Vec<Verified>,
    /// What went unchecked.
    pub warnings: Warnings,
}

/// Finds, reads and verifies files, folders and lists. Its errors are [`Error::InFile`], and threads may share it.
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
    progress: Option<&'a Progress>,
}

impl<'a> PathVerifier<'a> {
    /// For signatures by `trusted` that satisfy `policy`.
    pub fn new(trusted: &'a TrustedKeys, policy: Policy<'a>) -> Self {
        Self { trusted, policy, signature: None, copy: None, progress: None }
    }

    /// The signature of the file, manifest or list is there, and not beside it.
    #[must_use]
    pub fn with_signature(self, place: impl Into<Place>) -> Self {
        Self { signature: Some(place.into()), ..self }
    }

    /// A file or entry is copied there once it has verified. The bytes given out are those that were hashed.
    #[must_use]
    pub fn with_copy(self, place: impl Into<Place>, writer: &'a Writer) -> Self {
        Self { copy: Some((Output::public(place), writer)), ..self }
    }

    /// Keeps `progress` up to date.
    #[must_use]
    pub fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Verifies a file against its own signature.
    pub fn file(&self, file: impl Into<Place>) -> Result<Verdict> {
        let file = file.into();
        self.reading(&file, |input, on_piece| {
            let (signatures, concern) = (self.signatures_of(&file)?, OnceLock::new());
            let digest = FileDigest::of_input(input, u64::MAX, &|offset, piece| {
                if offset == 0 {
                    concern.get_or_init(|| concern_of_list(piece));
                }
                on_piece(offset, piece)
            })?;
            let policy = self.policy.for_content(input.name(&file));
            let signatures = self.decide(&file, &signatures, &digest, &policy, || reread(input))?;
            let mut warnings = Warnings::default();
            concern.get().into_iter().flatten().for_each(|&concern| warnings.add(concern, file.path().display()));
            Ok(Verdict { signatures, warnings })
        })
    }

    /// Verifies a file against its raw signature, and returns whose that is. The policy has no part in it.
    pub fn raw_file(&self, file: impl Into<Place>) -> Result<(Algorithm, Fingerprint)> {
        let file = file.into();
        self.reading(&file, |input, on_piece| {
            let place = Companion::RawSignature.place(self.signature.as_ref(), file.path())?;
            let signature = Signature::from(&place.read(Limit::KEY_OR_SIGNATURE)?[..]);
            let verify = |content: &mut (dyn std::io::Read + Send)| self.trusted.verify_raw(&signature, content);
            with_reader(&mut *input, on_piece, verify).map_err(|error| match error {
                Error::SignatureLength(_) => error.in_file(place.path()),
                Error::InvalidSignature => error.explained(file.path(), |_| {
                    let slip =
                        reread(input).and_then(|content| slips::in_content(&content, |mut it| verify(&mut it).is_ok()));
                    slip.or_else(|| Some(format!("{CHANGED}, or the key is another")))
                }),
                _ => error,
            })
        })
    }

    /// Verifies a folder's manifest, and compares the folder with it. If they differ, the cause is
    /// [`Error::Differs`].
    pub fn folder(&self, folder: &Folder) -> Result<Verdict> {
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
        Ok(Verdict { warnings: manifest.check_folder(&folder)?, signatures: manifest.signatures().to_vec() })
    }

    /// Verifies a manifest. It is read once, so the bytes that are parsed are those that were verified.
    pub fn manifest(&self, manifest: impl Into<Place>) -> Result<VerifiedManifest> {
        let (text, origin) = self.signed_text(manifest.into(), Limit::MANIFEST)?;
        Ok(VerifiedManifest { manifest: Manifest::parse(text).in_file(origin.place.path())?, origin })
    }

    /// The same for a list from `sha256sum` or `sha512sum`.
    pub fn checksums(&self, list: impl Into<Place>) -> Result<VerifiedList> {
        let (text, origin) = self.signed_text(list.into(), Limit::CHECKSUM_LIST)?;
        Ok(VerifiedList::new(ChecksumList::try_from(text).in_file(origin.place.path())?.into(), origin))
    }

    /// Checks `file` against an entry of a list that has verified.
    pub fn entry(&self, entry: VerifiedEntry, file: impl Into<Place>) -> Result<()> {
        let file = file.into();
        let checked = self.reading(&file, |input, on_piece| {
            let checked = entry.listed.check_input(input, on_piece);
            checked.map_err(|error| error.explained(file.path(), |cause| entry.explain(cause, &file, || reread(input))))
        });
        checked.map_err(|error| error.explained(file.path(), |cause| entry.explain_absence(cause, &file)))
    }

    /// Opens `file` for `verify`, which succeeds only after it has shown all of it to its second argument.
    fn reading<T>(&self, file: &Place, verify: impl FnOnce(&mut Input, OnPiece) -> Result<T>) -> Result<T> {
        let mut input = file.open()?;
        let spool = self.copy.as_ref().map(|(output, writer)| writer.spool_for(output)).transpose()?;
        let on_piece = |offset, piece: &[u8]| {
            self.progress.inspect(|progress| progress.advance(0, piece.len() as u64));
            spool.as_ref().map_or(Ok(()), |spool| spool.put(offset, piece))
        };
        let verified = verify(&mut input, &on_piece).in_file(file.path())?;
        if let Some(((output, writer), spool)) = self.copy.as_ref().zip(spool) {
            writer.write_spool(output, &spool)?;
        }
        Ok(verified)
    }

    fn signed_text(&self, place: Place, limit: Limit) -> Result<(Vec<u8>, list::Origin)> {
        let mut input = place.open()?;
        let signatures = self.signatures_of(&place)?;
        let text = input.read_public(limit).in_file(place.path())?;
        let policy = self.policy.for_content(input.name(&place));
        let signatures = self.decide(&place, &signatures, &FileDigest::of_bytes(&text), &policy, || Some(&text))?;
        Ok((text, list::Origin { signature: self.signature_place(&place)?, place, signatures }))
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
        let explain = |cause: &Error| match cause {
            Error::InvalidSignature => {
                content().and_then(|content| slips::in_content(content.as_ref(), fits)).or_else(|| Some(CHANGED.into()))
            }
            Error::WrongName { signed: Some(signed), expected: Some(expected), .. } => {
                slips::in_names(signed, expected)
            }
            _ => None,
        };
        self.trusted.verify(signatures, digest, policy).map_err(|error| error.explained(signed.path(), explain))
    }
}

/// People take a list's signature for a check of the listed files.
fn concern_of_list(start: &[u8]) -> Option<Concern> {
    let of_manifest = Manifest::starts(start).then_some(Concern::ManifestAlone);
    of_manifest.or_else(|| ChecksumList::starts(start).then_some(Concern::ChecksumsAlone))
}

/// Content that has failed, if it is small and can be had again.
fn reread(input: &mut Input) -> Option<Vec<u8>> {
    if input.length() == 0 {
        return Some(Vec::new());
    }
    input.rewind().ok()?;
    input.read_public(slips::TEXT).ok()
}
