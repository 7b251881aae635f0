//! The parameter sets of qTESLA.

use crate::core::backend::{Candidates, Cdt, Kernels, SearchTree};
use crate::core::polynomial::Arithmetic;
use crate::core::ring::{self, Margins, Ring, Rounding};
use crate::core::sampling::cdt::{search_tree, thresholds};
use crate::core::scheme::{About, Claim, Identifier, Sizes, Status};
use crate::core::xof::Strength;
use crate::encoding::bits::Width;

pub(crate) const SEED_BYTES: usize = 32;
/// The length of c′.
pub(crate) const HASH_BYTES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Revision {
    /// January 2019.
    Paper,
    /// November 2019: the public key's hash g goes into every challenge.
    Final,
}

impl Revision {
    /// The length of G(m).
    pub(crate) const fn digest_bytes(self) -> usize {
        match self {
            Self::Paper => 64,
            Self::Final => 40,
        }
    }

    /// The length of g.
    pub(crate) const fn key_hash_bytes(self) -> usize {
        match self {
            Self::Paper => 0,
            Self::Final => 40,
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Params {
    pub(crate) about: About,
    pub(crate) revision: Revision,
    pub(crate) ring: &'static Ring,
    /// The number of polynomials in the public key.
    pub(crate) k: usize,
    pub(crate) gaussian: Cdt,
    /// The number of nonzero coefficients in a challenge.
    pub(crate) h: usize,
    /// Bounds on the sum of the h largest coefficients of each e_i and of s.
    pub(crate) l_e: u32,
    pub(crate) l_s: u32,
    /// About how often a draw passes its bound. Only speed depends on this.
    pub(crate) draw_pass_rate: f32,
    /// y is uniform in [−B, B].
    pub(crate) b: u32,
    /// The number of low bits that rounding drops.
    pub(crate) d: u32,
    /// b_GenA, the blocks in GenA's first buffer.
    pub(crate) gen_a_blocks: usize,
    /// In one set the authors' software makes NTT(a) twice what GenA gives.
    pub(crate) doubles_a: bool,
    pub(crate) xof: Strength,
    pub(crate) secret_bits: u32,
    /// Hashed into `rand` by a set of our own, which must not share a mask with the set that it
    /// came from: one y under two challenges reveals s.
    pub(crate) mask_label: &'static [u8],
}

impl Params {
    pub(crate) const fn n(&self) -> usize {
        self.ring.n
    }

    pub(crate) fn sigma(&self) -> f64 {
        f64::from(self.gaussian.sigma_percent) / 100.0 // public division
    }

    pub(crate) const fn arithmetic(&self, kernels: Kernels) -> Arithmetic {
        Arithmetic { kernels, ring: self.ring }
    }

    pub(crate) const fn rounding(&self) -> Rounding {
        Rounding { q: self.ring.q as i32, d: self.d }
    }

    /// |low(w)| < 2^(d−1) − L_E and |w| < ⌊q/2⌋ − L_E.
    pub(crate) const fn margins(&self) -> Margins {
        let clear = self.rounding().clear_by(self.l_e);
        Margins { centred: clear.centred - 1, ..clear }
    }

    pub(crate) const fn z_bound(&self) -> u32 {
        self.b - self.l_s
    }

    pub(crate) const fn secret_width(&self) -> Width {
        Width::signed(self.secret_bits)
    }

    pub(crate) const fn t_width(&self) -> Width {
        Width::unsigned(self.ring.q.ilog2() + 1)
    }

    pub(crate) const fn z_width(&self) -> Width {
        Width::signed(self.b.ilog2() + 2)
    }

    pub(crate) const fn a_candidates(&self) -> Candidates {
        let bits = self.t_width().bits;
        Candidates::below(self.ring.q, bits.div_ceil(8) as usize, bits)
    }

    pub(crate) const fn y_candidates(&self) -> Candidates {
        Candidates::within(self.b, 3, self.z_width().bits)
    }

    pub(crate) const fn packed_sizes(&self) -> Sizes {
        let small = self.secret_width().bytes((self.k + 1) * self.n());
        Sizes {
            public_key: self.t_width().bytes(self.k * self.n()) + SEED_BYTES,
            secret_key: small + 2 * SEED_BYTES + self.revision.key_hash_bytes(),
            signature: self.z_width().bytes(self.n()) + HASH_BYTES,
        }
    }

    /// Has the compiler check the row against its published sizes and the kernels' bounds.
    const fn with_sizes(self, public_key: usize, secret_key: usize, signature: usize) -> Self {
        let sizes = self.packed_sizes();
        assert!(sizes.public_key == public_key && sizes.secret_key == secret_key && sizes.signature == signature);
        assert!(self.gaussian.thresholds.len() < 1 << (self.secret_bits - 1));
        assert!(self.l_e < 1 << 15 && self.l_s < 1 << 15);
        assert!(self.b < self.ring.q && self.ring.q >> (self.d + 1) < 127);
        assert!((168 * self.gen_a_blocks).is_multiple_of(4 * self.a_candidates().bytes));
        self
    }
}

/// A table of `rows` rows, the first of which is zero and left out.
macro_rules! gaussian {
    (sigma_percent = $sigma:literal, rows = $rows:literal, limbs = $limbs:literal x $bits:literal) => {{
        const WORDS: u32 = $limbs * $bits / 64;
        const WORD_BITS: u32 = 64 - 64 / $bits;
        static TABLE: [[i64; 2]; $rows - 1] = thresholds($sigma, WORDS, WORD_BITS);
        static TREE: SearchTree = search_tree(&TABLE, WORD_BITS);
        Cdt {
            sigma_percent: $sigma,
            thresholds: &TABLE,
            tree: &TREE,
            two_words: WORDS == 2,
            two_limbs_a_word: $bits == 32,
        }
    }};
}

/// The authors' claims for the scheme: λ in the paper's Table 2, which counts quantum attacks.
const LEVEL_I: Claim = Claim { text: "95 bits, NIST category 1", nist_category: Some(1) };
const LEVEL_III: Claim = Claim { text: "160 bits, NIST category 3", nist_category: Some(3) };

const FAMILY: &str = "qTESLA";

/// `hardness` is the authors' estimate for the ring-LWE problem, in their own cost model.
const fn current(name: &'static str, claim: Claim, hardness: &'static str, der_arc: u32) -> About {
    About {
        name,
        family: FAMILY,
        status: Status::Current,
        caution: None,
        claim,
        lattice_hardness: Some(hardness),
        identifier: Some(Identifier::BouncyCastle(der_arc)),
        provider: None,
        has_stable_seeds: true,
        secret_is_seed: false,
    }
}

const fn withdrawn(name: &'static str, claim: Claim, hardness: &'static str, der_arc: u32) -> About {
    let caution = "its authors withdrew it in August 2019, and their security argument never covered it";
    About { status: Status::Withdrawn, caution: Some(caution), ..current(name, claim, hardness, der_arc) }
}

const fn superseded(name: &'static str, claim: Claim, hardness: &'static str, der_arc: u32) -> About {
    let caution = "the final revision replaced it, and it does not bind a signature to its public key";
    About { status: Status::Superseded, caution: Some(caution), ..current(name, claim, hardness, der_arc) }
}

pub(crate) static I: Params = Params {
    about: withdrawn("qTESLA-I", LEVEL_I, "96 quantum bits", 1),
    revision: Revision::Paper,
    ring: &ring::QTESLA_I,
    k: 1,
    gaussian: gaussian!(sigma_percent = 2293, rows = 209, limbs = 1 x 64),
    h: 30,
    l_e: 1586,
    l_s: 1586,
    draw_pass_rate: 0.65,
    b: (1 << 20) - 1,
    d: 21,
    gen_a_blocks: 19,
    doubles_a: false,
    xof: Strength::Bits128,
    secret_bits: 10,
    mask_label: b"",
}
.with_sizes(1504, 1344, 1376);

pub(crate) static III_SPEED: Params = Params {
    about: withdrawn("qTESLA-III-speed", LEVEL_III, "164 quantum bits", 3),
    revision: Revision::Paper,
    ring: &ring::QTESLA_III_SPEED,
    k: 1,
    gaussian: gaussian!(sigma_percent = 1020, rows = 135, limbs = 2 x 64),
    h: 48,
    l_e: 1147,
    l_s: 1233,
    draw_pass_rate: 0.45,
    b: (1 << 21) - 1,
    d: 22,
    gen_a_blocks: 38,
    doubles_a: false,
    xof: Strength::Bits256,
    secret_bits: 9,
    mask_label: b"",
}
.with_sizes(3104, 2368, 2848);

pub(crate) static III_SIZE: Params = Params {
    about: withdrawn("qTESLA-III-size", LEVEL_III, "166 quantum bits", 2),
    ring: &ring::QTESLA_III_SIZE,
    gaussian: gaussian!(sigma_percent = 764, rows = 101, limbs = 2 x 64),
    l_e: 910,
    l_s: 910,
    b: (1 << 20) - 1,
    d: 21,
    secret_bits: 8,
    draw_pass_rate: 0.96,
    ..III_SPEED
}
.with_sizes(2976, 2112, 2720);

pub(crate) static P_I: Params = Params {
    about: current("qTESLA-p-I", LEVEL_I, "139 quantum bits", 11),
    revision: Revision::Final,
    ring: &ring::QTESLA_P_I,
    k: 4,
    gaussian: gaussian!(sigma_percent = 850, rows = 78, limbs = 2 x 32),
    h: 25,
    l_e: 554,
    l_s: 554,
    draw_pass_rate: 0.6,
    b: (1 << 19) - 1,
    d: 22,
    gen_a_blocks: 108,
    doubles_a: false,
    xof: Strength::Bits128,
    secret_bits: 8,
    mask_label: b"",
}
.with_sizes(14880, 5224, 2592);

pub(crate) static P_III: Params = Params {
    about: current("qTESLA-p-III", LEVEL_III, "279 quantum bits", 12),
    revision: Revision::Final,
    ring: &ring::QTESLA_P_III,
    k: 5,
    gaussian: gaussian!(sigma_percent = 850, rows = 111, limbs = 4 x 32),
    h: 40,
    l_e: 901,
    l_s: 901,
    draw_pass_rate: 0.42,
    b: (1 << 21) - 1,
    d: 24,
    gen_a_blocks: 180,
    doubles_a: false,
    xof: Strength::Bits256,
    secret_bits: 8,
    mask_label: b"",
}
.with_sizes(38432, 12392, 5664);

pub(crate) static P_I_2019: Params = Params {
    about: superseded("qTESLA-p-I-2019", LEVEL_I, "123 quantum bits", 4),
    revision: Revision::Paper,
    ring: &ring::QTESLA_P_I_2019,
    gaussian: gaussian!(sigma_percent = 850, rows = 79, limbs = 1 x 64),
    b: (1 << 21) - 1,
    ..P_I
}
.with_sizes(14880, 5184, 2848);

pub(crate) static P_III_2019: Params = Params {
    about: superseded("qTESLA-p-III-2019", LEVEL_III, "247 quantum bits", 5),
    revision: Revision::Paper,
    ring: &ring::QTESLA_P_III_2019,
    gaussian: gaussian!(sigma_percent = 850, rows = 112, limbs = 2 x 64),
    b: (1 << 23) - 1,
    doubles_a: true,
    ..P_III
}
.with_sizes(39712, 12352, 6176);

pub(crate) static P_III_929: Params = Params {
    about: About {
        has_stable_seeds: true,
        ..About::research(
            FAMILY,
            "qTESLA-p-III-929",
            Claim::without_category("none claimed"),
            "it is not one of the authors' sets, and they claim no security for it",
        )
    },
    l_e: 929,
    l_s: 929,
    draw_pass_rate: 0.82,
    mask_label: b"qTESLA-p-III-929",
    ..P_III
}
.with_sizes(38432, 12392, 5664);

pub(crate) static ALL: [&Params; 8] = [&I, &III_SPEED, &III_SIZE, &P_I_2019, &P_III_2019, &P_I, &P_III, &P_III_929];
