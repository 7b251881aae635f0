//! Eight 32-bit lanes.

use std::arch::x86_64::{__m256i as V, *};

use bytemuck::must_cast;

use super::Avx2;
use crate::core::vector::token::instructions;
use crate::core::vector::{LongSimd, Simd};

impl Simd for Avx2 {
    const LANES: usize = 8;
    type Vector = V;
    type Bytes = [u8; 32];

    instructions! {
        fn splat(x: u32) -> V { _mm256_set1_epi32(x as i32) }
        fn add(a: V, b: V) -> V { _mm256_add_epi32(a, b) }
        fn sub(a: V, b: V) -> V { _mm256_sub_epi32(a, b) }
        fn mul(a: V, b: V) -> V { _mm256_mullo_epi32(a, b) }
        fn and(a: V, b: V) -> V { _mm256_and_si256(a, b) }
        fn or(a: V, b: V) -> V { _mm256_or_si256(a, b) }
        fn xor(a: V, b: V) -> V { _mm256_xor_si256(a, b) }
        fn min(a: V, b: V) -> V { _mm256_min_epu32(a, b) }
        fn max(a: V, b: V) -> V { _mm256_max_epu32(a, b) }
        fn abs(a: V) -> V { _mm256_abs_epi32(a) }

        fn shift_left(a: V, counts: V) -> V { _mm256_sllv_epi32(a, counts) }
        fn shift_right(a: V, counts: V) -> V { _mm256_srlv_epi32(a, counts) }
        fn shift_right_signed(a: V, counts: V) -> V { _mm256_srav_epi32(a, counts) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(a: V) -> V {
            _mm256_or_si256(_mm256_slli_epi32::<LEFT>(a), _mm256_srli_epi32::<RIGHT>(a))
        }

        fn less(a: V, b: V) -> V { _mm256_cmpgt_epi32(b, a) }
        fn equal(a: V, b: V) -> V { _mm256_cmpeq_epi32(a, b) }
        fn select(mask: V, if_set: V, otherwise: V) -> V { _mm256_blendv_epi8(otherwise, if_set, mask) }
        fn signs(a: V) -> u32 { _mm256_movemask_ps(_mm256_castsi256_ps(a)) as u32 }
        fn lookup(table: V, indices: V) -> V { _mm256_permutevar8x32_epi32(table, indices) }
        fn shuffle_bytes(a: V, indices: V) -> V { _mm256_shuffle_epi8(a, indices) }

        fn add_halves(a: V, b: V) -> V { _mm256_add_epi16(a, b) }
        fn widen(values: &[i16]) -> V { _mm256_cvtepi16_epi32(must_cast(values.as_chunks::<8>().0[0])) }
        fn narrow(x: &[V]) -> [u8; 32] {
            // Packing interleaves the halves of its operands, which the permutation undoes.
            let bytes = _mm256_packs_epi16(_mm256_packs_epi32(x[0], x[1]), _mm256_packs_epi32(x[2], x[3]));
            must_cast(_mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)))
        }
    }
}

impl LongSimd for Avx2 {
    instructions! {
        fn splat_long(x: u64) -> V { _mm256_set1_epi64x(x as i64) }
        fn add_long(a: V, b: V) -> V { _mm256_add_epi64(a, b) }
        fn sub_long(a: V, b: V) -> V { _mm256_sub_epi64(a, b) }
        fn mul_long(a: V, b: V) -> V { _mm256_mul_epu32(a, b) }
        fn less_long(a: V, b: V) -> V { _mm256_cmpgt_epi64(b, a) }
        fn shift_right_long(a: V, counts: V) -> V { _mm256_srlv_epi64(a, counts) }
        fn high_half(a: V) -> V { _mm256_srli_epi64::<32>(a) }
    }
}
