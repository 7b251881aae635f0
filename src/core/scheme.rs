//! What every signature scheme offers to the rest of the library.

use std::fmt;
use std::sync::Arc;

use super::engine::Engine;
use super::polynomial::Factors;
use super::xof::Strength;
use super::xof::lanes::{self, Job};
use crate::secret::Buffer;

/// The status of a parameter set, which tells you whether it is fit for use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Status {
    /// One of the authors' final sets.
    Current,
    /// Replaced by a later revision.
    Superseded,
    /// Withdrawn by its authors.
    Withdrawn,
    /// For study and measurement only.
    Research,
    /// A set of ML-DSA, which FIPS 204 standardizes.
    Standard,
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Current => "current",
            Self::Superseded => "superseded",
            Self::Withdrawn => "withdrawn",
            Self::Research => "research",
            Self::Standard => "standard",
        })
    }
}

/// The facts about a set that are not arithmetic.
#[derive(Clone, Copy)]
pub(crate) struct About {
    pub(crate) name: &'static str,
    /// The scheme that it is a set of.
    pub(crate) family: &'static str,
    pub(crate) status: Status,
    /// Why the status is not "current" or "standard".
    pub(crate) caution: Option<&'static str>,
    pub(crate) claim: Claim,
    /// The authors' estimate for the lattice problem alone, where that is another figure than their claim.
    pub(crate) lattice_hardness: Option<&'static str>,
    pub(crate) identifier: Option<Identifier>,
    /// The crate that computes it, unless this one does.
    pub(crate) provider: Option<&'static str>,
    /// Whether a seed gives the same keys in every release. Only then may a file hold the seed alone, and
    /// may a hybrid take its Ed25519 key from it.
    pub(crate) has_stable_seeds: bool,
    /// Whether the seed is also the packed secret key that users see. The longer one that
    /// [`Scheme::generate`] gives is then never stored.
    pub(crate) secret_is_seed: bool,
}

impl About {
    /// A set of ours with formats of our own. Other sets say how they differ from that.
    pub(crate) const fn research(
        family: &'static str,
        name: &'static str,
        claim: Claim,
        caution: &'static str,
    ) -> Self {
        Self {
            name,
            family,
            status: Status::Research,
            caution: Some(caution),
            claim,
            lattice_hardness: None,
            identifier: None,
            provider: None,
            has_stable_seeds: false,
            secret_is_seed: false,
        }
    }
}

/// The security that the authors claim for the scheme, and not for its lattice problem alone.
#[derive(Clone, Copy)]
pub(crate) struct Claim {
    pub(crate) text: &'static str,
    pub(crate) nist_category: Option<u8>,
}

impl Claim {
    pub(crate) const fn without_category(text: &'static str) -> Self {
        Self { text, nist_category: None }
    }
}

/// The last arc of an object identifier, and whose it is.
#[derive(Clone, Copy)]
pub(crate) enum Identifier {
    BouncyCastle(u32),
    Nist(u32),
}

/// A problem of learning with errors: find s from A and A·s + e modulo q.
#[derive(Clone, Copy, Debug)]
pub struct Lwe {
    /// The number of entries in s.
    pub dimension: usize,
    /// The number of entries in e.
    pub samples: usize,
    /// The modulus.
    pub q: u32,
    /// The standard deviation of the entries of s and e.
    pub sigma: f64,
}

/// The lengths of the packed forms, in bytes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Sizes {
    pub(crate) public_key: usize,
    pub(crate) secret_key: usize,
    pub(crate) signature: usize,
}

/// A hash through which a scheme reads its messages, so that they can be streamed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Prehash {
    pub(crate) strength: Strength,
    pub(crate) bytes: usize,
}

#[derive(Clone, Copy)]
pub(crate) enum Streaming {
    Hashed(Prehash),
    /// The pieces are kept until the end.
    InMemory,
}

pub(crate) struct PackedKeys {
    pub(crate) public: Vec<u8>,
    pub(crate) secret: Buffer<u8>,
    pub(crate) expansion: Expansion,
}

/// The public polynomials that were expanded to compute a public key, if its signer can use them again.
#[derive(Clone, Default)]
pub(crate) struct Expansion(pub(crate) Option<Arc<Factors>>);

pub(crate) struct Signed {
    pub(crate) signature: Vec<u8>,
    /// Zero if the scheme does not tell.
    pub(crate) attempts: usize,
}

/// Why a key from outside is refused.
pub(crate) type KeyFlaw = &'static str;

pub(crate) const OUT_OF_RANGE: KeyFlaw = "it holds a value that is out of range for the modulus";
pub(crate) const TOO_LARGE: KeyFlaw = "its secret values are too large, so signing would leak them";

/// A parameter set of a signature scheme. Packed keys and signatures have the lengths of
/// [`Scheme::sizes`], and keys to be prepared were generated or checked here.
pub(crate) trait Scheme: Sync {
    fn about(&self) -> &About;

    fn sizes(&self) -> Sizes;

    /// Its numbers, under the names that its paper gives them.
    fn parameters(&self) -> Vec<(&'static str, f64)>;

    /// The problem of finding the secret key from the public key.
    fn key_recovery(&self) -> Lwe;

    /// The steps of its operations, for timing.
    #[cfg(feature = "cli")]
    fn steps(&'static self, _: &Engine) -> Vec<super::steps::Step> {
        Vec::new()
    }

    /// Whether a message can come in pieces, and how.
    fn streaming(&self) -> Option<Streaming> {
        self.prehash().map(Streaming::Hashed)
    }

    /// If there is one, signers and verifiers are given the message's hash in its place.
    fn prehash(&self) -> Option<Prehash> {
        None
    }

    fn generate(&'static self, engine: &Engine, seed: &[u8; 32]) -> PackedKeys;

    fn check_public_key(&'static self, engine: &Engine, public: &[u8]) -> Result<(), KeyFlaw>;

    /// Checks a secret key from outside, and computes its public key.
    fn public_key_of(&'static self, engine: &Engine, secret: &[u8]) -> Result<(Vec<u8>, Expansion), KeyFlaw>;

    fn signer(&'static self, engine: &Engine, secret: &[u8]) -> Box<dyn Signer>;

    /// The same, without doing again what making or checking this key has done.
    fn signer_after(&'static self, engine: &Engine, secret: &[u8], _: &Expansion) -> Box<dyn Signer> {
        self.signer(engine, secret)
    }

    fn verifier(&'static self, engine: &Engine, public: &[u8]) -> Box<dyn Verifier>;

    /// Finishes a `job` as long as a hash of the key, and gives the verifier too if that takes little longer.
    fn verifier_beside(&'static self, engine: &Engine, _public: &[u8], job: Job) -> Option<Box<dyn Verifier>> {
        lanes::run(engine.kernels, &mut [job]);
        None
    }

    /// Signs with a key that is not kept. A scheme may then overlap preparing and signing.
    fn sign_once(&'static self, engine: &Engine, secret: &[u8], message: &[u8], coins: &[u8; 32]) -> Signed {
        self.signer(engine, secret).sign(engine, message, coins)
    }

    /// The same for verifying.
    fn verify_once(&'static self, engine: &Engine, public: &[u8], message: &[u8], signature: &[u8]) -> bool {
        self.verifier(engine, public).verify(engine, message, signature)
    }
}

/// A secret key, expanded for signing.
pub(crate) trait Signer: Send + Sync {
    fn sign(&self, engine: &Engine, message: &[u8], coins: &[u8; 32]) -> Signed;
}

/// A public key, expanded for verifying.
pub(crate) trait Verifier: Send + Sync {
    fn verify(&self, engine: &Engine, message: &[u8], signature: &[u8]) -> bool;
}
