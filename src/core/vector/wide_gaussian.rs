//! The trials of TESLA#'s Gaussian sampler, one in each 64-bit lane. The portable twin explains them.
//!
//! Every product is rounded exactly as there, since a seed must give the same key on every back end.

use std::hint::black_box;

use super::LongSimd;
use crate::core::backend::{Distribution, TRIAL_BYTES};
use crate::core::portable::wide_gaussian::{self as portable, LN_2, STRIPES, TAYLOR};
use crate::secret::declassify;

/// Each term of the series must wait for the one before it, so this many vectors are summed together.
const TOGETHER: usize = 4;
/// From this term on, the sum of the series has at most 32 bits.
const FIRST_SHORT_TERM: usize = 13;
const _: () = assert!(TAYLOR[FIRST_SHORT_TERM] < 1 << 32 && TAYLOR[2] <= 1 << 62);

#[inline(always)]
pub(in crate::core) fn wide_gaussian<S: LongSimd>(
    s: S,
    mut stream: &[u8],
    distribution: Distribution,
    out: &mut [i32],
) -> usize {
    let mut filled = keep::<S, TOGETHER>(s, &mut stream, distribution, out);
    filled += keep::<S, 1>(s, &mut stream, distribution, &mut out[filled..]);
    filled + portable::wide_gaussian(stream, distribution, &mut out[filled..])
}

/// Runs trials while `stream` has enough for R vectors. Returns the number of values.
#[inline(always)]
fn keep<S: LongSimd, const R: usize>(s: S, stream: &mut &[u8], distribution: Distribution, out: &mut [i32]) -> usize {
    const LOW_HALVES: u32 = 0x5555;
    let zero = s.splat(0);
    let mut filled = 0;
    while let Some(bytes) = stream.split_off(..R * S::LANES / 2 * TRIAL_BYTES) {
        let trials = s.vectors(bytes).as_chunks::<3>().0;
        let (mut z, mut negative, mut halvings, mut t) = ([zero; R], [zero; R], [zero; R], [zero; R]);
        for i in 0..R {
            let (a, b) = (word_of(s, &trials[i], 0), word_of(s, &trials[i], 1));
            let (x, xi) = (stripe(s, a), s.splat(distribution.stripe));
            z[i] = s.add(s.mul_long(xi, x), high_of_short(s, xi, s.and(b, s.splat_long(!1))));
            negative[i] = s.and(b, s.splat_long(1));
            (halvings[i], t[i]) = exponent(s, distribution, x, z[i]);
        }

        let powers = exp_of_minus(s, t);
        let mut kept = [0; R];
        for i in 0..R {
            let u = s.shift_right_long(word_of(s, &trials[i], 2), s.splat_long(1));
            // The probability is at most 2⁶³, so the difference's top bit says whether u is below it.
            let is_below = s.high_half(s.sub_long(u, s.shift_right_long(powers[i], halvings[i])));
            let is_minus_zero = s.less(z[i], negative[i]);
            let is_too_large = s.less(s.splat(distribution.largest), z[i]);
            kept[i] = s.signs(is_below) & !s.signs(s.or(is_minus_zero, is_too_large)) & LOW_HALVES;
        }
        // A dropped trial is independent of the values that are kept.
        let kept = declassify(kept);
        for i in 0..R {
            let values = s.add(s.xor(z[i], s.sub(zero, negative[i])), negative[i]);
            s.store_first(&mut out[filled..], s.compress(values, kept[i]));
            filled += kept[i].count_ones() as usize;
        }
    }
    filled
}

/// The first, second or third word of each trial.
#[inline(always)]
fn word_of<S: LongSimd>(s: S, trials: &[S::Bytes; 3], word: u32) -> S::Vector {
    const FIRST_WORDS: [u32; 16] = [0, 1, 6, 7, 12, 13, 18, 19, 24, 25, 30, 31, 36, 37, 42, 43];
    let indices = s.add(s.first(&FIRST_WORDS), s.splat(2 * word));
    let from_first_two = s.lookup_two(s.load(&trials[0]), s.load(&trials[1]), indices);
    s.select(s.less(indices, s.splat(2 * S::LANES as u32)), from_first_two, s.lookup(s.load(&trials[2]), indices))
}

/// The number of thresholds that `a` reaches.
#[inline(always)]
fn stripe<S: LongSimd>(s: S, a: S::Vector) -> S::Vector {
    // Flipping the top bits makes a signed comparison give the unsigned order.
    const TOP_BIT: u64 = 1 << 63;
    let a = s.xor(a, s.splat_long(TOP_BIT));
    // Without the barrier, AVX-512 code loads a constant under a secret mask.
    let mut x = s.splat_long(black_box(STRIPES.len() as u64));
    for threshold in STRIPES {
        x = s.add_long(x, s.less_long(a, s.splat_long(threshold ^ TOP_BIT)));
    }
    x
}

/// The whole number k and the t below 2⁶⁴·ln 2 for which z is kept with probability 2⁻ᵏ·exp(−t/2⁶⁴).
#[inline(always)]
fn exponent<S: LongSimd>(s: S, distribution: Distribution, x: S::Vector, z: S::Vector) -> (S::Vector, S::Vector) {
    // decay·z², in three limbs of 32 bits with their carries.
    let (decay, square) = (distribution.decay, s.mul_long(z, z));
    let low = s.mul_long(s.splat(decay as u32), square);
    let middle = s.add_long(s.mul_long(s.splat((decay >> 32) as u32), square), s.high_half(low));
    let top = s.add_long(s.mul_long(s.splat((decay >> 64) as u32), square), s.high_half(middle));
    (s.sub_long(s.high_half(top), s.mul_long(x, x)), high(s, [middle, top], s.splat_long(LN_2)))
}

/// 2⁶³·exp(−t/2⁶⁴) by Horner's rule. A partial sum is at most its first term, so the early products are cheaper.
#[inline(always)]
fn exp_of_minus<S: LongSimd, const R: usize>(s: S, t: [S::Vector; R]) -> [S::Vector; R] {
    const LAST: usize = TAYLOR.len() - 1;
    let mut sums = [s.splat_long(TAYLOR[LAST]); R];
    for &term in TAYLOR[FIRST_SHORT_TERM - 1..LAST].iter().rev() {
        for i in 0..R {
            sums[i] = s.sub_long(s.splat_long(term), high_of_short(s, sums[i], t[i]));
        }
    }
    for &term in TAYLOR[1..FIRST_SHORT_TERM - 1].iter().rev() {
        for i in 0..R {
            sums[i] = s.sub_long(s.splat_long(term), high_without_carry(s, sums[i], t[i]));
        }
    }
    for i in 0..R {
        sums[i] = s.sub_long(s.splat_long(TAYLOR[0]), high(s, [sums[i], s.high_half(sums[i])], t[i]));
    }
    sums
}

/// ⌊a·b/2⁶⁴⌋, where a is made of the low halves of `a_low` and `a_high`.
#[inline(always)]
fn high<S: LongSimd>(s: S, [a_low, a_high]: [S::Vector; 2], b: S::Vector) -> S::Vector {
    // Without the barrier, the compiler recognizes this product and computes it one lane at a time.
    let low_half = s.splat_long(black_box(u32::MAX.into()));
    let first = upper_bits(s, a_low, b);
    let second = s.add_long(s.mul_long(a_high, b), s.and(first, low_half));
    s.add_long(s.mul_long(a_high, s.high_half(b)), s.add_long(s.high_half(first), s.high_half(second)))
}

/// The same for a ≤ 2⁶² and b < 2⁶⁴·ln 2. The middle products then sum to less than 2⁶⁴, as ¼ + ln 2 < 1.
#[inline(always)]
fn high_without_carry<S: LongSimd>(s: S, a: S::Vector, b: S::Vector) -> S::Vector {
    let a_high = s.high_half(a);
    let middle = s.add_long(upper_bits(s, a, b), s.mul_long(a_high, b));
    s.add_long(s.mul_long(a_high, s.high_half(b)), s.high_half(middle))
}

/// The same for the low half of a.
#[inline(always)]
fn high_of_short<S: LongSimd>(s: S, a: S::Vector, b: S::Vector) -> S::Vector {
    s.high_half(upper_bits(s, a, b))
}

/// ⌊a·b/2³²⌋ for the low half of a.
#[inline(always)]
fn upper_bits<S: LongSimd>(s: S, a: S::Vector, b: S::Vector) -> S::Vector {
    s.add_long(s.mul_long(a, s.high_half(b)), s.high_half(s.mul_long(a, b)))
}
