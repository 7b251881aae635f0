//! Arithmetic modulo q < 2³¹ on eight values, with the bounds of the portable twin.

use std::arch::x86_64::*;

use crate::core::ring::{Constant, Ring};

/// A constant factor for each lane.
#[derive(Clone, Copy)]
pub(super) struct Constants {
    values: __m256i,
    even_quotients: __m256i,
    odd_quotients: __m256i,
}

impl Constants {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn new(values: __m256i, quotients: __m256i) -> Self {
        Self { values, even_quotients: quotients, odd_quotients: odd_lanes(quotients) }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn splat(constant: Constant) -> Self {
        let quotients = splat(constant.quotient);
        Self { values: splat(constant.value), even_quotients: quotients, odd_quotients: quotients }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn splat(x: u32) -> __m256i {
    _mm256_set1_epi32(x as i32)
}

/// Copies the odd lanes to the even ones, which are those that a widening product reads.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn odd_lanes(x: __m256i) -> __m256i {
    _mm256_shuffle_epi32::<0b11_11_01_01>(x)
}

/// The high halves of the 64-bit products of the even and the odd lanes, back in lane order.
#[inline]
#[target_feature(enable = "avx2")]
fn high_halves(even: __m256i, odd: __m256i) -> __m256i {
    _mm256_blend_epi32::<0b1010_1010>(odd_lanes(even), odd)
}

/// From [0, 2m) to [0, m): below m the difference wraps around, and loses.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn reduce(x: __m256i, m: __m256i) -> __m256i {
    _mm256_min_epu32(x, _mm256_sub_epi32(x, m))
}

/// x·factors in [0, 2q), for any x.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn shoup(x: __m256i, factors: Constants, q: __m256i) -> __m256i {
    let even = _mm256_mul_epu32(x, factors.even_quotients);
    let odd = _mm256_mul_epu32(odd_lanes(x), factors.odd_quotients);
    let multiple = _mm256_mullo_epi32(high_halves(even, odd), q);
    _mm256_sub_epi32(_mm256_mullo_epi32(x, factors.values), multiple)
}

/// x/2³² in [0, q), for the 64-bit x < 2³²·q of the even and the odd lanes.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn montgomery(even: __m256i, odd: __m256i, ring: &Ring) -> __m256i {
    let (q, q_inverse) = (splat(ring.q), splat(ring.q_inverse));
    let cancel_low_half = |x| _mm256_sub_epi64(x, _mm256_mul_epu32(_mm256_mul_epu32(x, q_inverse), q));
    let signed = high_halves(cancel_low_half(even), cancel_low_half(odd));
    _mm256_min_epu32(signed, _mm256_add_epi32(signed, q))
}
