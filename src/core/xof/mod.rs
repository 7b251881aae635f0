//! Keccak streams: one at a time, several side by side, and as the tree of KT256.

mod customized;
mod job;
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

    /// The whole blocks in this many bytes.
    fn blocks_in(self, bytes: usize) -> usize {
        // Each rate alone is a constant, which spares a division.
        match self {
            Self::Bits128 => bytes / Self::Bits128.rate(),
            Self::Bits256 => bytes / Self::Bits256.rate(),
        }
    }
}

/// The domain bits of each function, with the first bit of the padding.
mod suffix {
    pub(super) const CSHAKE: u8 = 0x04;
    pub(super) const SHA3: u8 = 0x06;
    pub(super) const SHAKE: u8 = 0x1f;
}

fn add_bytes(state: &mut [u8], input: &[u8]) {
    for (byte, input) in state.iter_mut().zip(input) {
        *byte ^= input;
    }
}

/// Ends the input, whose last block has `length` bytes.
fn pad(state: &mut [u64; 25], length: usize, rate: usize, suffix: u8) {
    state[length / 8] ^= (u64::from(suffix) << (8 * (length % 8))).to_le();
    state[rate / 8 - 1] ^= (1u64 << 63).to_le();
}

/// SHAKE of the joined `parts`.
pub(crate) fn shake(kernels: Kernels, strength: Strength, parts: &[&[u8]], out: &mut [u8]) {
    Sponge::shake(kernels, strength).finish(parts, out);
}

/// cSHAKE with `domain` as its customization, in two little-endian bytes.
pub(crate) fn cshake(kernels: Kernels, strength: Strength, domain: u16, input: &[u8], out: &mut [u8]) {
    Sponge::cshake(kernels, strength, domain).finish(&[input], out);
}

#[cfg(test)]
mod tests;
