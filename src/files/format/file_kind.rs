//! Telling what a file is, so that a message can name it when it was given in place of another kind.

use std::path::Path;

use super::der::is_der_key;
use super::{Container, inspect};
use crate::encoding::form::{Form, from_base64, from_hex};
use crate::files::disk::{Limit, Place};
use crate::files::lists::{self, ListKind};
use crate::{Algorithm, Kind, kex};

/// What a file is, or looks like.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs, reason = "the names say it")]
pub(crate) enum FileKind {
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
    Revocations,
}

use FileKind::*;

impl From<ListKind> for FileKind {
    fn from(kind: ListKind) -> Self {
        match kind {
            ListKind::Manifest => Manifest,
            ListKind::Checksums => ChecksumList,
        }
    }
}

impl FileKind {
    /// Of a regular file that is small enough to be read again for a hint.
    pub(crate) fn all_at(path: &Path) -> Vec<Self> {
        Place::from(path).read(Limit::KEY_OR_SIGNATURE).map_or(Vec::new(), |bytes| Self::all_of(&bytes))
    }

    /// What `bytes` hold or look like.
    pub(crate) fn all_of(bytes: &[u8]) -> Vec<Self> {
        if let Ok(blocks) = inspect(bytes) {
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

        let guesses = [
            (ExchangeState, kex::Secret::from_armor(bytes).is_ok()),
            (ChecksumList, lists::ChecksumList::parse(bytes).is_ok()),
            (Manifest, matches!(ListKind::of(bytes), Ok(Some(ListKind::Manifest)))),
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

    /// With its article, for use in a sentence.
    pub(crate) fn name(self) -> &'static str {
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
            ForeignKey => "a key in another program's format",
            KeyIn(Container::Certificate) => "an X.509 certificate",
            KeyIn(Container::CertificateRequest) => "a certificate request",
            KeyIn(Container::JsonWebKey) => "a JSON Web Key (JWK)",
            Minisign => "a minisign or signify file",
            Policy => "a policy",
            Revocations => "a list of revoked keys",
        }
    }
}
