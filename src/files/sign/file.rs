//! Signing one file.

use std::io::{self, BufReader, Read};
use std::path::Path;
use std::sync::OnceLock;

use super::destination::Destination;
use super::{PathSigner, Signed, advise_on_name, conflicts};
use crate::error::{Cause, InFile};
use crate::files::disk::{Companion, Input, Limit, Place};
use crate::files::format::concern_about;
use crate::files::hashing::{FileDigest, OnPiece, with_reader};
use crate::files::lists::manifest::summary::ManifestSummary;
use crate::files::lists::{HiddenCharacter, ListKind, Manifest};
use crate::files::warning::{Concern, Warnings};
use crate::{Error, MessageStream, Result};

impl PathSigner<'_> {
    /// Signs a file, and writes `FILE.qsig`. It refuses an empty pipe, and a manifest with control
    /// characters that could hide an entry.
    pub fn file(&self, file: impl Into<Place>) -> Result<Signed> {
        let file = file.into();
        self.sign_file(&file).in_file(file.path())
    }

    /// Writes a raw signature of the file's content, by default to `FILE.sig`. A raw signature has no time,
    /// name or comment, and cannot be [appended](Self::appending).
    pub fn raw_file(&self, file: impl Into<Place>) -> Result<Signed> {
        let file = file.into();
        self.sign_raw_file(&file).in_file(file.path())
    }

    fn sign_file(&self, file: &Place) -> Result<Signed> {
        self.signer.check_has_not_failed()?;
        let (mut input, mut warnings) = (self.open(file)?, Warnings::default());
        let is_manifest = check_list(&mut input, file.path(), &mut warnings)? == Some(ListKind::Manifest);
        let summary = if is_manifest && self.summarizes { input.peek(summary_of)? } else { None };
        let digest_of = |input: &mut Input, on_piece: OnPiece| FileDigest::of_input(input, u64::MAX, on_piece);
        let digest = self.read(file, &mut input, &mut warnings, digest_of)?;
        let claims = self.claims_for(input.name(file))?;
        let (bytes, stamp) = (input.length(), input.close());

        let destination = Destination::of(file, self.signature.as_ref(), Companion::Signature, claims.name())?;
        let ours = self.sign_digest(&destination, &digest, &claims)?;
        warnings.merge(self.writer.commit(|transaction| {
            self.store(transaction, &destination, &ours, &digest)?;
            // A slow signer must not replace the signature of newer content.
            match file.open_if_changed(stamp.as_ref())? {
                Some(mut newer) => check_is_same(digest_of(&mut newer, &|_, _| Ok(()))? == digest),
                None => Ok(()),
            }
        })?);
        advise_on_name(file, &claims, &mut warnings);
        advise_on_kind(file, &mut warnings);
        Ok(Signed { summary, ..self.signed_file(file, &destination, bytes, warnings) })
    }

    fn sign_raw_file(&self, file: &Place) -> Result<Signed> {
        if self.others.is_some() {
            return Err(Error::malformed("a raw signature cannot be appended to others"));
        }
        let (mut input, mut warnings) = (self.open(file)?, Warnings::default());
        let message_of = |input: &mut Input, on_piece: OnPiece| {
            let mut message = MessageStream::new(self.signer.algorithm())?;
            with_reader(input, on_piece, |content| {
                Ok(io::copy(&mut BufReader::with_capacity(1 << 16, content), &mut message)?)
            })?;
            Ok(message)
        };
        let message = self.read(file, &mut input, &mut warnings, message_of)?;
        let (bytes, stamp) = (input.length(), input.close());

        let signature = self.signer.sign_raw(message)?;
        let destination = Destination::of(file, self.signature.as_ref(), Companion::RawSignature, None)?;
        warnings.merge(self.writer.commit(|transaction| {
            destination.add_raw(transaction, &signature)?;
            match file.open_if_changed(stamp.as_ref())? {
                Some(mut newer) => {
                    check_is_same(self.signer.has_signed(message_of(&mut newer, &|_, _| Ok(()))?, &signature))
                }
                None => Ok(()),
            }
        })?);
        Ok(self.signed_file(file, &destination, bytes, warnings))
    }

    fn open(&self, file: &Place) -> Result<Input> {
        let input = file.open()?;
        if self.prints(self.signature.as_ref()) && !input.is_stream() && file.is_standard_output() {
            return Err(conflicts::is_standard_output(file.path()));
        }
        Ok(input)
    }

    /// Gives all of `input` to `hash`, and looks at how it starts.
    fn read<T>(
        &self,
        file: &Place,
        input: &mut Input,
        warnings: &mut Warnings,
        hash: impl FnOnce(&mut Input, OnPiece) -> Result<T>,
    ) -> Result<T> {
        let concern = OnceLock::new();
        let hashed = hash(input, &|offset, piece| {
            if offset == 0 {
                concern.get_or_init(|| concern_about(piece));
            }
            self.progress.inspect(|progress| progress.advance(0, piece.len() as u64));
            Ok(())
        })?;
        if input.is_stream() && input.length() == 0 {
            let cause = "the pipe is empty, which usually means that the command before it failed";
            return Err(Error::malformed(cause));
        }
        if let Some(&Some(concern)) = concern.get() {
            warnings.add(concern, file.path().display());
        }
        Ok(hashed)
    }

    fn signed_file(&self, file: &Place, destination: &Destination, bytes: u64, mut warnings: Warnings) -> Signed {
        conflicts::warn_of_outer_manifests(file.path(), destination.place(), self.signed_next, &mut warnings);
        let signature = destination.path().into();
        Signed { signature, manifest: None, is_manifest_kept: false, entries: 1, bytes, warnings, summary: None }
    }
}

fn check_is_same(is_same: bool) -> Result<()> {
    if is_same {
        Ok(())
    } else {
        Err(Error::new(
            Cause::Unreadable,
            "the file was changed while it was being signed, so the signature was not written",
        ))
    }
}

/// People read a list before they sign it. Other tools write checksum lists, so those only get a warning.
fn check_list(input: &mut Input, path: &Path, warnings: &mut Warnings) -> Result<Option<ListKind>> {
    let Some(kind) = ListKind::of_input(input)? else { return Ok(None) };
    match input.peek(|content| HiddenCharacter::first_in(content))?? {
        Some(hidden) if kind == ListKind::Manifest => return Err(hidden.refusal()),
        Some(hidden) => warnings.add(Concern::HiddenCharacter, format_args!("{}: {hidden}", path.display())),
        None => {}
    }
    Ok(Some(kind))
}

/// `None` if the manifest is malformed.
fn summary_of(manifest: &mut dyn Read) -> Option<ManifestSummary> {
    let mut text = Vec::new();
    manifest.take(Limit::MANIFEST.bytes() as u64 + 1).read_to_end(&mut text).ok()?;
    Some(ManifestSummary::of(&text, &Manifest::parse(&text).ok()?))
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
