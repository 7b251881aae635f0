//! Signing one file.

use std::io::{self, BufReader};
use std::path::Path;
use std::sync::OnceLock;

use super::conflicts;
use super::destination::Destination;
use super::manifest::read_for_signing;
use super::options::{PathSigner, Signed};
use crate::error::{Cause, InFile};
use crate::files::disk::{Companion, Input, Place};
use crate::files::folder::screening::Findings;
use crate::files::hashing::{FileDigest, OnPiece, with_reader};
use crate::files::lists::manifest::summary::ManifestSummary;
use crate::files::lists::{HiddenCharacter, ListKind};
use crate::files::warning::Warnings;
use crate::{Error, MessageStream, Result};

impl PathSigner<'_> {
    /// Signs a file, and writes `FILE.qsig`. It also refuses a malformed manifest, and a manifest or
    /// checksum list with a control character that could hide an entry.
    pub fn file(&self, path: impl AsRef<Path>) -> Result<Signed> {
        self.file_at(&Place::from(path))
    }

    /// Writes a raw signature of the file's content, by default to `FILE.sig`. A raw signature has no time,
    /// name or comment, and cannot be [appended](Self::appending).
    pub fn raw_file(&self, path: impl AsRef<Path>) -> Result<Signed> {
        self.raw_file_at(&Place::from(path))
    }

    pub(crate) fn file_at(&self, file: &Place) -> Result<Signed> {
        self.sign_file(file).in_file(file.path())
    }

    pub(crate) fn raw_file_at(&self, file: &Place) -> Result<Signed> {
        self.sign_raw_file(file).in_file(file.path())
    }

    fn sign_file(&self, file: &Place) -> Result<Signed> {
        self.signer.check_has_not_failed()?;
        let (mut input, summary) = self.open(file)?;
        let digest_of = |input: &mut Input, on_piece: OnPiece| FileDigest::of_input(input, u64::MAX, on_piece);
        let digest = self.read(&mut input, digest_of)?;
        let claims = self.claims_for(input.name(file))?;
        let (bytes, stamp) = (input.length(), input.close());

        let destination = Destination::of(file, self.signature.as_ref(), Companion::Signature, claims.name())?;
        let (ours, mut warnings) = (self.sign_digest(&destination, &digest, &claims)?, Warnings::default());
        self.writer.commit(|transaction| {
            warnings = Warnings::default();
            // A slow signer must not replace the signature of newer content.
            let stored = self.store(transaction, &destination, &ours, &mut warnings);
            if let Some(mut newer) = file.open_if_changed(stamp.as_ref())? {
                check_is_same(digest_of(&mut newer, &|_, _| Ok(()))? == digest)?;
            }
            stored.map(drop)
        })?;
        self.advise_on_name(file, &claims, &mut warnings);
        Ok(Signed { warnings, summary, ..signed_file(&destination, bytes) })
    }

    fn sign_raw_file(&self, file: &Place) -> Result<Signed> {
        if self.earlier.appends() {
            return Err(Error::new(Cause::Usage, "a raw signature cannot be appended to others"));
        }
        let (mut input, _) = self.open(file)?;
        let message_of = |input: &mut Input, on_piece: OnPiece| {
            let mut message = MessageStream::new(self.signer.algorithm())?;
            with_reader(input, on_piece, |content| {
                Ok(io::copy(&mut BufReader::with_capacity(1 << 16, content), &mut message)?)
            })?;
            Ok(message)
        };
        let message = self.read(&mut input, message_of)?;
        let (bytes, stamp) = (input.length(), input.close());

        let signature = self.signer.sign_raw(message)?;
        let destination = Destination::of(file, self.signature.as_ref(), Companion::RawSignature, None)?;
        self.writer.commit(|transaction| {
            destination.add_raw(transaction, &signature, self.earlier)?;
            let Some(mut newer) = file.open_if_changed(stamp.as_ref())? else { return Ok(()) };
            check_is_same(self.signer.has_signed(message_of(&mut newer, &|_, _| Ok(()))?, &signature))
        })?;
        Ok(signed_file(&destination, bytes))
    }

    /// People read a list before they sign it, so it must mean what it appears to say.
    fn open(&self, file: &Place) -> Result<(Input, Option<ManifestSummary>)> {
        let mut input = file.open()?;
        if self.prints(self.signature.as_ref()) && !input.is_stream() && file.is_standard_output() {
            return Err(conflicts::is_standard_output(file.path()));
        }
        let (mut summary, size) = (None, input.length());
        match ListKind::of_input(&mut input)? {
            Some(ListKind::Manifest) => {
                let (manifest, text) = input.peek(|content| read_for_signing(content, size))??;
                summary = self.summarizes.then(|| ManifestSummary::of(&text, &manifest));
            }
            Some(ListKind::Checksums) => {
                input.peek(|content| HiddenCharacter::first_in(content))??.map_or(Ok(()), |it| Err(it.refusal()))?;
            }
            None => {}
        }
        Ok((input, summary))
    }

    /// Gives all of `input` to `hash`, and fails if it must not be released.
    fn read<T>(&self, input: &mut Input, hash: impl FnOnce(&mut Input, OnPiece) -> Result<T>) -> Result<T> {
        let start = OnceLock::new();
        let hashed = hash(input, &|offset, piece| {
            if offset == 0 {
                start.get_or_init(|| piece.to_vec());
            }
            self.progress.inspect(|progress| progress.advance(0, piece.len() as u64));
            Ok(())
        })?;
        if input.is_stream() && input.length() == 0 {
            return Err(Error::malformed("the pipe is empty, which usually means that the command before it failed"));
        }
        let rest = input.regular_file().map(|(file, stamp)| (file, stamp.size()));
        let mut findings = Findings::default();
        findings.add(self.screening().of_file(&start.into_inner().unwrap_or_default(), rest)?, "the file");
        findings.check_is_empty().map(|()| hashed)
    }
}

fn signed_file(destination: &Destination, bytes: u64) -> Signed {
    let (signature, warnings) = (destination.path().into(), Warnings::default());
    Signed { signature, manifest: None, is_manifest_kept: false, entries: 1, bytes, warnings, summary: None }
}

fn check_is_same(is_same: bool) -> Result<()> {
    let problem = "the file was changed while it was being signed, so the signature was not written";
    if is_same { Ok(()) } else { Err(Error::new(Cause::Unreadable, problem)) }
}
