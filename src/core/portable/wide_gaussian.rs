//! The trials of TESLA#'s Gaussian sampler (its Section 5.1), widened to any σ.
//!
//! A trial picks a stripe x with weight 2^(−x²), then z uniformly among the stripe's ξ values, and
//! keeps z with probability 2^(x²)·exp(−z²/2σ²). Every trial takes the same time.

use crate::core::backend::{Distribution, TRIAL_BYTES};
use crate::secret::declassify;

/// The cumulative weights 2^(−x²), out of 2⁶⁴.
pub(in crate::core) const STRIPES: [u64; 7] = [
    0xa3a2_446c_95b5_b009,
    0xf573_66a2_e090_880e,
    0xffad_8ae9_a9eb_e30e,
    0xffff_5c0b_e036_bde6,
    0xffff_ffae_24a3_539c,
    0xffff_ffff_f5c5_89e7,
    0xffff_ffff_ffff_ae2e,
];

/// 2⁶⁴·ln 2.
pub(in crate::core) const LN_2: u64 = 0xb172_17f7_d1cf_79ac;

/// 2⁶³/i!. The series for exp(−t) stops where (ln 2)^i/i! falls below 2⁻⁶⁵.
pub(in crate::core) const TAYLOR: [u64; 19] = {
    let (mut terms, mut i) = ([1 << 63; 19], 1);
    while i < terms.len() {
        terms[i] = terms[i - 1] / i as u64;
        i += 1;
    }
    terms
};

pub(in crate::core) fn wide_gaussian(stream: &[u8], distribution: Distribution, out: &mut [i32]) -> usize {
    // Declassifying has its cost, and would keep the processor from overlapping the trials.
    const TOGETHER: usize = 16;
    let mut filled = 0;
    for trials in stream.as_chunks::<TRIAL_BYTES>().0.chunks(TOGETHER) {
        let (mut values, mut is_kept) = ([0; TOGETHER], [false; TOGETHER]);
        for (i, bytes) in trials.iter().enumerate() {
            let words: [[u8; 8]; 3] = bytemuck::must_cast(*bytes);
            (values[i], is_kept[i]) = trial(distribution, words.map(u64::from_le_bytes));
        }
        // A dropped trial is independent of the values that are kept.
        let is_kept = declassify(is_kept);
        for i in 0..trials.len() {
            out[filled] = values[i];
            filled += usize::from(is_kept[i]);
        }
    }
    filled
}

/// The value that the words a, b and u propose, and whether it is kept.
#[inline]
pub(in crate::core) fn trial(distribution: Distribution, [a, b, u]: [u64; 3]) -> (i32, bool) {
    let borrow = |a: u64, b: u64| (u128::from(a).wrapping_sub(b.into()) >> 127) as u64;
    let stripe = u64::from(distribution.stripe);
    let x = STRIPES.iter().map(|&threshold| 1 - borrow(a, threshold)).sum::<u64>();
    let z = stripe * x + high(stripe, b & !1);
    let negative = std::hint::black_box(b & 1);
    let minus_zero = borrow(z, negative);
    let too_large = borrow(distribution.largest.into(), z);
    let kept = borrow(u >> 1, keep_probability(distribution, x, z)) & !minus_zero & !too_large;
    (z as i32 * (1 - 2 * negative as i32), kept == 1)
}

/// 2⁶³ times the probability of keeping z in stripe x, to within 2⁻⁶⁰.
#[inline]
pub(in crate::core) fn keep_probability(distribution: Distribution, x: u64, z: u64) -> u64 {
    let exponent = distribution.decay * u128::from(z * z) - (u128::from(x * x) << 96);
    let t = high((exponent >> 32) as u64, LN_2);
    TAYLOR.iter().rfold(0, |sum, term| term - high(sum, t)) >> (exponent >> 96) as u32
}

/// ⌊a·b/2⁶⁴⌋.
#[inline]
fn high(a: u64, b: u64) -> u64 {
    ((u128::from(a) * u128::from(b)) >> 64) as u64
}
