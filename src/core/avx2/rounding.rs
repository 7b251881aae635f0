//! High and low bits.

use std::arch::x86_64::*;

use super::vector::{load, narrow_to_bytes, rows, signs, store};
use crate::core::ring::{Margins, Rounding};
use crate::secret::Flaws;

#[inline]
#[target_feature(enable = "avx2")]
fn centre(x: __m256i, q: i32) -> __m256i {
    let above_half = _mm256_cmpgt_epi32(x, _mm256_set1_epi32(q >> 1));
    _mm256_sub_epi32(x, _mm256_and_si256(above_half, _mm256_set1_epi32(q)))
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn high_bits(rounding: Rounding, values: &[i32], out: &mut [u8]) {
    let (bias, d) = (_mm256_set1_epi32(rounding.bias()), _mm256_set1_epi32(rounding.d as i32));
    let high = |row| _mm256_srav_epi32(_mm256_add_epi32(centre(load(row), rounding.q), bias), d);
    for (out, [a, b, c, d]) in out.as_chunks_mut::<32>().0.iter_mut().zip(rows(values).as_chunks().0) {
        // q/2^(d+1) is below 127 in every set.
        store(out, narrow_to_bytes(high(a), high(b), high(c), high(d)));
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn outside_margins(rounding: Rounding, margins: Margins, values: &[i32]) -> Flaws {
    let (low_margin, low_mask) = (_mm256_set1_epi32(margins.low), _mm256_set1_epi32((1 << rounding.d) - 1));
    let (mut largest_low, mut largest) = (_mm256_setzero_si256(), _mm256_setzero_si256());
    for row in rows(values) {
        let x = centre(load(row), rounding.q);
        // |low(x)| ≤ margin exactly if (x + margin) mod 2^d ≤ 2·margin.
        largest_low = _mm256_max_epi32(largest_low, _mm256_and_si256(_mm256_add_epi32(x, low_margin), low_mask));
        largest = _mm256_max_epi32(largest, _mm256_abs_epi32(x));
    }
    let above = |x, bound| signs(_mm256_cmpgt_epi32(x, _mm256_set1_epi32(bound)));
    Flaws(above(largest_low, 2 * margins.low) | above(largest, margins.centred))
}
