//! Signing only what a colleague has already signed.

use std::path::PathBuf;

use super::FileSigner;
use super::destination::Destination;
use crate::error::{Cause, InFile};
use crate::files::disk::Limit;
use crate::files::format::{Claims, SignatureFile};
use crate::files::hashing::FileDigest;
use crate::files::trust::{ExpectedName, Policy, TrustedKeys};
use crate::{Code, Error, Result};

/// The signatures that must be there before ours is added.
#[derive(Debug)]
pub struct Required {
    /// Each needs a valid signature by one of its keys. Messages call it by the path.
    pub key_sets: Vec<(PathBuf, TrustedKeys)>,
    /// Whether our signature takes their comment. Otherwise they must have ours.
    pub takes_comment: bool,
}

impl Required {
    /// Checks the signatures of the content with this `digest`, and returns the claims to sign with.
    pub(super) fn claims_for(
        &self,
        signer: &FileSigner,
        at: &Destination,
        digest: &FileDigest,
        claims: &Claims,
    ) -> Result<Claims> {
        let comment = (!self.takes_comment).then(|| claims.comment().unwrap_or_default());
        let agreed = self.common_comment(signer, at, digest, claims, comment)?;
        claims.clone().with_comment(&agreed)
    }

    /// For when the lock is held. Another signer may have replaced the signatures since the first check.
    pub(super) fn check_again(
        &self,
        signer: &FileSigner,
        at: &Destination,
        digest: &FileDigest,
        claims: &Claims,
    ) -> Result<()> {
        self.common_comment(signer, at, digest, claims, Some(claims.comment().unwrap_or_default())).map(drop)
    }

    fn common_comment(
        &self,
        signer: &FileSigner,
        destination: &Destination,
        digest: &FileDigest,
        claims: &Claims,
        comment: Option<&str>,
    ) -> Result<String> {
        let place = destination.earlier_signatures()?;
        let on_missing = |cause: &Error| {
            (Code::of(cause) == Code::Missing).then(|| "a required signer must sign before you do".into())
        };
        let text = place.read(Limit::KEY_OR_SIGNATURE).map_err(|error| error.explained(on_missing))?;
        let signatures = SignatureFile::parse(text).in_file(place.path())?;
        let mut policy = Policy::new(claims.name().map_or(ExpectedName::OfStream, ExpectedName::Exactly));
        if let Some(comment) = comment {
            policy = policy.with_comment(comment);
        }

        let mut comments = Vec::new();
        for (path, trusted) in &self.key_sets {
            let mut of_others = signatures.clone();
            let own = of_others.remove_if(|signature| trusted.is_form_of(signature.signer, signer.key()));
            let verified = trusted.verify(&of_others, digest, &policy).map_err(|cause| match cause.cause() {
                Cause::Untrusted if !own.is_empty() => {
                    Error::new(Cause::Untrusted, "signed only by your own key, which does not count")
                }
                _ => cause,
            });
            let hint = |_: &Error| Some(format!("a valid signature by a key in {} is required first", path.display()));
            let verified = verified.map_err(|cause| cause.explained(hint).in_file(destination.signed().path()))?;
            comments.extend(verified.iter().map(|it| it.claims().comment().unwrap_or_default().to_owned()));
        }
        match comments.iter().find(|other| **other != comments[0]) {
            None => Ok(comments.into_iter().next().unwrap_or_default()),
            Some(other) => {
                let cause = crate::files::trust::wrong_comment(other, &comments[0]);
                let hint = "the required signatures must all have the same comment";
                Err(cause.with_hint(hint).in_file(destination.signed().path()))
            }
        }
    }
}
