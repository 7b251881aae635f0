//! Arithmetic on NTT values.

use std::arch::x86_64::*;

use super::modular::{Constants, montgomery, odd_lanes, reduce, shoup, splat};
use super::vector::{load, rows, rows_mut, store};
use crate::core::ring::{Constant, Ring};

/// The 64-bit products of the even and the odd lanes.
#[inline]
#[target_feature(enable = "avx2")]
fn widening((a, b): (&[u32; 8], &[u32; 8])) -> (__m256i, __m256i) {
    let (a, b) = (load(a), load(b));
    (_mm256_mul_epu32(a, b), _mm256_mul_epu32(odd_lanes(a), odd_lanes(b)))
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn multiply(ring: &Ring, a: &[u32], b: &[u32], out: &mut [u32]) {
    for (out, pair) in rows_mut(out).iter_mut().zip(rows(a).iter().zip(rows(b))) {
        let (even, odd) = widening(pair);
        store(out, montgomery(even, odd, ring));
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn multiply_two(ring: &Ring, a: [&[u32]; 2], b: [&[u32]; 2], out: &mut [u32]) {
    let pairs = |i: usize| rows(a[i]).iter().zip(rows(b[i]));
    for ((out, first), second) in rows_mut(out).iter_mut().zip(pairs(0)).zip(pairs(1)) {
        let (first, second) = (widening(first), widening(second));
        store(out, montgomery(_mm256_add_epi64(first.0, second.0), _mm256_add_epi64(first.1, second.1), ring));
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn scale(ring: &Ring, values: &mut [u32], factor: Constant) {
    let (q, factor) = (splat(ring.q), Constants::splat(factor));
    for row in rows_mut(values) {
        store(row, reduce(shoup(load(row), factor, q), q));
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn add(ring: &Ring, values: &mut [u32], addends: &[u32]) {
    for (row, addends) in rows_mut(values).iter_mut().zip(rows(addends)) {
        store(row, reduce(_mm256_add_epi32(load(row), load(addends)), splat(ring.q)));
    }
}
