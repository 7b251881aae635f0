//! One Keccak sponge, fed and read in pieces of any size.

use std::sync::OnceLock;

use bytemuck::{bytes_of, bytes_of_mut};

use super::{Strength, customized_state, suffix};
use crate::core::backend::{Kernels, Rounds};
use crate::secret::wipe;

#[derive(Clone)]
pub(crate) struct Sponge {
    kernels: Kernels,
    state: [u64; 25],
    rounds: Rounds,
    rate: usize,
    offset: usize,
    /// Taken when the input ends.
    suffix: Option<u8>,
}

impl Sponge {
    fn new(kernels: Kernels, strength: Strength, rounds: Rounds, suffix: u8) -> Self {
        Self { kernels, state: [0; 25], rounds, rate: strength.rate(), offset: 0, suffix: Some(suffix) }
    }

    pub(crate) fn shake(kernels: Kernels, strength: Strength) -> Self {
        Self::new(kernels, strength, Rounds::Full, suffix::SHAKE)
    }

    pub(super) fn sha3_256(kernels: Kernels) -> Self {
        Self::new(kernels, Strength::Bits256, Rounds::Full, suffix::SHA3)
    }

    pub(super) fn turbo_shake_256(kernels: Kernels, domain: u8) -> Self {
        Self::new(kernels, Strength::Bits256, Rounds::Turbo, domain)
    }

    pub(super) fn cshake(kernels: Kernels, strength: Strength, domain: u16) -> Self {
        // Every qTESLA challenge starts from the same state, so it is computed once.
        static CSHAKE128_DOMAIN_0: OnceLock<[u64; 25]> = OnceLock::new();
        let first_block = || {
            let mut state = customized_state(strength, domain);
            kernels.permute(&mut state, Rounds::Full);
            state
        };
        let mut sponge = Self::new(kernels, strength, Rounds::Full, suffix::CSHAKE);
        sponge.state = match (strength, domain) {
            (Strength::Bits128, 0) => *CSHAKE128_DOMAIN_0.get_or_init(first_block),
            _ => first_block(),
        };
        sponge
    }

    pub(crate) fn absorb(&mut self, mut input: &[u8]) {
        debug_assert!(self.suffix.is_some(), "absorbing after squeezing");
        while !input.is_empty() {
            let room = &mut bytes_of_mut(&mut self.state)[self.offset..self.rate];
            let (piece, rest) = input.split_at(room.len().min(input.len()));
            room.iter_mut().zip(piece).for_each(|(byte, input)| *byte ^= input);
            (self.offset, input) = (self.offset + piece.len(), rest);
            if self.offset == self.rate {
                self.permute();
            }
        }
    }

    pub(crate) fn squeeze(&mut self, mut out: &mut [u8]) {
        if let Some(suffix) = self.suffix.take() {
            let bytes = bytes_of_mut(&mut self.state);
            bytes[self.offset] ^= suffix;
            bytes[self.rate - 1] ^= 0x80;
            self.offset = self.rate;
        }
        while !out.is_empty() {
            if self.offset == self.rate {
                self.permute();
            }
            let (piece, rest) = out.split_at_mut((self.rate - self.offset).min(out.len()));
            piece.copy_from_slice(&bytes_of(&self.state)[self.offset..][..piece.len()]);
            (self.offset, out) = (self.offset + piece.len(), rest);
        }
    }

    fn permute(&mut self) {
        self.kernels.permute(&mut self.state, self.rounds);
        self.offset = 0;
    }
}

impl Drop for Sponge {
    fn drop(&mut self) {
        wipe(&mut self.state);
    }
}
