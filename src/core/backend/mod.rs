//! The kernel interface: which back ends there are, which kernels, and the types that those take.

#[macro_use]
mod list;
mod kernels;

pub(super) use kernels::VectorKernels;
pub use list::Backend;
pub(crate) use list::Kernels;

/// The most Keccak states that any back end permutes at once.
pub(crate) const MOST_LANES: usize = 8;

/// Sixteen blocks of SHAKE128 as 16-bit words, from which NewHope-Tor takes â.
pub(crate) type SortingRows = [[u16; 16]; 84];

/// How many Keccak states a back end permutes at once.
#[derive(Clone, Copy)]
pub(crate) struct LaneCounts {
    /// The numbers that it has code for, in rising order. A narrower one is never slower.
    pub(crate) widths: &'static [usize],
    /// This many cost little more than one, so they are worth filling with work that may be wasted.
    pub(crate) cheap: usize,
}

impl LaneCounts {
    pub(crate) fn widest(self) -> usize {
        self.widths[self.widths.len() - 1]
    }
}

/// A Keccak state, which holds little-endian bytes, and what passes through it.
pub(crate) struct Lane<'a> {
    pub(crate) state: &'a mut [u64; 25],
    /// The bytes in a block.
    pub(crate) rate: usize,
    pub(crate) flow: Flow<'a>,
}

/// Whole blocks that are added to a state or copied from it, one before each permutation.
pub(crate) enum Flow<'a> {
    None,
    In(&'a [u8]),
    Out(&'a mut [u8]),
}

/// The rounds of Keccak-p: all 24 for SHA-3 and SHAKE, the last 12 for TurboSHAKE.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Rounds {
    Full = 24,
    Turbo = 12,
}

/// The rounds of ChaCha.
#[derive(Clone, Copy)]
pub(crate) enum ChaCha {
    Eight = 8,
    Twenty = 20,
}

/// How rejection sampling reads a stream: a candidate is the low `bits` of the next `bytes`, and
/// if it is in `least..limit` it gives candidate − `offset`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Candidates {
    pub(crate) bytes: usize,
    pub(crate) bits: u32,
    pub(crate) least: u32,
    pub(crate) limit: u32,
    pub(crate) offset: i32,
}

impl Candidates {
    /// For values in [0, `limit`).
    pub(crate) const fn below(limit: u32, bytes: usize, bits: u32) -> Self {
        Self { bytes, bits, least: 0, limit, offset: 0 }
    }

    /// For values in [−`bound`, `bound`].
    pub(crate) const fn within(bound: u32, bytes: usize, bits: u32) -> Self {
        Self { offset: bound as i32, ..Self::below(2 * bound + 1, bytes, bits) }
    }
}

/// A cumulative distribution table without its zero row, and how a sample's bytes are read.
///
/// A sample is one or two 64-bit words, the most significant first. A word is one limb or two,
/// each without its top bit. The top bit of the first limb is the sign.
#[derive(Clone, Copy)]
pub(crate) struct Cdt {
    pub(crate) sigma_percent: u32,
    /// Each threshold's high and low word. The low one is zero if samples have one word.
    pub(crate) thresholds: &'static [[i64; 2]],
    pub(crate) tree: &'static SearchTree,
    pub(crate) two_words: bool,
    pub(crate) two_limbs_a_word: bool,
}

impl Cdt {
    pub(crate) const fn sample_bytes(&self) -> usize {
        if self.two_words { 16 } else { 8 }
    }

    /// The levels of the tree.
    pub(crate) const fn depth(&self) -> u32 {
        self.thresholds.len().ilog2() + 1
    }
}

/// The thresholds again, for a binary search: node k has the children 2k and 2k + 1.
///
/// Row i holds half i of their words, the most significant first, so that signed comparisons give
/// their order. Nodes past the last threshold repeat the largest sample.
#[repr(align(64))]
pub(crate) struct SearchTree(pub(crate) [[i32; 256]; 4]);

/// The discrete Gaussian that TESLA and TESLA# draw from by trials.
#[derive(Clone, Copy)]
pub(crate) struct Distribution {
    /// ξ, the width of a stripe.
    pub(crate) stripe: u32,
    /// 2⁹⁶·log₂ e/2σ², so that the weight of z is 2^(−decay·z²/2⁹⁶).
    pub(crate) decay: u128,
    /// The largest |z|.
    pub(crate) largest: u32,
}

/// A trial reads three little-endian words: for its stripe, for its value and sign, and for whether to keep it.
pub(crate) const TRIAL_BYTES: usize = 24;

#[cfg(test)]
mod every_value;
#[cfg(test)]
mod tests;
