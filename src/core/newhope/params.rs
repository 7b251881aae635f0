//! NewHope, its variant for Tor, and its small sibling JarJar.

use crate::core::ring::{self, Ring};
use crate::core::scheme::{About, Claim, Lwe};
use crate::encoding::bits::Width;

pub(crate) const SEED_BYTES: usize = 32;
pub(crate) const VALUE_WIDTH: Width = Width::unsigned(14);
pub(crate) const HINT_WIDTH: Width = Width::unsigned(2);

#[derive(Clone, Copy)]
pub(crate) struct Params {
    pub(crate) about: About,
    pub(crate) ring: &'static Ring,
    /// Noise is the difference of two sums of k bits.
    pub(crate) k: u32,
    /// Whether the time to sample â is independent of its seed, as in the paper's Appendix F.
    pub(crate) hides_seed: bool,
}

impl Params {
    pub(crate) fn parameters(&self) -> Vec<(&'static str, f64)> {
        vec![("n", self.ring.n as f64), ("q", self.ring.q.into()), ("k", self.k.into()), ("sigma", self.sigma())]
    }

    /// The paper's Section 6.3 gives the attacker 2n samples.
    pub(crate) fn key_recovery(&self) -> Lwe {
        Lwe { dimension: self.ring.n, samples: 2 * self.ring.n, q: self.ring.q, sigma: self.sigma() }
    }

    fn sigma(&self) -> f64 {
        (0.5 * f64::from(self.k)).sqrt()
    }

    /// Alice's message: b̂, then the seed of â.
    pub(crate) const fn offer_bytes(&self) -> usize {
        VALUE_WIDTH.bytes(self.ring.n) + SEED_BYTES
    }

    /// Bob's message: û, then the hints.
    pub(crate) const fn answer_bytes(&self) -> usize {
        VALUE_WIDTH.bytes(self.ring.n) + HINT_WIDTH.bytes(self.ring.n)
    }
}

const fn research(name: &'static str, claimed_security: &'static str) -> About {
    let caution = "it is unauthenticated, and ML-KEM has superseded it";
    About::research("NewHope", name, Claim::without_category(claimed_security), caution)
}

pub(crate) static NEWHOPE: Params = Params {
    // The hardness is that of the cheapest attack in the paper's Table 1.
    about: About { lattice_hardness: Some("255 quantum bits"), ..research("NewHope", "at least 128 quantum bits") },
    ring: &ring::NEWHOPE,
    k: 16,
    hides_seed: false,
};

pub(crate) static NEWHOPE_TOR: Params =
    Params { about: About { name: "NewHope-Tor", ..NEWHOPE.about }, hides_seed: true, ..NEWHOPE };

pub(crate) static JARJAR: Params =
    Params { about: research("JarJar", "118 quantum bits"), ring: &ring::JARJAR, k: 24, hides_seed: false };
