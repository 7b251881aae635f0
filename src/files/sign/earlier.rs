//! What becomes of the signatures that a file already has.

use std::path::Path;

use super::signer::FileSigner;
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::format::{Claims, SignatureFile, Unverified};
use crate::files::hashing::FileDigest;
use crate::files::trust::{ExpectedName, Policy, TrustedKeys};
use crate::files::warning::{Concern, Warnings};
use crate::{Error, Result};

#[derive(Clone, Copy, Debug)]
pub(super) enum Earlier<'a> {
    /// Other keys' signatures stay. If they seem to be for another release, nothing is signed.
    Guarded,
    /// They stay whatever they say, except those by the keys in `stale` that no longer verify.
    Appended {
        stale: Option<&'a TrustedKeys>,
    },
    Replaced,
}

impl Earlier<'_> {
    pub(super) fn appends(self) -> bool {
        matches!(self, Self::Appended { .. })
    }

    pub(super) fn replaces(self) -> bool {
        matches!(self, Self::Replaced)
    }

    /// Whether a manifest with these `signatures` must stay as it is.
    pub(super) fn binds_manifest(self, signatures: &SignatureFile, signer: &FileSigner) -> bool {
        self.appends() || has_other_signer(signatures, signer)
    }

    /// Fails if other keys have signed, and the signatures that are `kept` at `path` seem to be for another
    /// release than `digest` with `claims`.
    pub(super) fn check_may_join(
        self,
        kept: Option<&SignatureFile>,
        signer: &FileSigner,
        claims: &Claims,
        digest: &FileDigest,
        path: &Path,
    ) -> Result<()> {
        let Some(kept) = kept.filter(|kept| !self.appends() && has_other_signer(kept, signer)) else { return Ok(()) };
        if let Some(other) = other_comment(kept, signer, claims) {
            let own = claims.comment().unwrap_or_default();
            let problem = format!("another key has signed with the comment {other:?}, but yours is {own:?}");
            return Err(Error::new(Cause::OthersHaveAnotherComment, problem).in_file(path));
        }
        // Without the other public keys, only our own signature can show that the content has changed.
        let mut own = readable(kept).filter(|signature| signature.signer == signer.fingerprint());
        if own.any(|signature| !signer.has_signed_digest(signature, digest)) {
            let problem = "the content has changed since you signed it, and other keys have signed too";
            return Err(Error::new(Cause::OthersSignedOlderContent, problem).in_file(path));
        }
        Ok(())
    }

    /// Also gives the advice about what stays.
    pub(super) fn without_stale(
        self,
        mut kept: SignatureFile,
        signer: &FileSigner,
        digest: &FileDigest,
        claims: &Claims,
        path: &Path,
        warnings: &mut Warnings,
    ) -> SignatureFile {
        if let Self::Appended { stale: Some(keys) } = self {
            let policy = Policy::new(claims.name().map_or(ExpectedName::Any, ExpectedName::OfFile));
            for key in keys.remove_stale(&mut kept, digest, &policy) {
                if key.fingerprint() != signer.fingerprint() {
                    warnings.add(Concern::StaleSignature(key), Shown(path));
                }
            }
        }
        if let Some(other) = other_comment(&kept, signer, claims) {
            let own = claims.comment().unwrap_or_default();
            warnings
                .add(Concern::DifferentComment, format_args!("{} ({other:?}, while yours is {own:?})", Shown(path)));
        }
        kept
    }
}

/// A signature in a newer format is somebody's too.
pub(super) fn has_other_signer(signatures: &SignatureFile, signer: &FileSigner) -> bool {
    signatures.claimed_signers().any(|claimed| claimed != Some(signer.fingerprint()))
}

pub(super) fn readable(signatures: &SignatureFile) -> impl Iterator<Item = &Unverified> {
    signatures.known().into_iter().flatten()
}

fn other_comment<'a>(signatures: &'a SignatureFile, signer: &FileSigner, claims: &Claims) -> Option<&'a str> {
    let mut others = readable(signatures).filter(|signature| signature.signer != signer.fingerprint());
    let other = others.find(|signature| signature.claims.comment() != claims.comment())?;
    Some(other.claims.comment().unwrap_or_default())
}
