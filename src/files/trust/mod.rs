//! The decision to trust a file. Every way of verifying comes through here.

mod keys;
#[cfg(feature = "policy")]
pub(crate) mod overview;
mod policy;
#[cfg(feature = "policy")]
mod policy_file;
mod refusals;
mod revoked;
#[cfg(feature = "policy")]
pub(crate) mod settings;
mod signers;
#[cfg(feature = "policy")]
pub(crate) mod when;

use std::io::Read;

use keys::TrustedKey;
pub use keys::TrustedKeys;
pub(crate) use policy::wrong_comment;
pub use policy::{ExpectedName, Policy};
use signers::Voter;

use super::format::{Claims, SignatureFile, Unverified};
use super::hashing::{FileDigest, for_each_piece};
use crate::encoding::text::date;
use crate::error::Cause;
use crate::keys::Message;
use crate::{Algorithm, Engine, Error, Fingerprint, KeyName, MessageStream, Result, Signature};

/// A valid signature by a trusted key. You can get one only by verifying.
#[derive(Clone, Debug)]
pub struct Verified {
    algorithm: Algorithm,
    signer: Fingerprint,
    claims: Claims,
}

impl Verified {
    /// The signer's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The signer's fingerprint.
    pub fn signer(&self) -> Fingerprint {
        self.signer
    }

    /// The signed time, name and comment.
    pub fn claims(&self) -> &Claims {
        &self.claims
    }
}

impl TrustedKeys {
    /// Fails early if no signature even claims to be from a trusted key, which saves hashing a large file.
    /// Success does not verify anything: call [`verify`](Self::verify) afterwards.
    pub fn check_signers(&self, signatures: &SignatureFile) -> Result<()> {
        let (signatures, mut refused) = (signatures.known()?, Vec::new());
        for signature in &signatures {
            match self.check_is_not_revoked(signature.signer) {
                Ok(()) if self.signer_of(signature).is_some() => return Ok(()),
                other => refused.extend(other.err()),
            }
        }
        Err(self.best_explanation(&signatures, refused))
    }

    /// Verifies content by its digest, and returns one valid signature for each signer. For a file on disk,
    /// use [`verify_path`](Self::verify_path).
    ///
    /// An untrusted, revoked or invalid signature is ignored if enough others are valid.
    ///
    /// A digest has no file name, so `Policy::default()` rejects every signature that has one, as those of
    /// the command do. Give the expected name with [`Policy::new`] and [`ExpectedName::OfFile`].
    pub fn verify(&self, signatures: &SignatureFile, digest: &FileDigest, policy: &Policy) -> Result<Vec<Verified>> {
        let (signatures, policy) = (signatures.known()?, policy.at_least(&self.rules));
        let (mut verified, mut voters, mut refused) = (Vec::<Verified>::new(), Vec::new(), Vec::new());
        for &signature in &signatures {
            let Unverified { algorithm, signer, .. } = *signature;
            match self.judge(signature, digest, &policy).map(|trusted| trusted.map(TrustedKey::voter)) {
                Ok(None) => {}
                Ok(Some(voter)) if voters.contains(&voter) => {
                    let problem = match voter {
                        Voter::Key(_) => "the same lattice key has already been counted",
                        Voter::Signer(_) => "this signer has already been counted with another key",
                    };
                    refused.push((signer, Error::new(Cause::TooFewSigners, problem)));
                }
                Ok(Some(voter)) => {
                    voters.push(voter);
                    verified.push(Verified { algorithm, signer, claims: signature.claims.clone() });
                }
                Err(cause) => refused.push((signer, cause)),
            }
        }

        let (found, needed) = (verified.len(), policy.threshold.get());
        let absent = self.rules.required.iter().filter(|name| !voters.contains(&Voter::Signer(name)));
        let absent: Vec<_> = absent.map(|name| &**name).collect();
        if found >= needed && absent.is_empty() {
            return Ok(verified);
        }
        if found == 0 {
            return Err(self.best_explanation(&signatures, refused.into_iter().map(|(_, cause)| cause).collect()));
        }
        refused.retain(|(signer, _)| verified.iter().all(|counted| counted.signer != *signer));
        let counted = verified.iter().map(|counted| self.name_of(counted.signer)).collect();
        let refused = refused.into_iter().map(|(signer, cause)| (self.name_of(signer), cause)).collect();
        let is_within_reach = self.count_distinct(needed) == needed;
        Err(refusals::Shortfall { needed, absent, counted, refused, is_within_reach }.into())
    }

    /// Verifies a raw signature of `content`, and returns the key that made it. A raw signature does not
    /// name its key, so this tries each key whose algorithm [can stream](Algorithm::can_stream).
    ///
    /// Fails if these keys have rules that a raw signature cannot meet, such as a threshold.
    pub fn verify_raw(&self, signature: &Signature, content: impl Read) -> Result<(Algorithm, Fingerprint)> {
        self.check_rules_suit_raw()?;
        let length = signature.as_bytes().len();
        let keys_of = |algorithm| self.keys.iter().filter(move |trusted| trusted.key.algorithm() == algorithm);
        let fits = |set: &Algorithm| set.can_stream() && set.signature_len() == length && keys_of(*set).count() > 0;
        let algorithms: Vec<_> = Algorithm::all().filter(fits).collect();
        if algorithms.is_empty() {
            let problem =
                format!("the raw signature has {length} bytes, which does not match any trusted key's algorithm");
            return Err(Error::new(Cause::SignatureLength, problem));
        }

        let mut messages = algorithms.iter().map(|&set| MessageStream::new(set)).collect::<Result<Vec<_>>>()?;
        for_each_piece(content, |piece| {
            messages.iter_mut().for_each(|message| message.update(piece));
            messages.iter().try_for_each(MessageStream::check_length)
        })?;
        for (algorithm, message) in algorithms.into_iter().zip(messages) {
            for trusted in keys_of(algorithm) {
                match trusted.prepared().verify_stream(message.clone(), signature) {
                    Err(error) if error.cause() == Cause::InvalidSignature => {}
                    Err(error) => return Err(error),
                    Ok(()) => {
                        let signer = trusted.name.fingerprint;
                        return self.check_is_not_revoked(signer).map(|()| (algorithm, signer));
                    }
                }
            }
        }
        Err(Error::invalid_signature())
    }

    /// Removes the signatures by these keys that do not verify under `policy`, for example after a file was
    /// rebuilt. Returns the keys of the removed signatures. Signatures by other keys are kept.
    pub fn remove_stale(&self, signatures: &mut SignatureFile, digest: &FileDigest, policy: &Policy) -> Vec<KeyName> {
        let stale = signatures.remove_if(|signature| self.judge(signature, digest, policy).is_err());
        stale.into_iter().map(|signer| self.name_of(signer)).collect()
    }

    /// The key for which one signature counts, or `None` if it is a stranger's.
    fn judge(&self, signature: &Unverified, digest: &FileDigest, policy: &Policy) -> Result<Option<&TrustedKey>> {
        self.check_is_not_revoked(signature.signer)?;
        let Some(trusted) = self.signer_of(signature) else { return Ok(None) };
        let (engine, message) = (Engine::current(), signature.message(digest));
        let message = Message::any(trusted.key.algorithm(), engine.kernels, &message);
        trusted.prepared().verify_message(&engine, &message, &signature.packed)?;
        // The claims are looked at last, so that only those that were really signed are shown.
        policy.check(&signature.claims)?;
        let signed = signature.claims.time();
        match trusted.until {
            Some(until) if signed >= until => Err(Error::new(
                Cause::WrongTime,
                format!("signed at {}, but the key {} was retired at {}", date(signed), trusted.name, date(until)),
            )),
            _ => Ok(Some(trusted)),
        }
    }

    fn signer_of(&self, signature: &Unverified) -> Option<&TrustedKey> {
        self.with_fingerprint(signature.signer).filter(|trusted| trusted.key.algorithm() == signature.algorithm)
    }

    /// Of the reasons why no signature counted, that of the one which got furthest.
    fn best_explanation(&self, signatures: &[&Unverified], refused: Vec<Error>) -> Error {
        let steps_short = |cause: &Error| match cause.cause() {
            Cause::Revoked => 2,
            Cause::InvalidSignature => 1,
            _ => 0,
        };
        refused.into_iter().min_by_key(steps_short).unwrap_or_else(|| {
            refusals::untrusted(&Vec::from_iter(signatures.iter().map(|signature| signature.signer)), self.names())
        })
    }
}
