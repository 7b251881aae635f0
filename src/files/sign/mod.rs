//! The one way from a path to its signature.

mod destination;
mod external;
mod folder;
mod manifest;
mod signer;
mod unsigned;

use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use destination::Destination;
pub use signer::FileSigner;

use super::disk::{Companion, Input, Place, Writer};
use super::folder::{Folder, is_renamed_by_github};
use super::format::{Claims, shows_secret_key};
use super::hashing::{FileDigest, Progress, with_reader};
use super::lists::Manifest;
use super::trust::TrustedKeys;
use super::warning::{Concern, Warnings};
use crate::error::InFile;
use crate::{Error, MessageStream, Result};

impl FileSigner {
    /// Writes `FILE.qsig` for a file, or `FOLDER.manifest` and its signature for a folder, as
    /// `qtesla sign` does. Unless `claims` have a name, they get that of the file or manifest.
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

/// What signing a file or folder wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signed {
    /// Where the signature is.
    pub signature: PathBuf,
    /// Where a folder's manifest is.
    pub manifest: Option<PathBuf>,
    /// Whether that is an earlier signer's, and was left as it is.
    pub is_manifest_kept: bool,
    /// The files and links of a folder, or 1.
    pub entries: usize,
    /// The bytes in all of them.
    pub bytes: u64,
    /// What is probably not as it was meant.
    pub warnings: Warnings,
}

impl Signed {
    fn file(signature: &Path, bytes: u64, warnings: Warnings) -> Self {
        Self { signature: signature.into(), manifest: None, is_manifest_kept: false, entries: 1, bytes, warnings }
    }
}

/// Reads and signs files and folders. What it writes replaces only an earlier signature or manifest
/// of the same thing. Its errors are [`Error::InFile`], and threads may share it.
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
}

impl<'a> PathSigner<'a> {
    /// Unless `claims` have a name, each file or manifest is signed under its own.
    pub fn new(signer: &'a FileSigner, claims: Claims) -> Self {
        static PLAIN: LazyLock<Writer> = LazyLock::new(Writer::default);
        let gives_own_name = claims.name().is_none();
        Self { signer, claims, gives_own_name, signature: None, others: None, writer: &PLAIN, progress: None }
    }

    /// Adds no name to the claims. If they have none, the signature fits a file of any name.
    #[must_use]
    pub fn without_own_name(self) -> Self {
        Self { gives_own_name: false, ..self }
    }

    /// The signature goes there, and not beside the file or manifest.
    #[must_use]
    pub fn with_signature(self, place: impl Into<Place>) -> Self {
        Self { signature: Some(place.into()), ..self }
    }

    /// Keeps other keys' signatures, but for those by `others` that no longer verify. A folder that
    /// has a manifest must then match it.
    #[must_use]
    pub fn appending(self, others: &'a TrustedKeys) -> Self {
        Self { others: Some(others), ..self }
    }

    /// Writes with `writer`, which may have more inputs to spare.
    #[must_use]
    pub fn with_writer(self, writer: &'a Writer) -> Self {
        Self { writer, ..self }
    }

    /// Keeps `progress` up to date.
    #[must_use]
    pub fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Signs a file. An empty pipe is refused.
    pub fn file(&self, file: impl Into<Place>) -> Result<Signed> {
        let file = file.into();
        self.signer.check_has_not_failed().in_file(file.path())?;
        let (mut input, is_secret) = (file.open()?, OnceLock::new());
        let digest = FileDigest::of_input(&mut input, u64::MAX, &|offset, piece| {
            if offset == 0 {
                is_secret.get_or_init(|| shows_secret_key(piece));
            }
            self.advance(piece)
        });
        let digest = digest.in_file(file.path())?;
        let claims = self.claims_for(input.name(&file)).in_file(file.path())?;
        let bytes = length_of(input).in_file(file.path())?;

        let ours = self.signer.sign(&digest, &claims).in_file(file.path())?;
        let destination = Destination::of(&file, self.signature.as_ref(), Companion::Signature, claims.name())?;
        let mut warnings =
            self.writer.commit(|transaction| destination.add(transaction, &ours, &digest, self.others))?;
        if is_secret.get() == Some(&true) {
            warnings.add(Concern::SecretKey, file.path().display());
        }
        advise_on_name(&file, &claims, &mut warnings);
        advise_on_kind(&file, &mut warnings);
        Ok(Signed::file(destination.path(), bytes, warnings))
    }

    /// Writes the bare signature of a file's content, by default to `FILE.sig`. It has no claims.
    pub fn raw_file(&self, file: impl Into<Place>) -> Result<Signed> {
        let file = file.into();
        let (mut input, mut message) =
            (file.open()?, MessageStream::new(self.signer.algorithm()).in_file(file.path())?);
        let read = with_reader(&mut input, &|_, piece| self.advance(piece), |content| {
            Ok(io::copy(&mut BufReader::with_capacity(1 << 16, content), &mut message)?)
        });
        let bytes = read.and_then(|_| length_of(input)).in_file(file.path())?;

        let signature = self.signer.sign_raw(message).in_file(file.path())?;
        let destination = Destination::of(&file, self.signature.as_ref(), Companion::RawSignature, None)?;
        let warnings = self.writer.commit(|transaction| destination.add_raw(transaction, &signature))?;
        Ok(Signed::file(destination.path(), bytes, warnings))
    }

    fn claims_for(&self, own_name: Option<&[u8]>) -> Result<Claims> {
        match own_name.filter(|_| self.gives_own_name) {
            Some(name) => self.claims.clone().with_name(name),
            None => Ok(self.claims.clone()),
        }
    }

    fn advance(&self, piece: &[u8]) -> Result<()> {
        self.progress.inspect(|progress| progress.advance(0, piece.len() as u64));
        Ok(())
    }
}

/// Of an input that was read to its end, and is now closed.
fn length_of(input: Input) -> Result<u64> {
    if input.is_stream() && input.length() == 0 {
        let cause = "the pipe is empty, which usually means that the command before it failed";
        return Err(Error::InvalidArgument(cause.into()));
    }
    Ok(input.length())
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

fn advise_on_kind(file: &Place, warnings: &mut Warnings) {
    let path = file.path();
    if Companion::Signature.owner(path).is_some() {
        warnings.add(Concern::SignatureItself, path.display());
    }
    if Companion::Manifest.owner(path).is_some()
        && let Ok(input) = Place::from(path).open()
        && let Err(cause) = Manifest::from_reader(input)
    {
        warnings.add(Concern::MalformedManifest, format_args!("{} ({cause})", path.display()));
    }
}
