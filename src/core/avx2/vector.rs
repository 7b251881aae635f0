//! Loads, stores and shuffles that several kernels share.

use std::arch::x86_64::*;

use bytemuck::{Pod, must_cast};

/// Any 32 bytes as a vector.
#[inline(always)]
pub(super) fn load<T: Pod>(values: &T) -> __m256i {
    must_cast(*values)
}

#[inline(always)]
pub(super) fn store<T: Pod>(place: &mut T, vector: __m256i) {
    *place = must_cast(vector);
}

#[inline(always)]
pub(super) fn rows<T>(values: &[T]) -> &[[T; 8]] {
    values.as_chunks().0
}

#[inline(always)]
pub(super) fn rows_mut<T>(values: &mut [T]) -> &mut [[T; 8]] {
    values.as_chunks_mut().0
}

/// Makes the caller align its stack frame for vectors. The compiler does not do so just to spill
/// registers, and spills that straddle cache lines make Keccak up to a half slower.
#[inline(always)]
pub(super) fn align_stack() {
    std::hint::black_box(&mut std::mem::MaybeUninit::<__m256i>::uninit());
}

/// One bit for each 32-bit lane: its sign.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn signs(x: __m256i) -> u32 {
    _mm256_movemask_ps(_mm256_castsi256_ps(x)) as u32
}

/// The low bytes of 32 values that fit a signed byte, in order.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn narrow_to_bytes(a: __m256i, b: __m256i, c: __m256i, d: __m256i) -> __m256i {
    // Packing interleaves the halves of its operands, which the permutation undoes.
    let bytes = _mm256_packs_epi16(_mm256_packs_epi32(a, b), _mm256_packs_epi32(c, d));
    _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7))
}

/// Transposes a 4 × 4 matrix of 64-bit values.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn transpose_4x4([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
    [
        _mm256_permute2x128_si256::<0x20>(ab_even, cd_even),
        _mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd),
        _mm256_permute2x128_si256::<0x31>(ab_even, cd_even),
        _mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd),
    ]
}

/// Transposes an 8 × 8 matrix of 32-bit values.
#[inline]
#[target_feature(enable = "avx2")]
pub(super) fn transpose_8x8(m: [__m256i; 8]) -> [__m256i; 8] {
    let low = |i: usize| _mm256_unpacklo_epi32(m[i], m[i + 1]);
    let high = |i: usize| _mm256_unpackhi_epi32(m[i], m[i + 1]);
    let [c0, c1, c4, c5] = transpose_4x4([low(0), low(2), low(4), low(6)]);
    let [c2, c3, c6, c7] = transpose_4x4([high(0), high(2), high(4), high(6)]);
    [c0, c1, c2, c3, c4, c5, c6, c7]
}
