//! Secret keys.

use std::fmt;
use std::sync::OnceLock;

use zeroize::Zeroizing;

use super::{Message, fresh_bytes, hybrid};
use crate::core::scheme::{Expansion, Signed, Signer};
use crate::secret::{Buffer, leaving_no_trace};
use crate::{Algorithm, Engine, Error, Fingerprint, MessageStream, Randomness, Result, Signature, VerifyingKey};

/// A secret key, together with its public key. It is wiped from memory when dropped.
#[derive(Clone)]
pub struct SigningKey {
    /// Kept if the algorithm's key files store seeds.
    seed: Option<Buffer<u8>>,
    packed: Buffer<u8>,
    public: VerifyingKey,
    expansion: Expansion,
    fingerprint: OnceLock<Fingerprint>,
}

impl SigningKey {
    /// Generates a key from the operating system's random source.
    pub fn generate(algorithm: Algorithm) -> Result<Self> {
        Ok(Self::from_seed(algorithm, &*fresh_bytes()?))
    }

    /// Derives a key from `seed`, which must be secret and uniformly random.
    ///
    /// **Never use one seed for two algorithms.** The keys would be related, and their deterministic
    /// signatures of one message can reveal the secret.
    ///
    /// For qTESLA the seed is the authors' pre-seed, and for ML-DSA it is ξ in FIPS 204. It gives the same
    /// key in every release. That is not guaranteed for TESLA and TESLA#, so store those keys and not their
    /// seeds.
    pub fn from_seed(algorithm: Algorithm, seed: &[u8; 32]) -> Self {
        let engine = Engine::current();
        let mut keys = leaving_no_trace(|| algorithm.scheme().generate(&engine, seed));
        if algorithm.is_hybrid() {
            keys.public.extend(hybrid::SigningKey::from_seed(engine.kernels, seed).public_key());
        }
        Self {
            seed: algorithm.scheme().about().has_stable_seeds.then(|| Buffer::copy_of(seed)),
            packed: keys.secret,
            public: VerifyingKey::trusting(algorithm, keys.public),
            expansion: keys.expansion,
            fingerprint: OnceLock::new(),
        }
    }

    /// Parses a raw secret key. Fails if the key is inconsistent, or if signing with it would leak it.
    pub fn from_bytes(algorithm: Algorithm, packed: &[u8]) -> Result<Self> {
        algorithm.check_key_length("secret key", packed.len(), Algorithm::secret_key_len)?;
        if let Some(seed) = packed.first_chunk().filter(|_| algorithm.scheme().about().secret_is_seed) {
            return Ok(Self::from_seed(algorithm, seed));
        }
        let invalid = |flaw| Error::malformed(format!("this is not a valid {algorithm} secret key: {flaw}"));
        let checked = leaving_no_trace(|| algorithm.scheme().public_key_of(&Engine::current(), packed));
        let (public, expansion) = checked.map_err(invalid)?;
        Ok(Self {
            seed: None,
            packed: Buffer::copy_of(packed),
            public: VerifyingKey::trusting(algorithm, public),
            expansion,
            fingerprint: OnceLock::new(),
        })
    }

    /// Returns the raw secret key, which for ML-DSA is the seed. Fails for a hybrid key.
    pub fn to_bytes(&self) -> Result<Zeroizing<Vec<u8>>> {
        if self.algorithm().is_hybrid() {
            return Err(self.algorithm().no_packed_secret());
        }
        let seed = self.seed().filter(|_| self.algorithm().scheme().about().secret_is_seed);
        Ok(Zeroizing::new(seed.unwrap_or(&self.packed).to_vec()))
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.public.algorithm()
    }

    /// The public key.
    pub fn verifying_key(&self) -> &VerifyingKey {
        &self.public
    }

    /// Signs a raw message, as [`PreparedSigningKey::sign`] does with fresh randomness.
    pub fn sign(&self, message: &[u8]) -> Result<Signature> {
        self.sign_raw(message, &*Randomness::Fresh.coins()?)
    }

    pub(super) fn sign_raw(&self, message: &[u8], coins: &[u8; 32]) -> Result<Signature> {
        let (algorithm, engine) = (self.algorithm(), Engine::current());
        let message = Message::raw(algorithm, engine.kernels, message)?;
        let lattice =
            leaving_no_trace(|| algorithm.scheme().sign_once(&engine, &self.packed, &message.for_scheme, coins));
        Ok(joined(lattice, self.ed25519(&engine).as_ref(), &message))
    }

    /// Precomputes what all signatures with this key have in common, so that signing many messages is
    /// faster.
    pub fn prepare(&self) -> PreparedSigningKey {
        let (algorithm, engine) = (self.algorithm(), Engine::current());
        PreparedSigningKey {
            algorithm,
            lattice: leaving_no_trace(|| algorithm.scheme().signer_after(&engine, &self.packed, &self.expansion)),
            ed25519: self.ed25519(&engine),
        }
    }

    fn ed25519(&self, engine: &Engine) -> Option<hybrid::SigningKey> {
        let seed = self.seed().filter(|_| self.algorithm().is_hybrid())?;
        Some(hybrid::SigningKey::from_seed(engine.kernels, seed))
    }

    /// That of the public key, which loading a key and signing with it both need.
    pub(crate) fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| self.public.fingerprint())
    }

    pub(crate) fn seed(&self) -> Option<&[u8]> {
        self.seed.as_deref()
    }

    pub(crate) fn packed(&self) -> &[u8] {
        &self.packed
    }
}

/// A secret key that is prepared for signing many messages. Threads can share it. It is wiped from memory
/// when dropped.
///
/// ```
/// use qtesla::{Algorithm, Randomness, SigningKey};
///
/// let key = SigningKey::generate(Algorithm::default())?;
/// let (signer, verifier) = (key.prepare(), key.verifying_key().prepare());
/// for message in ["one", "two", "three"] {
///     let signature = signer.sign(message.as_bytes(), Randomness::Fresh)?;
///     verifier.verify(message.as_bytes(), &signature)?;
/// }
/// # Ok::<(), qtesla::Error>(())
/// ```
pub struct PreparedSigningKey {
    algorithm: Algorithm,
    lattice: Box<dyn Signer>,
    ed25519: Option<hybrid::SigningKey>,
}

impl PreparedSigningKey {
    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Signs a raw message. Fails if the message starts with `qtesla file signature` and a zero byte,
    /// because its signature could then pass as a file signature.
    pub fn sign(&self, message: &[u8], randomness: Randomness) -> Result<Signature> {
        self.sign_raw(message, &*randomness.coins()?)
    }

    /// Like [`sign`](Self::sign), for a message that arrived in pieces.
    pub fn sign_stream(&self, message: MessageStream, randomness: Randomness) -> Result<Signature> {
        Ok(self.sign_message(&Engine::current(), &message.finish(self.algorithm)?, &*randomness.coins()?))
    }

    /// The number of attempts that the [deterministic](Randomness::Deterministic) signature of `message`
    /// takes, for benchmarks. Returns `None` for ML-DSA, which does not report it.
    pub fn attempts_for(&self, message: &[u8]) -> Option<usize> {
        let engine = Engine::current();
        let message = Message::any(self.algorithm, engine.kernels, message);
        Some(leaving_no_trace(|| self.lattice.sign(&engine, &message.for_scheme, &[0; 32])).attempts)
            .filter(|&count| count > 0)
    }

    pub(super) fn sign_raw(&self, message: &[u8], coins: &[u8; 32]) -> Result<Signature> {
        let engine = Engine::current();
        Ok(self.sign_message(&engine, &Message::raw(self.algorithm, engine.kernels, message)?, coins))
    }

    pub(crate) fn sign_message(&self, engine: &Engine, message: &Message, coins: &[u8; 32]) -> Signature {
        let lattice = leaving_no_trace(|| self.lattice.sign(engine, &message.for_scheme, coins));
        joined(lattice, self.ed25519.as_ref(), message)
    }
}

/// The lattice signature, and after it that of a hybrid's other half.
fn joined(Signed { mut signature, .. }: Signed, ed25519: Option<&hybrid::SigningKey>, message: &Message) -> Signature {
    if let Some(ed25519) = ed25519 {
        signature.extend(ed25519.sign(message.whole));
    }
    signature.into()
}

impl fmt::Debug for SigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SigningKey").field("algorithm", &self.algorithm()).finish_non_exhaustive()
    }
}

impl fmt::Debug for PreparedSigningKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedSigningKey").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}
