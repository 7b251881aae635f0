//! NewHope and its small sibling JarJar.

use crate::core::ring::{self, Ring};
use crate::encoding::bits::Width;

pub(crate) const SEED_BYTES: usize = 32;
pub(crate) const VALUE_WIDTH: Width = Width::unsigned(14);
pub(crate) const HINT_WIDTH: Width = Width::unsigned(2);

pub(crate) struct Params {
    pub(crate) name: &'static str,
    pub(crate) ring: &'static Ring,
    /// Noise is the difference of two sums of k bits.
    pub(crate) k: u32,
}

impl Params {
    /// Alice's message: b̂, then the seed of â.
    pub(crate) const fn offer_bytes(&self) -> usize {
        VALUE_WIDTH.bytes(self.ring.n) + SEED_BYTES
    }

    /// Bob's message: û, then the hints.
    pub(crate) const fn answer_bytes(&self) -> usize {
        VALUE_WIDTH.bytes(self.ring.n) + HINT_WIDTH.bytes(self.ring.n)
    }
}

pub(crate) static NEWHOPE: Params = Params { name: "NewHope", ring: &ring::NEWHOPE, k: 16 };

pub(crate) static JARJAR: Params = Params { name: "JarJar", ring: &ring::JARJAR, k: 24 };
