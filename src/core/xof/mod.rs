//! Keccak streams: one at a time, several side by side, and as the tree of KT256.

pub(crate) mod kt256;
pub(crate) mod lanes;
mod sponge;

pub(crate) use sponge::Sponge;

use super::backend::Kernels;

/// The security strength of a SHAKE or cSHAKE, in bits.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Strength {
    Bits128,
    Bits256,
}

impl Strength {
    /// The bytes absorbed or squeezed between permutations.
    pub(crate) const fn rate(self) -> usize {
        match self {
            Self::Bits128 => 168,
            Self::Bits256 => 136,
        }
    }
}

/// The domain bits of each function, with the first bit of the padding.
mod suffix {
    pub(super) const CSHAKE: u8 = 0x04;
    pub(super) const SHA3: u8 = 0x06;
    pub(super) const SHAKE: u8 = 0x1f;
}

/// A state holding cSHAKE's first block, for no function name and a two-byte customization.
fn customized_state(strength: Strength, domain: u16) -> [u64; 25] {
    let [low, high] = domain.to_le_bytes();
    let mut state = [0; 25];
    state[0] = u64::from_ne_bytes([1, strength.rate() as u8, 1, 0, 1, 16, low, high]);
    state
}

/// SHAKE of the joined `parts`.
pub(crate) fn shake(kernels: Kernels, strength: Strength, parts: &[&[u8]], out: &mut [u8]) {
    let mut sponge = Sponge::shake(kernels, strength);
    for part in parts {
        sponge.absorb(part);
    }
    sponge.squeeze(out);
}

/// cSHAKE with `domain` as its customization, in two little-endian bytes.
pub(crate) fn cshake(kernels: Kernels, strength: Strength, domain: u16, input: &[u8], out: &mut [u8]) {
    let mut sponge = Sponge::cshake(kernels, strength, domain);
    sponge.absorb(input);
    sponge.squeeze(out);
}

pub(crate) fn sha3_256(kernels: Kernels, input: &[u8], out: &mut [u8; 32]) {
    let mut sponge = Sponge::sha3_256(kernels);
    sponge.absorb(input);
    sponge.squeeze(out);
}

#[cfg(test)]
mod tests;
