//! The errors that say why signatures did not count.

use super::key::Voter;
use crate::encoding::text::{date, first_few};
use crate::error::Cause;
use crate::{Error, Fingerprint, KeyName};

fn whole<'a>(names: impl ExactSizeIterator<Item = &'a KeyName>) -> String {
    match names.len() {
        0 => "none, perhaps because all keys are commented out".into(),
        _ => first_few(names.map(|name| format!("{name:#}"))),
    }
}

pub(super) fn untrusted<'a>(signers: &[Fingerprint], trusted: impl ExactSizeIterator<Item = &'a KeyName>) -> Error {
    let (signers, trusted) = (first_few(signers.iter()), whole(trusted));
    Error::new(Cause::Untrusted, format!("not signed by a trusted key (signed by: {signers}; trusted: {trusted})"))
}

pub(super) fn no_pinned_key<'a>(keys: impl ExactSizeIterator<Item = &'a KeyName>) -> Error {
    Error::new(Cause::Unpinned, format!("none of the public keys has a pinned fingerprint (keys: {})", whole(keys)))
}

pub(super) fn no_pinned_signer<'a>(
    signers: &[Fingerprint],
    pinned: impl ExactSizeIterator<Item = &'a KeyName>,
) -> Error {
    let (pinned, signers) = (whole(pinned), first_few(signers.iter()));
    Error::new(Cause::Unpinned, format!("not signed by a pinned key (expected: {pinned}; found: {signers})"))
}

pub(super) fn missing_key(key: &KeyName) -> Error {
    Error::new(Cause::MissingKey, format!("the signature file does not carry the pinned key {key:#}"))
}

pub(super) fn listed_twice(key: &KeyName, signer: &str) -> Error {
    Error::malformed(format!("the key {key} is listed twice, the second time for {signer:?}"))
}

pub(super) fn retired(key: &KeyName, signed: u64, until: u64) -> Error {
    Error::new(
        Cause::WrongTime,
        format!("signed at {}, but the key {key} was retired at {}", date(signed), date(until)),
    )
}

pub(super) fn counted_before(voter: &Voter) -> Error {
    let problem = match voter {
        Voter::Signer(_) => "this signer has already been counted with another key",
        _ => "the same lattice key has already been counted",
    };
    Error::new(Cause::TooFewSigners, problem)
}

pub(super) fn revoked_with(key: &KeyName, twin: &KeyName, reason: Option<&str>) -> Error {
    let reason = reason.map_or(String::new(), |reason| format!(": {reason}"));
    revoked(key, Some(&format!("together with {twin}, which has the same lattice key{reason}")))
}

pub(super) fn revoked(key: &KeyName, reason: Option<&str>) -> Error {
    match reason {
        Some(reason) => Error::new(Cause::Revoked, format!("the key {key} is revoked: {reason}")),
        None => Error::new(Cause::Revoked, format!("the key {key} is revoked")),
    }
}

/// Some signatures are valid, but too few signers have signed, or a required signer has not.
pub(super) struct Shortfall<'a> {
    pub(super) needed: usize,
    /// The required signers who have no valid signature.
    pub(super) absent: Vec<&'a str>,
    pub(super) counted: Vec<KeyName>,
    /// The other trusted or revoked keys that signed, and why each signature did not count.
    pub(super) refused: Vec<(KeyName, Error)>,
    /// Whether enough signers are trusted, and not revoked, to meet the threshold at all.
    pub(super) is_within_reach: bool,
}

impl From<Shortfall<'_>> for Error {
    fn from(Shortfall { needed, absent, counted, refused, is_within_reach }: Shortfall) -> Self {
        let mut parts = Vec::new();
        if counted.len() < needed {
            parts.push(format!("too few signers: only {} of the {needed} needed", counted.len()));
        }
        if !absent.is_empty() {
            parts.push(format!("a signature by {} is required", absent.join(" and ")));
        }
        if !is_within_reach {
            parts.push("too few keys are trusted to reach that number".into());
        }

        let mut account = Vec::from_iter(counted.iter().map(KeyName::to_string)).join(", ");
        for (name, cause) in refused {
            account += &match cause.cause() {
                Cause::Revoked => format!("; {}", cause.problem()),
                _ => format!("; not counted: {name}: {}", cause.problem()),
            };
        }
        let cause = if is_within_reach { Cause::TooFewSigners } else { Cause::TooFewKeys };
        Self::new(cause, format!("{} (counted: {account})", parts.join(", and ")))
    }
}
