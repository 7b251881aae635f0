//! Random bytes.

use signature::rand_core::TryCryptoRng;
use zeroize::Zeroizing;

use crate::error::Cause;
use crate::{Error, Result};

/// Where the 32 random bytes of a signature come from. TESLA-416 and TESLA-768 use none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Randomness {
    /// New bytes from the operating system.
    #[default]
    Fresh,
    /// No randomness, so the same key and message always give the same signature. A hardware fault while
    /// signing the same message again can then reveal the key.
    Deterministic,
}

impl Randomness {
    pub(crate) fn coins(self) -> Result<Zeroizing<[u8; 32]>> {
        match self {
            Self::Fresh => fresh_bytes(),
            Self::Deterministic => Ok(Zeroizing::default()),
        }
    }
}

pub(crate) fn fresh_bytes<const N: usize>() -> Result<Zeroizing<[u8; N]>> {
    random_bytes(&mut getrandom::SysRng)
}

pub(crate) fn random_bytes<const N: usize, R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Zeroizing<[u8; N]>> {
    let mut bytes = Zeroizing::new([0; N]);
    rng.try_fill_bytes(&mut *bytes)
        .map_err(|error| Error::new(Cause::Unreadable, format!("the system's random source failed: {error}")))?;
    Ok(bytes)
}
