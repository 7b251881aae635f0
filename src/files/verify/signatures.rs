//! A file's signatures, plain or raw, and checking content against them.

use std::io::Read;

use crate::error::{Cause, InFile};
use crate::files::disk::{Input, Limit, Place};
use crate::files::format::SignatureFile;
use crate::files::hashing::{FileDigest, OnPiece, with_reader};
use crate::files::lists::hints;
use crate::files::trust::{Policy, TrustedKeys, Verified};
use crate::{Error, Result, Signature};

pub(super) struct Signatures<'a> {
    trusted: &'a TrustedKeys,
    form: Form,
    place: Place,
}

enum Form {
    File(SignatureFile),
    Raw(Signature),
}

impl<'a> Signatures<'a> {
    pub(super) fn of_file(trusted: &'a TrustedKeys, file: SignatureFile, place: Place) -> Self {
        Self { trusted, form: Form::File(file), place }
    }

    /// It fails if none can count, so that the content need not be read.
    pub(super) fn read(trusted: &'a TrustedKeys, place: Place) -> Result<Self> {
        let text = place.read(Limit::KEY_OR_SIGNATURE)?;
        let file = SignatureFile::parse_for(&text, |signer| trusted.needs_carried_key(signer)).in_file(place.path())?;
        match trusted.check_signers(&file) {
            Ok(()) => Ok(Self::of_file(trusted, file, place)),
            Err(error) if error.is_rejection() => Err(error),
            Err(error) => Err(error.in_file(place.path())),
        }
    }

    pub(super) fn read_raw(trusted: &'a TrustedKeys, place: Place) -> Result<Self> {
        let signature = Signature::from(&place.read(Limit::KEY_OR_SIGNATURE)?[..]);
        Ok(Self { trusted, form: Form::Raw(signature), place })
    }

    pub(super) fn place(&self) -> &Place {
        &self.place
    }

    pub(super) fn into_place(self) -> Place {
        self.place
    }

    /// It succeeds only after it has shown all of `input` to `on_piece`.
    pub(super) fn verify_input(&self, input: &mut Input, on_piece: OnPiece, policy: &Policy) -> Result<Vec<Verified>> {
        let verified = match &self.form {
            Form::File(file) => self.trusted.verify(file, &FileDigest::of_input(input, u64::MAX, on_piece)?, policy),
            Form::Raw(signature) => with_reader(&mut *input, on_piece, |content| self.verify_raw(signature, content)),
        };
        verified.map_err(|error| self.explained(error, policy, || reread(input)))
    }

    pub(super) fn verify_text(&self, text: &[u8], policy: &Policy) -> Result<Vec<Verified>> {
        self.check_text(text, policy).map_err(|error| self.explained(error, policy, || Some(text)))
    }

    fn check_text(&self, text: &[u8], policy: &Policy) -> Result<Vec<Verified>> {
        match &self.form {
            Form::File(file) => self.trusted.verify(file, &FileDigest::of_bytes(text), policy),
            Form::Raw(signature) => self.verify_raw(signature, text),
        }
    }

    fn verify_raw(&self, signature: &Signature, content: impl Read) -> Result<Vec<Verified>> {
        self.trusted.verify_raw(signature, content).map(|verified| vec![verified])
    }

    /// `content` is asked for only if the signature does not match it.
    fn explained<C: AsRef<[u8]>>(&self, error: Error, policy: &Policy, content: impl FnOnce() -> Option<C>) -> Error {
        match error.cause() {
            Cause::SignatureLength | Cause::MissingKey => error.in_file(self.place.path()),
            Cause::InvalidSignature => {
                let fits = |original: &[u8]| self.check_text(original, policy).is_ok();
                error.explained(|_| hints::in_content(content()?.as_ref(), fits)).with_hint(match self.form {
                    Form::File(_) => "the content or the signature was changed",
                    Form::Raw(_) => "the content or the signature was changed, or a different key made the signature",
                })
            }
            _ => error,
        }
    }
}

/// Content that has failed, if it is small and can be had again.
pub(super) fn reread(input: &mut Input) -> Option<Vec<u8>> {
    if input.length() == 0 {
        return Some(Vec::new());
    }
    input.rewind().ok()?;
    input.read_public(hints::TEXT).ok()
}
