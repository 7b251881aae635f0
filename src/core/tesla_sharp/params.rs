//! The parameter sets of TESLA#.

use crate::core::backend::{Candidates, Distribution, Kernels};
use crate::core::polynomial::Arithmetic;
use crate::core::ring::{self, Ring, Rounding};
use crate::core::scheme::{About, Claim, Sizes};
use crate::encoding::bits::Width;

/// The length of ρ, the seed of a₁ and a₂.
pub(crate) const SEED_BYTES: usize = 32;

pub(crate) struct Params {
    pub(crate) about: About,
    pub(crate) ring: &'static Ring,
    /// σ, the standard deviation of `gaussian`.
    pub(crate) sigma: f64,
    pub(crate) gaussian: Distribution,
    /// ω, the number of nonzero coefficients in a challenge.
    pub(crate) weight: usize,
    /// The number of low bits that rounding drops.
    pub(crate) d: u32,
    /// r is uniform in [−B, B].
    pub(crate) b: u32,
    /// The bound on the coefficients of s·c and e_i·c.
    pub(crate) u: u32,
    pub(crate) hash_bytes: usize,
    pub(crate) secret_width: Width,
}

impl Params {
    pub(crate) const fn n(&self) -> usize {
        self.ring.n
    }

    pub(crate) const fn arithmetic(&self, kernels: Kernels) -> Arithmetic {
        Arithmetic { kernels, ring: self.ring }
    }

    pub(crate) const fn rounding(&self) -> Rounding {
        Rounding { q: self.ring.q as i32, d: self.d }
    }

    pub(crate) const fn t_width(&self) -> Width {
        Width::unsigned(self.d + 2)
    }

    pub(crate) const fn z_width(&self) -> Width {
        Width::signed(self.d + 1)
    }

    /// The values of a₁ and a₂ are never zero, so that both are invertible.
    pub(crate) const fn a_candidates(&self) -> Candidates {
        Candidates { least: 1, ..Candidates::below(self.ring.q, 4, self.t_width().bits) }
    }

    pub(crate) const fn mask_candidates(&self) -> Candidates {
        Candidates::within(self.b, 4, self.z_width().bits)
    }

    pub(crate) const fn packed_sizes(&self) -> Sizes {
        Sizes {
            public_key: self.t_width().bytes(2 * self.n()) + SEED_BYTES,
            secret_key: self.secret_width.bytes(3 * self.n()) + SEED_BYTES,
            signature: self.hash_bytes + self.z_width().bytes(self.n()),
        }
    }

    /// Has the compiler check the row against the paper's Table 1 and the kernels' bounds.
    const fn with_sizes(self, public_key: usize, secret_key: usize, signature: usize) -> Self {
        let sizes = self.packed_sizes();
        assert!(sizes.public_key == public_key + SEED_BYTES && sizes.secret_key == secret_key + SEED_BYTES);
        assert!(sizes.signature == signature);
        assert!(self.gaussian.largest < 1 << (self.secret_width.bits - 1) && self.u < 1 << 15);
        self
    }
}

const fn research(name: &'static str, claimed_security: &'static str) -> About {
    let caution = "its security proof is flawed, estimates put it below the security claimed for it, \
                   and no other software shares its format";
    About::research("TESLA#", name, Claim::without_category(claimed_security), caution)
}

pub(crate) static I: Params = Params {
    about: research("TESLA#-I", "128 classical bits, 64 quantum bits"),
    ring: &ring::TESLA_SHARP_I,
    sigma: 134.19,
    gaussian: Distribution::binary(158).cut_at(1023),
    weight: 19,
    d: 24,
    b: 16_760_832,
    u: 8137,
    hash_bytes: 16,
    secret_width: Width::signed(11),
}
.with_sizes(3328, 2112, 1616);

pub(crate) static II: Params = Params {
    about: research("TESLA#-II", "256 classical bits, 128 quantum bits"),
    ring: &ring::TESLA_SHARP_II,
    sigma: 139.29,
    gaussian: Distribution::binary(164),
    weight: 37,
    d: 26,
    b: 67_092_480,
    u: 16349,
    hash_bytes: 32,
    secret_width: Width::signed(12),
}
.with_sizes(7168, 4608, 3488);

pub(crate) static ALL: [&Params; 2] = [&I, &II];
