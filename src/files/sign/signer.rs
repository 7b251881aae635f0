//! Signing digests.

use crate::files::format::{Claims, SignatureFile, Unverified};
use crate::files::hashing::FileDigest;
use crate::keys::Message;
use crate::{
    Algorithm, Engine, Error, Fingerprint, MessageStream, PreparedSigningKey, PreparedVerifyingKey, Randomness, Result,
    Signature, SigningKey,
};

/// A key that is ready to sign any number of files. Threads may share it.
///
/// A faulty signature can reveal the key, so each is verified before it is returned, with a key
/// that was prepared separately from the packed public key.
#[derive(Debug)]
pub struct FileSigner {
    key: PreparedSigningKey,
    checker: PreparedVerifyingKey,
    fingerprint: Fingerprint,
    randomness: Randomness,
}

impl FileSigner {
    /// Prepares `key`.
    pub fn new(key: &SigningKey, randomness: Randomness) -> Self {
        Self { key: key.prepare(), checker: key.verifying_key().prepare(), fingerprint: key.fingerprint(), randomness }
    }

    /// The fingerprint of the key.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The algorithm of the key.
    pub fn algorithm(&self) -> Algorithm {
        self.checker.algorithm()
    }

    /// A signature file with this key's block alone.
    pub fn sign(&self, digest: &FileDigest, claims: &Claims) -> Result<SignatureFile> {
        let (engine, algorithm) = (Engine::current(), self.key.algorithm());
        let mut block = Unverified { algorithm, signer: self.fingerprint, claims: claims.clone(), packed: Vec::new() };
        let bytes = block.message(digest);
        let message = || Message::any(algorithm, engine.kernels, &bytes);
        block.packed = self.key.sign_message(&engine, &message(), &*self.randomness.coins()?).into();
        self.checker.verify_message(&engine, &message(), &block.packed).map_err(|_| Error::Fault)?;
        Ok(SignatureFile::of(block))
    }

    /// A raw signature of the content itself, as other qTESLA software expects.
    pub fn sign_raw(&self, content: MessageStream) -> Result<Signature> {
        let signature = self.key.sign_stream(content.clone(), self.randomness)?;
        self.checker.verify_stream(content, &signature).map_err(|_| Error::Fault)?;
        Ok(signature)
    }
}
