//! One Keccak sponge, fed and read in pieces of any size.

use arrayvec::ArrayVec;
use bytemuck::{bytes_of, bytes_of_mut};

use super::job::Job;
use super::{Strength, add_bytes, customized, pad, suffix};
use crate::core::backend::{Flow, Kernels, Lane, MOST_LANES, Rounds};
use crate::secret::wipe;

#[derive(Clone)]
pub(crate) struct Sponge {
    kernels: Kernels,
    state: [u64; 25],
    rounds: Rounds,
    strength: Strength,
    offset: usize,
    /// Taken when the input ends.
    suffix: Option<u8>,
}

impl Sponge {
    fn new(kernels: Kernels, strength: Strength, rounds: Rounds, suffix: u8) -> Self {
        Self { kernels, state: [0; 25], rounds, strength, offset: 0, suffix: Some(suffix) }
    }

    pub(crate) fn shake(kernels: Kernels, strength: Strength) -> Self {
        Self::new(kernels, strength, Rounds::Full, suffix::SHAKE)
    }

    pub(crate) fn sha3_256(kernels: Kernels) -> Self {
        Self::new(kernels, Strength::Bits256, Rounds::Full, suffix::SHA3)
    }

    pub(super) fn turbo_shake_256(kernels: Kernels, domain: u8) -> Self {
        Self::new(kernels, Strength::Bits256, Rounds::Turbo, domain)
    }

    pub(super) fn cshake(kernels: Kernels, strength: Strength, domain: u16) -> Self {
        let mut sponge = Self::new(kernels, strength, Rounds::Full, suffix::CSHAKE);
        if let Some(state) = customized::kept_state(kernels, strength, domain) {
            sponge.state = *state;
        } else {
            sponge.state = customized::first_block(strength, domain);
            sponge.permute(Flow::None, 1);
        }
        sponge
    }

    pub(crate) fn absorb(&mut self, mut input: &[u8]) {
        debug_assert!(self.suffix.is_some(), "absorbing after squeezing");
        let rate = self.strength.rate();
        while !input.is_empty() {
            if self.offset == 0 && input.len() >= rate {
                let blocks = self.strength.blocks_in(input.len());
                let (whole, rest) = input.split_at(blocks * rate);
                self.permute(Flow::In(whole), blocks);
                input = rest;
            }
            let (piece, rest) = input.split_at((rate - self.offset).min(input.len()));
            add_bytes(&mut bytes_of_mut(&mut self.state)[self.offset..], piece);
            (self.offset, input) = (self.offset + piece.len(), rest);
            if self.offset == rate {
                self.permute(Flow::None, 1);
            }
        }
    }

    /// A job that absorbs whole blocks, at most this many, which it takes off `input`. All input
    /// so far must have been whole blocks too.
    pub(crate) fn job<'a, 'b: 'a>(&'a mut self, input: &mut &'b [u8], most_blocks: usize) -> Job<'a> {
        assert!(self.offset == 0 && self.suffix.is_some());
        let blocks = self.strength.blocks_in(input.len()).min(most_blocks);
        let (whole, rest) = input.split_at(blocks * self.strength.rate());
        *input = rest;
        Job::absorbing(self.strength, self.rounds, whole, &mut self.state)
    }

    /// Absorbs the last `parts`, and squeezes.
    pub(crate) fn finish(&mut self, parts: &[&[u8]], out: &mut [u8]) {
        for part in parts {
            self.absorb(part);
        }
        self.squeeze(out);
    }

    pub(crate) fn squeeze(&mut self, mut out: &mut [u8]) {
        let rate = self.strength.rate();
        if let Some(suffix) = self.suffix.take() {
            pad(&mut self.state, self.offset, rate, suffix);
            self.offset = rate;
        }
        while !out.is_empty() {
            if self.offset == rate {
                self.permute(Flow::None, 1);
            }
            if self.offset == 0 && out.len() > rate {
                let blocks = self.strength.blocks_in(out.len() - 1);
                let (whole, rest) = out.split_at_mut(blocks * rate);
                self.permute(Flow::Out(whole), blocks);
                out = rest;
            }
            let (piece, rest) = out.split_at_mut((rate - self.offset).min(out.len()));
            piece.copy_from_slice(&bytes_of(&self.state)[self.offset..][..piece.len()]);
            (self.offset, out) = (self.offset + piece.len(), rest);
        }
    }

    /// Ends the input of up to [`MOST_LANES`] SHAKE256 sponges, for [`Self::squeeze_side_by_side`].
    pub(crate) fn start_side_by_side(kernels: Kernels, sponges: &mut [Self]) {
        let mut lanes = ArrayVec::<Lane, MOST_LANES>::new();
        for sponge in sponges {
            let suffix = sponge.suffix.take().expect("its input has not ended");
            pad(&mut sponge.state, std::mem::take(&mut sponge.offset), sponge.strength.rate(), suffix);
            lanes.push(sponge.lane(Flow::None));
        }
        permute_all(kernels, &mut lanes, 1);
    }

    /// Squeezes `length` bytes, in whole blocks, from each sponge. Their outputs follow each other in `out`.
    pub(crate) fn squeeze_side_by_side<'a>(
        kernels: Kernels,
        sponges: impl Iterator<Item = &'a mut Self>,
        length: usize,
        mut out: &'a mut [u8],
    ) {
        let mut lanes = ArrayVec::<Lane, MOST_LANES>::new();
        for sponge in sponges {
            assert!(sponge.offset == 0 && sponge.suffix.is_none() && sponge.rounds == Rounds::Full);
            lanes.push(sponge.lane(Flow::Out(out.split_off_mut(..length).expect("there is room for each"))));
        }
        permute_all(kernels, &mut lanes, Strength::Bits256.blocks_in(length));
    }

    fn lane<'a>(&'a mut self, flow: Flow<'a>) -> Lane<'a> {
        Lane { state: &mut self.state, rate: self.strength.rate(), flow }
    }

    fn permute(&mut self, flow: Flow, steps: usize) {
        let lane = Lane { state: &mut self.state, rate: self.strength.rate(), flow };
        self.kernels.keccak(&mut [lane], self.rounds, steps);
        self.offset = 0;
    }
}

fn permute_all(kernels: Kernels, mut lanes: &mut [Lane], steps: usize) {
    while !lanes.is_empty() {
        let (some, rest) = lanes.split_at_mut(lanes.len().min(kernels.lanes().widest()));
        kernels.keccak(some, Rounds::Full, steps);
        lanes = rest;
    }
}

impl Drop for Sponge {
    fn drop(&mut self) {
        wipe(&mut self.state);
    }
}
