//! Raw signatures, which name no key and claim nothing.

use std::io::Read;

use super::decision::Verified;
use super::keys::TrustedKeys;
use super::policy::Policy;
use crate::error::Cause;
use crate::files::hashing::for_each_piece;
use crate::{Algorithm, Error, MessageStream, Result, Signature};

impl TrustedKeys {
    /// Verifies a raw signature of `content`. A raw signature does not name its key, so this tries each key
    /// whose algorithm [can stream](Algorithm::can_stream).
    ///
    /// Fails if these keys have rules that a raw signature cannot meet, such as a threshold.
    pub fn verify_raw(&self, signature: &Signature, content: impl Read) -> Result<Verified> {
        self.check_suits_raw(&Policy::default())?;
        let length = signature.as_bytes().len();
        let fits = |set: &Algorithm| set.can_stream() && set.signature_len() == length;
        let is_trusted = |set: &Algorithm| self.keys().any(|key| key.algorithm() == *set);
        let algorithms: Vec<_> = Algorithm::all().filter(fits).filter(is_trusted).collect();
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
            for trusted in &self.keys {
                let Some(key) = trusted.given().filter(|key| key.algorithm() == algorithm) else { continue };
                match trusted.prepared(key).verify_stream(message.clone(), signature) {
                    Err(error) if error.cause() == Cause::InvalidSignature => continue,
                    verified => verified?,
                }
                self.check_is_not_revoked(trusted, Some(key), &[])?;
                return Ok(Verified::raw(algorithm, trusted.name.fingerprint));
            }
        }
        Err(Error::invalid_signature())
    }

    /// Fails if these keys or `policy` ask for something that a raw signature cannot show.
    pub(crate) fn check_suits_raw(&self, policy: &Policy) -> Result<()> {
        let policy = policy.at_least(self.minimum);
        let demands = [
            (policy.minimum().signers() > 1, "a threshold above 1"),
            (policy.minimum().since.is_some(), "a time (since)"),
            (policy.has_comment(), "a comment"),
            (policy.has_exact_name(), "a name"),
            (!self.required.is_empty(), "a required signer (require)"),
            (self.keys.iter().any(|trusted| trusted.until.is_some()), "a retired key (until)"),
            (self.keys.iter().any(|trusted| trusted.is_pinned()), "a fingerprint without its public key"),
        ];
        match demands.into_iter().find(|(is_made, _)| *is_made) {
            Some((_, demand)) => {
                Err(Error::new(Cause::Usage, format!("a raw signature cannot be checked against {demand}")))
            }
            None => Ok(()),
        }
    }
}
