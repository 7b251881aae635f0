//! Saying what a file is, when it was given in the place of another kind.

use std::path::Path;

use super::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::disk::Limit;
use crate::files::format::Container;
pub(crate) use crate::files::format::FileKind;
use crate::files::format::FileKind::*;

const EXCHANGE: Limit = Limit::new(1 << 16, "a file of a key exchange");

/// Reading a file that should be of one kind, with messages that name any other kind.
pub trait ExpectedKind: Sized {
    /// Reads the file, and gives it to `parse`.
    fn read<T, E: Into<Failure>>(self, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Outcome<T>;

    /// Names `path` in a failure to parse its `bytes`, and their kind if that is the cause.
    fn explain<T>(self, path: &Path, bytes: &[u8], parsed: Result<T, impl Into<Failure>>) -> Outcome<T>;

    /// The failure for a file that is `found` to be of other kinds.
    fn mix_up(self, path: &Path, found: &[Self]) -> Option<Failure>;

    /// The start of a sentence about a file of this kind.
    fn said_of(self, path: &Path) -> String;

    /// Adds a hint if the file exists with the usual ending of this kind.
    fn with_forgotten_ending(self, failure: Failure, path: &Path) -> Failure;
}

impl ExpectedKind for FileKind {
    fn read<T, E: Into<Failure>>(self, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Outcome<T> {
        let limit = if matches!(self, ExchangeState | Offer | Answer) { EXCHANGE } else { Limit::KEY_OR_SIGNATURE };
        let bytes = place(path).read(limit).map_err(|error| self.with_forgotten_ending(error.into(), path))?;
        self.explain(path, &bytes, parse(&bytes))
    }

    fn explain<T>(self, path: &Path, bytes: &[u8], parsed: Result<T, impl Into<Failure>>) -> Outcome<T> {
        parsed.or_else(|error| self.mix_up(path, &Self::all_of(bytes)).map_or_else(|| Err(error).about(path), Err))
    }

    fn mix_up(self, path: &Path, found: &[Self]) -> Option<Failure> {
        found.first().filter(|_| !found.contains(&self)).map(|&found| in_place_of(self, found, path))
    }

    fn said_of(self, path: &Path) -> String {
        let is_certain =
            matches!(self, PublicKey | SecretKey | Signature | ExchangeState | ChecksumList | Manifest | KeyIn(_));
        format!("{} {} {}", Shown(path), if is_certain { "is" } else { "looks like" }, self.name())
    }

    fn with_forgotten_ending(self, failure: Failure, path: &Path) -> Failure {
        match ending_of(self).map(|ending| path.with_added_extension(ending)) {
            Some(meant) if meant.is_file() && !path.is_file() => {
                failure.with_hint(format_args!("try {}", Shown(meant.as_path())))
            }
            _ => failure,
        }
    }
}

fn ending_of(kind: FileKind) -> Option<&'static str> {
    match kind {
        PublicKey => Some("pub"),
        SecretKey => Some("key"),
        _ => None,
    }
}

fn in_place_of(needed: FileKind, found: FileKind, path: &Path) -> Failure {
    let failure = Failure::malformed(format_args!("{}, but {} is needed", found.said_of(path), needed.name()));
    let other_half = ending_of(needed).map(|ending| path.with_extension(ending)).filter(|half| half != path);
    match (found, needed, other_half) {
        (KeyIn(container), ForeignKey, _) => {
            Failure::malformed(format_args!("{}, which qtesla cannot import", found.said_of(path)))
                .with_hint(how_to_import(container))
        }
        (KeyIn(container), PublicKey, _) => failure.with_hint(how_to_import(container)),
        (PublicKey, Policy, _) => failure.with_hint("use -p for a public key"),
        (ForeignKey, PublicKey | SecretKey, _) => failure.with_hint("convert it with qtesla import"),
        (PublicKey | SecretKey, ForeignKey, _) => failure.with_hint("it is already a qtesla key, and needs no import"),
        (PublicKey | SecretKey, _, Some(half)) if path.extension() == ending_of(found).map(AsRef::as_ref) => {
            failure.with_hint(format_args!("try {}", Shown(half.as_path())))
        }
        _ => failure,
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
