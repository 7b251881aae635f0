//! Saying what a file is, when it was given in the place of another kind.

use std::path::Path;

use qtesla::files::{self, ChecksumList, Limit, Place};
use qtesla::internal::{Container, Form, from_base64, from_hex};
use qtesla::{Algorithm, Error, Kind, VerifyingKey, kex};

use super::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::text::Shown;

const EXCHANGE: Limit = Limit::new(1 << 16, "a file of a key exchange");

#[derive(Clone, Copy, PartialEq)]
pub enum FileKind {
    PublicKey,
    SecretKey,
    Signature,
    ExchangeState,
    RawSignature,
    Base64Signature,
    HexSignature,
    Offer,
    Answer,
    ChecksumList,
    Manifest,
    ForeignKey,
    KeyIn(Container),
    Minisign,
    Policy,
}

use FileKind::*;

impl FileKind {
    /// Reads a file that should be of this kind, and gives it to `parse`.
    pub fn read<T, E: Into<Failure>>(self, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Outcome<T> {
        let limit = if matches!(self, ExchangeState | Offer | Answer) { EXCHANGE } else { Limit::KEY_OR_SIGNATURE };
        let bytes = place(path).read(limit).map_err(|error| self.with_forgotten_ending(error.into(), path))?;
        self.explain(path, &bytes, parse(&bytes))
    }

    /// Names `path` in a failure to parse its `bytes`, and their kind if that is the cause.
    pub fn explain<T>(self, path: &Path, bytes: &[u8], parsed: Result<T, impl Into<Failure>>) -> Outcome<T> {
        parsed.or_else(|error| self.mix_up(path, &Self::all_of(bytes)).map_or_else(|| Err(error).about(path), Err))
    }

    /// The failure for a file that should be of this kind, and is `found` to be of others.
    pub fn mix_up(self, path: &Path, found: &[Self]) -> Option<Failure> {
        found.first().filter(|_| !found.contains(&self)).map(|&found| self.in_place_of(found, path))
    }

    /// Of a regular file that is small enough to be read again for a hint.
    pub fn all_at(path: &Path) -> Vec<Self> {
        Place::from(path).read(Limit::KEY_OR_SIGNATURE).map_or(Vec::new(), |bytes| Self::all_of(&bytes))
    }

    /// What `bytes` hold or look like.
    pub fn all_of(bytes: &[u8]) -> Vec<Self> {
        if let Ok(blocks) = files::inspect(bytes) {
            return blocks.iter().map(|block| Self::of_block(block.kind)).collect();
        }
        if let Some(container) = Container::of(bytes) {
            return vec![KeyIn(container)];
        }
        let length = (!bytes.is_ascii()).then_some(bytes.len());
        let is_key_of =
            |set: Algorithm| length.is_some() && [Some(set.public_key_len()), set.secret_key_len()].contains(&length);
        let is_signature = |length| Algorithm::all().any(|set| set.can_stream() && length == Some(set.signature_len()));
        let is_public_key = |length| Algorithm::all().any(|set| length == Some(set.public_key_len()));
        let (hex, base64) = match Form::of(bytes) {
            Form::Hex => (from_hex(bytes), None),
            Form::Base64 => (None, from_base64(bytes)),
            _ => (None, None),
        };
        let (hex_length, base64_length) = (hex.map(|it| it.len()), base64.as_ref().map(|it| it.len()));
        let is_der_key =
            |der| matches!(VerifyingKey::from_der(der), Ok(_) | Err(Error::WrongKind { .. } | Error::Unsupported(_)));
        let guesses = [
            (ExchangeState, kex::Secret::from_armor(bytes).is_ok()),
            (ChecksumList, ChecksumList::parse(bytes).is_ok()),
            (Manifest, bytes.starts_with(b"qtesla manifest ")),
            (Minisign, bytes.starts_with(b"untrusted comment:")),
            (ForeignKey, is_der_key(base64.as_ref().map_or(bytes, |decoded| decoded))),
            (RawSignature, is_signature(length)),
            (HexSignature, is_signature(hex_length)),
            (Base64Signature, is_signature(base64_length)),
            (ForeignKey, Algorithm::all().any(is_key_of) || is_public_key(base64_length) || is_public_key(hex_length)),
            (Offer, kex::Algorithm::all().any(|set| length == Some(set.offer_len()))),
            (Answer, kex::Algorithm::all().any(|set| length == Some(set.answer_len()))),
        ];
        guesses.into_iter().filter_map(|(kind, fits)| fits.then_some(kind)).collect()
    }

    fn of_block(kind: Kind) -> Self {
        match kind {
            Kind::PublicKey => PublicKey,
            Kind::SecretKey => SecretKey,
            _ => Signature,
        }
    }

    /// The start of a sentence about a file of this kind.
    pub fn said_of(self, path: &Path) -> String {
        let is_certain =
            matches!(self, PublicKey | SecretKey | Signature | ExchangeState | ChecksumList | Manifest | KeyIn(_));
        format!("{} {} {}", Shown(path), if is_certain { "is" } else { "looks like" }, self.name())
    }

    pub fn name(self) -> &'static str {
        match self {
            PublicKey => "a public key",
            SecretKey => "a secret key",
            Signature => "a signature",
            ExchangeState => "a key exchange state",
            RawSignature => "a raw signature",
            Base64Signature => "a raw signature in base64",
            HexSignature => "a raw signature in hexadecimal",
            Offer => "an offer",
            Answer => "an answer",
            ChecksumList => "a checksum list",
            Manifest => "a manifest",
            ForeignKey => "a key in another program's form",
            KeyIn(Container::Certificate) => "an X.509 certificate",
            KeyIn(Container::CertificateRequest) => "a certificate request",
            KeyIn(Container::JsonWebKey) => "a JSON Web Key (JWK)",
            Minisign => "a file of minisign or signify",
            Policy => "a policy",
        }
    }

    fn ending(self) -> Option<&'static str> {
        match self {
            PublicKey => Some("pub"),
            SecretKey => Some("key"),
            _ => None,
        }
    }

    fn in_place_of(self, found: Self, path: &Path) -> Failure {
        let failure = Failure::trouble(format_args!("{}, but {} is needed", found.said_of(path), self.name()));
        let other_half = self.ending().map(|ending| path.with_extension(ending)).filter(|half| half != path);
        match (found, self, other_half) {
            (KeyIn(container), ForeignKey, _) => {
                Failure::trouble(format_args!("{}, which qtesla cannot import", found.said_of(path)))
                    .with_remedy(how_to_import(container))
            }
            (KeyIn(container), PublicKey, _) => failure.with_remedy(how_to_import(container)),
            (Manifest, ChecksumList, _) => failure.with_remedy("use --manifest"),
            (ChecksumList, Manifest, _) => failure.with_remedy("to verify with it, use --checksums"),
            (PublicKey, Policy, _) => failure.with_remedy("give it with -p"),
            (RawSignature, Signature, _) => failure.with_remedy("add --raw"),
            (Base64Signature, _, _) => failure.with_remedy("decode it with base64 -d, and verify with --raw"),
            (HexSignature, _, _) => failure.with_remedy("decode it with xxd -r -p, and verify with --raw"),
            (Signature, RawSignature, _) => failure.with_remedy("leave out --raw"),
            (ForeignKey, PublicKey | SecretKey, _) => failure.with_remedy("qtesla import converts it"),
            (PublicKey | SecretKey, ForeignKey, _) => failure.with_remedy("it can be used as it is"),
            (PublicKey | SecretKey, _, Some(half)) if path.extension() == found.ending().map(AsRef::as_ref) => {
                failure.with_remedy(format_args!("try {}", Shown(half.as_path())))
            }
            _ => failure,
        }
    }

    fn with_forgotten_ending(self, failure: Failure, path: &Path) -> Failure {
        match self.ending().map(|ending| path.with_added_extension(ending)) {
            Some(meant) if meant.is_file() && !path.is_file() => {
                failure.with_remedy(format_args!("try {}", Shown(meant.as_path())))
            }
            _ => failure,
        }
    }
}

fn how_to_import(container: Container) -> &'static str {
    match container {
        Container::Certificate => "extract its public key with openssl x509 -in FILE -pubkey -noout, and import that",
        Container::CertificateRequest => {
            "extract its public key with openssl req -in FILE -pubkey -noout, and import that"
        }
        Container::JsonWebKey => "for an ML-DSA key, save the value of \"pub\" in a file, and import that with -a",
    }
}
