//! The NewHope key exchange, and its variants NewHope-Tor and JarJar.
//!
//! These are the schemes of the 2016 paper. **ML-KEM (FIPS 203) is the standard**, and you should prefer
//! it. An exchange is not authenticated, so sign its messages.
//!
//! ```
//! use qtesla::kex::{self, Algorithm};
//!
//! let (secret, offer) = kex::offer(Algorithm::NewHope)?;
//! let (bobs_key, answer) = kex::accept(Algorithm::NewHope, &offer)?;
//! let alices_key = secret.finish(&answer)?;
//! assert_eq!(alices_key.as_bytes(), bobs_key.as_bytes());
//! # Ok::<(), qtesla::Error>(())
//! ```

use std::fmt;
use std::str::FromStr;

use signature::rand_core::TryCryptoRng;

use crate::core::newhope::{self, params};
use crate::keys::{loosely, random_bytes};
use crate::secret::Buffer;
use crate::{Engine, Error, Result};

/// A parameter set for key exchange. Parsing ignores letter case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Algorithm {
    /// The paper's recommended set.
    #[default]
    NewHope,
    /// Half the size, with a thin security margin. The paper advises against it.
    JarJar,
    /// NewHope for anonymity networks: its running time does not show which offer it made or answered. The
    /// messages look like NewHope's, but **if only one party uses this set, the two get different keys**.
    NewHopeTor,
}

impl Algorithm {
    /// Returns every parameter set. Later releases may add more.
    pub fn all() -> impl Iterator<Item = Self> {
        [Self::NewHope, Self::NewHopeTor, Self::JarJar].into_iter()
    }

    /// The size in bytes of the offer, which is the first message.
    pub fn offer_len(self) -> usize {
        self.params().offer_bytes()
    }

    /// The size in bytes of the answer, which is the second message.
    pub fn answer_len(self) -> usize {
        self.params().answer_bytes()
    }

    pub(crate) fn params(self) -> &'static params::Params {
        match self {
            Self::NewHope => &params::NEWHOPE,
            Self::NewHopeTor => &params::NEWHOPE_TOR,
            Self::JarJar => &params::JARJAR,
        }
    }

    fn check_length(self, what: &str, message: &[u8], expected: usize) -> Result<()> {
        match message.len() {
            found if found == expected => Ok(()),
            found => Err(Error::malformed(format!("a {self} {what} has {expected} bytes, but this one has {found}"))),
        }
    }
}

impl fmt::Display for Algorithm {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.params().about.name)
    }
}

impl FromStr for Algorithm {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let unknown = || Error::malformed("unknown key exchange").with_hint("use NewHope, NewHope-Tor or JarJar");
        Self::all().find(|set| loosely(set.params().about.name) == loosely(text)).ok_or_else(unknown)
    }
}

/// Starts an exchange. Returns the secret to keep and the offer to send.
pub fn offer(algorithm: Algorithm) -> Result<(Secret, Vec<u8>)> {
    offer_with_rng(algorithm, &mut getrandom::SysRng)
}

/// Like [`offer`], but takes its 64 random bytes from `rng`: the seed of the public polynomial, and then
/// the seed of the noise.
pub fn offer_with_rng<R: TryCryptoRng + ?Sized>(algorithm: Algorithm, rng: &mut R) -> Result<(Secret, Vec<u8>)> {
    let seeds = random_bytes::<64, R>(rng)?;
    let (a_seed, noise_seed) = (&seeds.as_chunks().0[0], &seeds.as_chunks().0[1]);
    let (secret, offer) = newhope::offer(algorithm.params(), Engine::current().kernels, a_seed, noise_seed);
    Ok((Secret { algorithm, noise_seed: Buffer::copy_of(noise_seed), secret }, offer))
}

/// Answers an offer. Returns the shared key and the answer to send.
pub fn accept(algorithm: Algorithm, offer: &[u8]) -> Result<(SharedKey, Vec<u8>)> {
    accept_with_rng(algorithm, offer, &mut getrandom::SysRng)
}

/// Like [`accept`], but takes its 32 random bytes from `rng`.
pub fn accept_with_rng<R>(algorithm: Algorithm, offer: &[u8], rng: &mut R) -> Result<(SharedKey, Vec<u8>)>
where
    R: TryCryptoRng + ?Sized,
{
    algorithm.check_length("offer", offer, algorithm.offer_len())?;
    let (key, answer) = newhope::accept(algorithm.params(), Engine::current().kernels, offer, &*random_bytes(rng)?);
    Ok((SharedKey(key), answer))
}

/// The secret of the party that made the offer.
///
/// An attacker can recover a secret that is used more than once. So this type cannot be cloned, and
/// [`finish`](Self::finish) consumes it:
///
/// ```compile_fail,E0382
/// # let (secret, _) = qtesla::kex::offer(Default::default()).unwrap();
/// let first = secret.finish(&[0; 2048]);
/// let second = secret.finish(&[1; 2048]);
/// ```
pub struct Secret {
    algorithm: Algorithm,
    pub(crate) noise_seed: Buffer<u8>,
    secret: newhope::Secret,
}

impl Secret {
    pub(crate) fn from_seed(algorithm: Algorithm, noise_seed: &newhope::Seed) -> Self {
        let secret = newhope::Secret::from_seed(algorithm.params(), Engine::current().kernels, noise_seed);
        Self { algorithm, noise_seed: Buffer::copy_of(noise_seed), secret }
    }

    /// The exchange's parameter set.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Finishes the exchange and returns the shared key. Only the length of the answer can be checked: if
    /// the answer was tampered with, the two parties end up with different keys.
    pub fn finish(self, answer: &[u8]) -> Result<SharedKey> {
        self.algorithm.check_length("answer", answer, self.algorithm.answer_len())?;
        Ok(SharedKey(newhope::finish(self.algorithm.params(), Engine::current().kernels, self.secret, answer)))
    }
}

/// The 32-byte key that both parties share after an exchange. It is wiped from memory when dropped.
pub struct SharedKey(newhope::SharedKey);

impl SharedKey {
    /// The bytes of the key.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Secret").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}

impl fmt::Debug for SharedKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SharedKey").finish_non_exhaustive()
    }
}
