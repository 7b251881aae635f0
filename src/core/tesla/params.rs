//! The parameter sets of TESLA.

use crate::core::backend::{Candidates, Distribution};
use crate::core::ring::Rounding;
use crate::core::scheme::{About, Claim, Sizes};
use crate::encoding::bits::Width;

/// The length of a SHA-256 hash, and of the secret s that masks are derived from.
pub(crate) const HASH_BYTES: usize = 32;
/// y is uniform in [−B, B].
pub(crate) const B: u32 = (1 << 23) - 1;
pub(crate) const MASK_CANDIDATES: Candidates = Candidates::within(B, 3, 24);
pub(crate) const T_WIDTH: Width = Width::signed(32);
pub(crate) const SECRET_WIDTH: Width = Width::signed(16);
pub(crate) const Z_WIDTH: Width = Width::signed(24);

pub(crate) struct Params {
    pub(crate) about: About,
    /// The ChaCha8 key of the matrix A, which all keys share.
    pub(crate) matrix_key: &'static [u8; 32],
    /// A has m rows and n columns.
    pub(crate) n: usize,
    pub(crate) m: usize,
    /// q is a little below 2^q_bits.
    pub(crate) q: i32,
    /// σ, the standard deviation of `gaussian`.
    pub(crate) sigma: f64,
    pub(crate) gaussian: Distribution,
    /// ω, the number of nonzero entries in a challenge.
    pub(crate) weight: usize,
    /// z stays within B − U.
    pub(crate) u: u32,
    /// The bound on the sum of the ω largest entries in a row of E.
    pub(crate) l: u32,
}

impl Params {
    pub(crate) const fn q_bits(&self) -> u32 {
        self.q.ilog2() + 1
    }

    pub(crate) const fn rounding(&self) -> Rounding {
        Rounding { q: self.q, d: 24 }
    }

    pub(crate) const fn packed_sizes(&self) -> Sizes {
        Sizes {
            public_key: T_WIDTH.bytes(self.m * self.n),
            secret_key: HASH_BYTES + SECRET_WIDTH.bytes((self.n + self.m) * self.n),
            signature: HASH_BYTES + Z_WIDTH.bytes(self.n),
        }
    }

    /// Has the compiler check the row against the paper's Table 3 and the kernels' bounds.
    const fn with_sizes(self, public_key: usize, secret_key: usize, signature: usize) -> Self {
        let sizes = self.packed_sizes();
        assert!(sizes.public_key == public_key && sizes.secret_key == secret_key && sizes.signature == signature);
        assert!(self.n.is_multiple_of(32) && self.m.is_multiple_of(32) && self.n < 1 << 10);
        assert!(matches!(self.q_bits(), 27 | 28) && (1 << self.q_bits()) - self.q < 64);
        assert!(self.weight as u32 * self.gaussian.largest < 1 << 15);
        self
    }
}

const fn research(name: &'static str, claimed_security: &'static str) -> About {
    let caution = "its security proof is flawed, estimates put it below the security claimed for it, \
                   and it signs without randomness, so one fault can reveal the key";
    About::research("TESLA", name, Claim::without_category(claimed_security), caution)
}

pub(crate) static TESLA_416: Params = Params {
    about: research("TESLA-416", "128 classical bits"),
    matrix_key: b"Generate matrix A for TESLA-416!",
    n: 416,
    m: 800,
    q: (1 << 27) - 39,
    sigma: 114.0,
    gaussian: Distribution::with_sigma(114, 135),
    weight: 20,
    u: 7138,
    l: 6042,
}
.with_sizes(1_331_200, 1_011_744, 1280);

pub(crate) static TESLA_768: Params = Params {
    about: research("TESLA-768", "128 quantum bits"),
    matrix_key: b"Generate matrix A for TESLA-768!",
    n: 768,
    m: 1376,
    q: (1 << 28) - 57,
    sigma: 55.0,
    gaussian: Distribution::with_sigma(55, 65),
    weight: 39,
    u: 4809,
    l: 5535,
}
.with_sizes(4_227_072, 3_293_216, 2336);

pub(crate) static ALL: [&Params; 2] = [&TESLA_416, &TESLA_768];
