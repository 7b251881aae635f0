//! The kernel interface. Each kernel exists twice, in `portable/` and `avx2/`, and both give the
//! same output. None lets the values that it works on steer a branch or an address, unless its
//! description says so.

#[cfg(target_arch = "x86_64")]
use super::avx2;
use super::portable;
use super::ring::{Constant, Margins, Ring, Rounding};
use crate::encoding::bits::Width;
use crate::secret::Flaws;

/// One implementation of all kernels.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kernels {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Detected),
}

impl Kernels {
    /// The AVX2 kernels, if this processor can run them.
    pub(crate) fn avx2() -> Option<Self> {
        #[cfg(target_arch = "x86_64")]
        return avx2::Detected::new().map(Self::Avx2);
        #[cfg(not(target_arch = "x86_64"))]
        None
    }

    pub(crate) fn best() -> Self {
        Self::avx2().unwrap_or(Self::Portable)
    }

    /// How many Keccak states are permuted for about the price of one.
    pub(crate) fn lanes(self) -> usize {
        if matches!(self, Self::Portable) { 1 } else { 4 }
    }
}

/// Four Keccak states, word by word. Like a single state, it holds little-endian bytes.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(crate) struct FourStates(pub(crate) [[u64; 4]; 25]);

/// The rounds of Keccak-p: all 24 for SHA-3 and SHAKE, the last 12 for TurboSHAKE.
#[derive(Clone, Copy)]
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

/// KT256 cuts its input into leaves, and hashes each to a chaining value.
pub(crate) const LEAF_BYTES: usize = 8192;
pub(crate) type ChainingValue = [u8; 64];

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
    /// Each threshold's high and low word. The low one is zero if samples have one word.
    pub(crate) thresholds: &'static [[i64; 2]],
    pub(crate) two_words: bool,
    pub(crate) two_limbs_a_word: bool,
}

impl Cdt {
    pub(crate) const fn sample_bytes(&self) -> usize {
        if self.two_words { 16 } else { 8 }
    }
}

macro_rules! kernels {
    ($($(#[$doc:meta])* fn $file:ident::$name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        impl Kernels {$(
            $(#[$doc])*
            #[allow(unsafe_code)]
            pub(crate) fn $name(self, $($arg: $type),*) $(-> $result)? {
                match self {
                    Self::Portable => portable::$file::$name($($arg),*),
                    // SAFETY: a kernel asks only for its target features, and a `Detected`
                    // exists only if the processor has them all.
                    #[cfg(target_arch = "x86_64")]
                    Self::Avx2(_) => unsafe { avx2::$file::$name($($arg),*) },
                }
            }
        )*}
    };
}

kernels! {
    fn keccak::permute(state: &mut [u64; 25], rounds: Rounds);
    fn keccak::permute_four(states: &mut FourStates);
    /// TurboSHAKE256 of each leaf, as KT256 defines it.
    fn keccak::hash_leaves(leaves: &[[u8; LEAF_BYTES]], out: &mut [ChainingValue]);

    /// Whole blocks of the original ChaCha's key stream, from block number `first`.
    fn chacha::key_stream(rounds: ChaCha, key: &[u8; 32], nonce: u64, first: u32, out: &mut [[u8; 64]]);

    /// Coefficients in (−q, q) to NTT values in [0, q).
    fn ntt::forward(ring: &Ring, coefficients: &[i32], out: &mut [u32]);
    /// NTT values in [0, q) to n times the coefficients, in [0, q).
    fn ntt::inverse(ring: &Ring, values: &mut [u32]);
    /// Between the usual order of NTT values and ours.
    fn ntt::transpose(values: &mut [u32]);
    /// Moves each of n values to the index with its bits reversed.
    fn ntt::reverse(values: &[i32], out: &mut [i32]);

    /// a·b/2³² in [0, q), for any a, and b in [0, q).
    fn pointwise::multiply(ring: &Ring, a: &[u32], b: &[u32], out: &mut [u32]);
    /// (a₀·b₀ + a₁·b₁)/2³² in [0, q), for operands in [0, q).
    fn pointwise::multiply_two(ring: &Ring, a: [&[u32]; 2], b: [&[u32]; 2], out: &mut [u32]);
    /// Any values times a constant, in [0, q).
    fn pointwise::scale(ring: &Ring, values: &mut [u32], factor: Constant);
    /// Sums in [0, q), for operands in [0, q).
    fn pointwise::add(ring: &Ring, values: &mut [u32], addends: &[u32]);

    /// Adds to `sums` each column, of `sums.len()` entries, times its weight.
    fn matrix::add_columns(columns: &[i32], weights: &[i32], sums: &mut [i64]);

    /// The sum of the windows of `table` that begin at the public `starts`. It must fit 16 bits.
    fn sparse::sum_windows(table: &[i16], starts: &[u32], out: &mut [i16]);
    /// Adds `small`, then adds or subtracts `q` once to reach [0, q). With q = 0 it only adds.
    fn sparse::add_small(values: &mut [i32], small: &[i16], q: i32);

    /// high(x) of values in [0, q), as signed bytes.
    fn rounding::high_bits(rounding: Rounding, values: &[i32], out: &mut [u8]);
    /// Flawed if a value in [0, q) is outside the margins.
    fn rounding::outside_margins(rounding: Rounding, margins: Margins, values: &[i32]) -> Flaws;

    /// Flawed if an absolute value is above `bound`.
    fn norm::exceeds(values: &[i32], bound: u32) -> Flaws;
    /// The sum of the `count` largest absolute values, each capped at 2¹⁵ − 1.
    fn norm::sum_of_largest(values: &[i16], count: usize) -> u32;

    /// Rejection sampling until `stream` or `out` ends; returns the number of values. Which
    /// candidates were skipped is declassified.
    fn sample::uniform(stream: &[u8], candidates: Candidates, out: &mut [i32]) -> usize;
    /// One value for each sample of `stream`, by a scan of the whole table.
    fn sample::gaussian(stream: &[u8], table: Cdt, out: &mut [i16]);

    fn packing::pack(values: &[i32], width: Width, out: &mut [u8]);
    fn packing::unpack(bytes: &[u8], width: Width, out: &mut [i32]);

    /// The ones among k bits minus the ones among the next k, for k = 16 or 24.
    fn exchange::binomial(stream: &[u8], k: u32, out: &mut [i32]);
    /// HelpRec for 256 key bits, each spread over two or four values in [0, q).
    fn exchange::hints(q: i32, values: &[i32], coins: &[u8; 32], out: &mut [i32]);
    /// Rec: the key bits that those hints recover from `values`.
    fn exchange::reconcile(q: i32, values: &[i32], hints: &[i32], out: &mut [u8; 32]);
}

#[cfg(test)]
mod tests;
