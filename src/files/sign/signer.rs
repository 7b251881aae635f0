//! Signing digests.

use std::fmt::{self, Display};
use std::sync::Arc;

use super::external::External;
use crate::error::Cause;
use crate::files::format::{Claims, SignatureFile, SignerKey, Unverified};
use crate::files::hashing::FileDigest;
use crate::keys::Message;
use crate::{
    Algorithm, Engine, Error, Fingerprint, MessageStream, PreparedSigningKey, PreparedVerifyingKey, Randomness, Result,
    Signature, SigningKey, VerifyingKey,
};

/// A key that is ready to sign files and folders. Signing starts here: create one, and call
/// [`sign_path`](Self::sign_path). Threads can share it.
///
/// A signature that a hardware fault has corrupted can reveal the key. So each new signature is verified
/// before it is returned, with a separately prepared public key.
pub struct FileSigner {
    key: Key,
    public: VerifyingKey,
    checker: PreparedVerifyingKey,
    fingerprint: Fingerprint,
    /// The public key as signature files carry it, unless they are not to.
    carried: Option<Arc<SignerKey>>,
}

impl fmt::Debug for FileSigner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("FileSigner")
            .field("key", &self.key)
            .field("fingerprint", &self.fingerprint)
            .finish_non_exhaustive()
    }
}

#[derive(Debug)]
enum Key {
    Own(PreparedSigningKey, Randomness),
    External(External),
}

impl FileSigner {
    /// Prepares `key` for signing.
    pub fn new(key: &SigningKey, randomness: Randomness) -> Self {
        Self::of(Key::Own(key.prepare(), randomness), key.verifying_key(), key.fingerprint())
    }

    /// Signs with a secret key that stays in a hardware token or a key service. `sign` receives a message,
    /// and returns the bytes of its signature. For ML-DSA, use the pure form with an empty context. The
    /// message has at most 2,196 bytes.
    ///
    /// Calls to `sign` never overlap. If one fails, or returns a signature that does not verify with `key`,
    /// the error has [`Code::Signer`](crate::Code::Signer). `sign` is then never called again, because a token locks after a
    /// few wrong PINs.
    ///
    /// ```
    /// use qtesla::files::{Claims, FileSigner, Signed};
    ///
    /// fn sign_release(ask_the_vault: fn(&[u8]) -> std::io::Result<Vec<u8>>) -> qtesla::Result<Signed> {
    ///     let key = qtesla::VerifyingKey::from_armor(std::fs::read("release.pub")?)?;
    ///     FileSigner::external(&key, ask_the_vault).sign_path("dist", &Claims::now())
    /// }
    /// ```
    pub fn external<E: Display>(
        key: &VerifyingKey,
        mut sign: impl FnMut(&[u8]) -> std::result::Result<Vec<u8>, E> + Send + 'static,
    ) -> Self {
        let external = External::new(Box::new(move |message| sign(message).map_err(|cause| cause.to_string())));
        Self::of(Key::External(external), key, key.fingerprint())
    }

    fn of(key: Key, public: &VerifyingKey, fingerprint: Fingerprint) -> Self {
        let carried = SignerKey::of(public, fingerprint).map(Arc::new);
        Self { key, public: public.clone(), checker: public.prepare(), fingerprint, carried }
    }

    /// Leaves the public key out of the signature files. They are smaller, but cannot be verified with only a
    /// [fingerprint](crate::files::TrustedKeys::from_fingerprints). TESLA's keys are always left out.
    #[must_use]
    pub fn without_public_key(self) -> Self {
        Self { carried: None, ..self }
    }

    /// The fingerprint of the key.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// The algorithm of the key.
    pub fn algorithm(&self) -> Algorithm {
        self.checker.algorithm()
    }

    /// Signs a digest, and returns a signature file with this one signature and its public key.
    pub fn sign(&self, digest: &FileDigest, claims: &Claims) -> Result<SignatureFile> {
        let (engine, algorithm) = (Engine::current(), self.algorithm());
        let mut block = Unverified { algorithm, signer: self.fingerprint, claims: claims.clone(), packed: Vec::new() };
        let bytes = block.message(digest);
        let message = || Message::any(algorithm, engine.kernels, &bytes);
        let verifies = |packed: &[u8]| self.checker.verify_message(&engine, &message(), packed).is_ok();
        block.packed = match &self.key {
            Key::Own(key, randomness) => {
                let packed: Vec<u8> = key.sign_message(&engine, &message(), &*randomness.coins()?).into();
                Some(packed).filter(|packed| verifies(packed)).ok_or_else(fault)?
            }
            Key::External(external) => external.sign(&bytes, algorithm, verifies)?,
        };
        Ok(SignatureFile::of(block, self.carried.clone()))
    }

    /// Makes a raw signature of the content itself, as other qTESLA software expects. This fails for an
    /// [external](Self::external) key.
    pub fn sign_raw(&self, content: MessageStream) -> Result<Signature> {
        let Key::Own(key, randomness) = &self.key else {
            return Err(Error::malformed("an external signer cannot make raw signatures"));
        };
        let signature = key.sign_stream(content.clone(), *randomness)?;
        self.checker.verify_stream(content, &signature).map_err(|_| fault())?;
        Ok(signature)
    }

    pub(super) fn key(&self) -> &VerifyingKey {
        &self.public
    }

    /// Whether `signature` is this key's raw signature of `content`.
    pub(super) fn has_signed(&self, content: MessageStream, signature: &Signature) -> bool {
        self.checker.verify_stream(content, signature).is_ok()
    }

    /// Whether `signature` is this key's, and is valid for `digest` with its own claims.
    pub(super) fn has_signed_digest(&self, signature: &Unverified, digest: &FileDigest) -> bool {
        let (engine, message) = (Engine::current(), signature.message(digest));
        let message = Message::any(self.algorithm(), engine.kernels, &message);
        self.checker.verify_message(&engine, &message, &signature.packed).is_ok()
    }

    pub(super) fn is_external(&self) -> bool {
        matches!(self.key, Key::External(_))
    }

    /// Spares reading what could not be signed.
    pub(super) fn check_has_not_failed(&self) -> Result<()> {
        if let Key::External(external) = &self.key { external.check_has_not_failed() } else { Ok(()) }
    }
}

fn fault() -> Error {
    Error::new(Cause::Unreadable, "the new signature failed its own check and was discarded")
        .with_hint("check this machine for faulty hardware")
}
