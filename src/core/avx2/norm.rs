//! Measures of a vector's size.

use std::arch::x86_64::*;

use super::modular::splat;
use super::vector::{load, rows, signs};
use crate::core::portable::norm::bit_if_enough;
use crate::secret::Flaws;

#[target_feature(enable = "avx2")]
pub(in crate::core) fn exceeds(values: &[i32], bound: u32) -> Flaws {
    let mut largest = splat(bound);
    for row in rows(values) {
        largest = _mm256_max_epu32(largest, _mm256_abs_epi32(load(row)));
    }
    Flaws(signs(_mm256_cmpeq_epi32(largest, splat(bound))) ^ 0xff)
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn sum_of_largest(values: &[i16], count: usize) -> u32 {
    let values = values.as_chunks::<16>().0;
    let zero = _mm256_setzero_si256();
    let size = |row| _mm256_max_epi16(load(row), _mm256_subs_epi16(zero, load(row)));
    let widen = |x| _mm256_madd_epi16(x, _mm256_set1_epi16(1));
    let total = |x| bytemuck::must_cast::<__m256i, [i32; 8]>(x).iter().sum::<i32>();

    let mut threshold = 0;
    for bit in (0..15).rev() {
        let just_below = _mm256_set1_epi16((threshold | 1 << bit) - 1);
        let mut reaching = zero;
        for row in values {
            reaching = _mm256_sub_epi16(reaching, _mm256_cmpgt_epi16(size(row), just_below));
        }
        threshold |= bit_if_enough(total(widen(reaching)) as i16, count, bit);
    }
    let mut excess = zero;
    for row in values {
        excess = _mm256_add_epi32(excess, widen(_mm256_subs_epu16(size(row), _mm256_set1_epi16(threshold))));
    }
    count as u32 * threshold as u32 + total(excess) as u32
}
