//! Signing only what a colleague has already signed.

use std::io::ErrorKind;
use std::path::PathBuf;

use super::destination::Destination;
use super::signer::FileSigner;
use crate::encoding::text::Shown;
use crate::error::{Cause, InFile};
use crate::files::disk::Companion;
use crate::files::format::{Claims, SignatureFile};
use crate::files::hashing::FileDigest;
use crate::files::trust::{ExpectedName, Policy, TrustedKeys, Verified, wrong_comment};
use crate::{Error, Result};

/// The signatures that must be there before ours is added.
#[derive(Debug)]
pub(crate) struct Required {
    /// Each needs a valid signature by one of its keys. Messages call it by the path.
    pub key_sets: Vec<(PathBuf, TrustedKeys)>,
    /// Whether our signature takes their comment. Otherwise they must have ours.
    pub takes_comment: bool,
    /// Whether our signature takes the earliest of their times.
    pub takes_time: bool,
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
        let earliest = self.check(signer, at, digest, claims, comment)?;
        let claims = claims.clone().with_comment(earliest.comment().unwrap_or_default())?;
        Ok(if self.takes_time { claims.with_time_of(&earliest) } else { claims })
    }

    /// For when the lock is held. Another signer may have replaced the signatures since the first check.
    pub(super) fn check_again(
        &self,
        signer: &FileSigner,
        at: &Destination,
        digest: &FileDigest,
        claims: &Claims,
    ) -> Result<()> {
        self.check(signer, at, digest, claims, Some(claims.comment().unwrap_or_default())).map(drop)
    }

    /// Returns the claims of the earliest required signature. All have its comment.
    fn check(
        &self,
        signer: &FileSigner,
        at: &Destination,
        digest: &FileDigest,
        claims: &Claims,
        comment: Option<&str>,
    ) -> Result<Claims> {
        let (signed, files) = (at.signed().path(), earlier_signatures(at)?);
        let mut policy = Policy::new(claims.name().map_or(ExpectedName::OfStream, ExpectedName::Exactly));
        if let Some(comment) = comment {
            policy = policy.with_comment(comment);
        }

        let mut found: Vec<Claims> = Vec::new();
        for (path, trusted) in &self.key_sets {
            // A success comes first, and then the failure that got furthest.
            let outcomes = files.iter().map(|file| by_others(trusted, file, signer, digest, &policy));
            let best =
                outcomes.min_by_key(|outcome| outcome.as_ref().err().map(|error| error.cause() == Cause::Untrusted));
            let hint = format!("a valid signature by a key in {} is required first", Shown(&**path));
            let verified =
                best.expect("there is a signature file").map_err(|error| error.with_hint(hint).in_file(signed))?;
            found.extend(verified.iter().map(|signature| signature.claims().clone()));
        }
        let first = found[0].comment();
        if let Some(other) = found.iter().find(|other| other.comment() != first) {
            let differs = wrong_comment(other.comment().unwrap_or_default(), first.unwrap_or_default());
            return Err(differs.with_hint("the required signatures must all have the same comment").in_file(signed));
        }
        Ok(found.into_iter().min_by_key(Claims::time).expect("each set of keys has a signature"))
    }
}

/// The signature files where ours goes and in the usual place. There is at least one.
fn earlier_signatures(at: &Destination) -> Result<Vec<SignatureFile>> {
    let mut files = Vec::new();
    for place in [Some(at), at.usual_elsewhere()?.as_ref()].into_iter().flatten() {
        let text = place.peek()?;
        if !text.is_empty() {
            files.push(SignatureFile::parse_for(&text, |_| false).in_file(place.path())?);
        }
    }
    if files.is_empty() {
        let usual = Companion::Signature.place(None, at.signed().path())?;
        let missing = Error::new(Cause::Io(ErrorKind::NotFound), "there is no signature yet").in_file(usual.path());
        return Err(missing.with_hint("a required signer must sign before you do"));
    }
    Ok(files)
}

fn by_others(
    trusted: &TrustedKeys,
    file: &SignatureFile,
    signer: &FileSigner,
    digest: &FileDigest,
    policy: &Policy,
) -> Result<Vec<Verified>> {
    let mut of_others = file.clone();
    let own = of_others.remove_if(|signature| trusted.is_form_of(signature.signer, signer.key()));
    trusted.verify(&of_others, digest, policy).map_err(|error| match error.cause() {
        Cause::Untrusted if !own.is_empty() => {
            Error::new(Cause::Untrusted, "signed only by your own key, which does not count")
        }
        _ => error,
    })
}
