//! The decision to trust a file. Every way of verifying comes through here.

use std::collections::HashSet;

use super::key::{TrustedKey, Voter};
use super::keys::TrustedKeys;
use super::policy::Policy;
use super::refusals::{self, Shortfall};
use crate::error::Cause;
use crate::files::format::{Claims, SignatureFile, Unverified};
use crate::files::hashing::FileDigest;
use crate::keys::Message;
use crate::{Algorithm, Engine, Error, Fingerprint, KeyName, Result, VerifyingKey};

/// A valid signature by a trusted key. You can get one only by verifying.
#[derive(Clone, Debug)]
pub struct Verified {
    algorithm: Algorithm,
    signer: Fingerprint,
    /// A raw signature has none.
    claims: Option<Claims>,
}

impl Verified {
    /// The signer's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The signer's fingerprint. [`TrustedKeys::name_of`] gives the name that goes with it.
    pub fn signer(&self) -> Fingerprint {
        self.signer
    }

    /// The signed time, name and comment. A raw signature has no name or comment, and the time 0.
    pub fn claims(&self) -> &Claims {
        self.signed_claims().unwrap_or(Claims::none())
    }

    pub(crate) fn signed_claims(&self) -> Option<&Claims> {
        self.claims.as_ref()
    }

    pub(super) fn raw(algorithm: Algorithm, signer: Fingerprint) -> Self {
        Self { algorithm, signer, claims: None }
    }
}

/// A signature that claims to be from a key that we trust or have revoked.
struct Candidate<'a> {
    signature: &'a Unverified,
    /// The key to check it with, or why it cannot count whatever it signs.
    key: Result<(&'a TrustedKey, &'a VerifyingKey)>,
}

impl TrustedKeys {
    /// Fails early if no signature even claims to be from a trusted key, which saves hashing a large file.
    /// Success does not verify anything: call [`verify`](Self::verify) afterwards.
    pub fn check_signers(&self, signatures: &SignatureFile) -> Result<()> {
        let mut refused = Vec::new();
        for Candidate { key, .. } in self.candidates_in(signatures)? {
            let Err(cause) = key else { return Ok(()) };
            refused.push(cause);
        }
        Err(self.best_explanation(signatures, refused))
    }

    /// Verifies content by its digest, and returns one valid signature for each signer. For a file on disk,
    /// use [`verify_path`](Self::verify_path).
    ///
    /// An untrusted, revoked or invalid signature is ignored if enough others are valid.
    ///
    /// A digest has no file name, so `Policy::default()` rejects every signature that has one, as those of
    /// the command do. Give the expected name with [`Policy::new`] and
    /// [`ExpectedName::OfFile`](super::ExpectedName::OfFile).
    pub fn verify(&self, signatures: &SignatureFile, digest: &FileDigest, policy: &Policy) -> Result<Vec<Verified>> {
        let policy = policy.at_least(self.minimum);
        let (mut verified, mut voters, mut refused) = (Vec::new(), Vec::new(), Vec::new());
        for candidate in self.candidates_in(signatures)? {
            let Unverified { algorithm, signer, claims, .. } = candidate.signature;
            match candidate.judge(digest, &policy) {
                Ok(voter) if voters.contains(&voter) => refused.push((*signer, refusals::counted_before(&voter))),
                Ok(voter) => {
                    voters.push(voter);
                    verified.push(Verified { algorithm: *algorithm, signer: *signer, claims: Some(claims.clone()) });
                }
                Err(cause) => refused.push((*signer, cause)),
            }
        }

        let needed = policy.minimum().signers();
        let required = self.required.iter().map(|name| &**name);
        let absent: Vec<_> = required.filter(|name| !voters.contains(&Voter::Signer(name))).collect();
        if verified.len() >= needed && absent.is_empty() {
            return Ok(verified);
        }
        refused.retain(|(signer, _)| verified.iter().all(|counted| counted.signer != *signer));
        if verified.is_empty() || refused.iter().any(|(_, cause)| !cause.is_rejection()) {
            return Err(self.best_explanation(signatures, refused.into_iter().map(|(_, cause)| cause).collect()));
        }
        let counted = verified.iter().map(|counted| self.name_of(counted.signer)).collect();
        let refused = refused.into_iter().map(|(signer, cause)| (self.name_of(signer), cause)).collect();
        Err(Shortfall { needed, absent, counted, refused, is_within_reach: self.has_voters(needed) }.into())
    }

    /// Removes the signatures by these keys that do not verify under `policy`, and returns their keys.
    pub(in crate::files) fn remove_stale(
        &self,
        signatures: &mut SignatureFile,
        digest: &FileDigest,
        policy: &Policy,
    ) -> Vec<KeyName> {
        let unchanged = signatures.clone();
        let is_stale = |signature: &Unverified| {
            let Some(trusted) = self.with_fingerprint(signature.signer) else { return false };
            let key = trusted.key_for(&unchanged).ok().flatten().filter(|key| key.algorithm() == signature.algorithm);
            key.is_some_and(|key| Candidate { signature, key: Ok((trusted, key)) }.judge(digest, policy).is_err())
        };
        signatures.remove_if(is_stale).into_iter().map(|signer| self.name_of(signer)).collect()
    }

    /// The signatures of strangers are left out.
    fn candidates_in<'a>(&'a self, file: &'a SignatureFile) -> Result<Vec<Candidate<'a>>> {
        let (mut candidates, mut found) = (Vec::new(), Vec::new());
        for signature in file.known()? {
            match self.with_fingerprint(signature.signer) {
                Some(trusted) => found.push((signature, trusted, trusted.key_for(file)?)),
                None => candidates.extend(self.revocations.reason_for(signature.signer).map(|reason| Candidate {
                    signature,
                    key: Err(refusals::revoked(&signature.signer.into(), reason)),
                })),
            }
        }

        for &(signature, trusted, key) in &found {
            let lattice = key.map(|key| key.halves().0);
            let alike = found.iter().filter(|(_, _, other)| other.map(|other| other.halves().0) == lattice);
            let carried = Vec::from_iter(alike.map(|(_, other, _)| other.name.fingerprint));
            let key = match (self.check_is_not_revoked(trusted, key, &carried), key) {
                (Err(revoked), _) => Err(revoked),
                (Ok(()), None) => Err(file.damage().unwrap_or_else(|| refusals::missing_key(&trusted.name))),
                (Ok(()), Some(key)) if key.algorithm() != signature.algorithm => continue,
                (Ok(()), Some(key)) => {
                    self.check_is_listed_once(trusted, key, &carried)?;
                    Ok((trusted, key))
                }
            };
            candidates.push(Candidate { signature, key });
        }
        Ok(candidates)
    }

    /// Of the reasons why signatures did not count: one that kept a signature from being checked, or else
    /// that of the signature which got furthest.
    fn best_explanation(&self, file: &SignatureFile, refused: Vec<Error>) -> Error {
        let rank = |error: &Error| match error.cause() {
            _ if !error.is_rejection() => 0,
            Cause::Revoked => 3,
            Cause::InvalidSignature => 2,
            _ => 1,
        };
        refused.into_iter().min_by_key(rank).unwrap_or_else(|| {
            let signers = Vec::from_iter(file.claimed_signers().flatten());
            if !self.keys.is_empty() && self.keys().next().is_none() {
                refusals::no_pinned_signer(&signers, self.names())
            } else {
                refusals::untrusted(&signers, self.names())
            }
        })
    }

    /// Whether so many signers could count toward a threshold.
    fn has_voters(&self, needed: usize) -> bool {
        let mut voters = HashSet::new();
        let usable = self.keys.iter().filter(|trusted| !self.is_revoked(trusted));
        usable.filter(|trusted| voters.insert(trusted.voter(trusted.given()))).take(needed).count() == needed
    }
}

impl<'a> Candidate<'a> {
    /// The vote that the signature casts.
    fn judge(self, digest: &FileDigest, policy: &Policy) -> Result<Voter<'a>> {
        let (signature, (trusted, key)) = (self.signature, self.key?);
        let (engine, message) = (Engine::current(), signature.message(digest));
        let message = Message::any(key.algorithm(), engine.kernels, &message);
        trusted.prepared(key).verify_message(&engine, &message, &signature.packed)?;
        // The claims are looked at last, so that only those that were really signed are shown.
        policy.check(&signature.claims)?;
        let signed = signature.claims.time();
        match trusted.until {
            Some(until) if signed >= until => Err(refusals::retired(&trusted.name, signed, until)),
            _ => Ok(trusted.voter(Some(key))),
        }
    }
}
