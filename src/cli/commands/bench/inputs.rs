//! The keys, messages and randomness of a run. All follow from its seed.

use std::convert::Infallible;

use super::counter::time;
use crate::signature::rand_core::{TryCryptoRng, TryRng, utils};

#[derive(Clone, Copy)]
pub struct Inputs {
    pub seed: u32,
    pub message_bytes: usize,
}

impl Inputs {
    /// As in the papers.
    pub const USUAL_MESSAGE_BYTES: usize = 59;

    /// For the key that signs. Another key takes other attempts, even on an empty message.
    pub fn signing_seed(self) -> [u8; 32] {
        self.key_seed(0).map(|byte| byte ^ 1)
    }

    /// For key generation number `i`.
    pub fn key_seed(self, i: u32) -> [u8; 32] {
        let mut bytes = [0; 32];
        bytes[..4].copy_from_slice(&i.to_le_bytes());
        bytes[4..8].copy_from_slice(&self.seed.to_le_bytes());
        bytes
    }

    pub fn message(self, i: u32) -> Vec<u8> {
        // Every byte is written, so that no page is first touched while the clock runs.
        let mut message = std::hint::black_box(vec![1; self.message_bytes]);
        message.fill(0);
        message.iter_mut().zip(self.key_seed(i)).for_each(|(byte, digit)| *byte = digit);
        message
    }

    /// Times `work` on message number `i`.
    pub fn time<T>(self, i: u32, work: impl FnOnce(&[u8]) -> T) -> u64 {
        let message = self.message(i);
        time(|| work(&message)).0
    }

    /// For an operation whose only input is a number.
    pub fn word(self, i: u32) -> u32 {
        self.seed.wrapping_add(i)
    }
}

/// Instead of randomness: one word, again and again.
pub struct Repeats(pub u32);

impl TryRng for Repeats {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.0)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        utils::next_u64_via_u32(self)
    }

    fn try_fill_bytes(&mut self, out: &mut [u8]) -> Result<(), Infallible> {
        utils::fill_bytes_via_next_word(out, || self.try_next_u32())
    }
}

impl TryCryptoRng for Repeats {}
