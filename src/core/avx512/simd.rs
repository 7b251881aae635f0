//! Sixteen 32-bit lanes. Masks are vectors here, and the compiler keeps them in mask registers.

use std::arch::x86_64::{__m512i as V, *};

use bytemuck::must_cast;

use super::Avx512;
use crate::core::vector::token::instructions;
use crate::core::vector::{LongSimd, Simd};

impl Simd for Avx512 {
    const LANES: usize = 16;
    type Vector = V;
    type Bytes = [u8; 64];

    instructions! {
        fn splat(x: u32) -> V { _mm512_set1_epi32(x as i32) }
        fn add(a: V, b: V) -> V { _mm512_add_epi32(a, b) }
        fn sub(a: V, b: V) -> V { _mm512_sub_epi32(a, b) }
        fn mul(a: V, b: V) -> V { _mm512_mullo_epi32(a, b) }
        fn and(a: V, b: V) -> V { _mm512_and_si512(a, b) }
        fn or(a: V, b: V) -> V { _mm512_or_si512(a, b) }
        fn xor(a: V, b: V) -> V { _mm512_xor_si512(a, b) }
        fn min(a: V, b: V) -> V { _mm512_min_epu32(a, b) }
        fn max(a: V, b: V) -> V { _mm512_max_epu32(a, b) }
        fn abs(a: V) -> V { _mm512_abs_epi32(a) }

        fn shift_left(a: V, counts: V) -> V { _mm512_sllv_epi32(a, counts) }
        fn shift_right(a: V, counts: V) -> V { _mm512_srlv_epi32(a, counts) }
        fn shift_right_signed(a: V, counts: V) -> V { _mm512_srav_epi32(a, counts) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(a: V) -> V { _mm512_rol_epi32::<LEFT>(a) }

        fn less(a: V, b: V) -> V { _mm512_movm_epi32(_mm512_cmplt_epi32_mask(a, b)) }
        fn equal(a: V, b: V) -> V { _mm512_movm_epi32(_mm512_cmpeq_epi32_mask(a, b)) }
        fn select(mask: V, if_set: V, otherwise: V) -> V {
            _mm512_mask_blend_epi32(_mm512_movepi32_mask(mask), otherwise, if_set)
        }
        fn signs(a: V) -> u32 { _mm512_movepi32_mask(a).into() }
        fn lookup(table: V, indices: V) -> V { _mm512_permutexvar_epi32(indices, table) }
        fn lookup_two(a: V, b: V, indices: V) -> V { _mm512_permutex2var_epi32(a, indices, b) }
        fn compress(a: V, kept: u32) -> V { _mm512_mask_compress_epi32(a, kept as u16, a) }
        fn shuffle_bytes(a: V, indices: V) -> V { _mm512_shuffle_epi8(a, indices) }

        fn add_halves(a: V, b: V) -> V { _mm512_add_epi16(a, b) }
        fn widen(values: &[i16]) -> V { _mm512_cvtepi16_epi32(must_cast(values.as_chunks::<16>().0[0])) }
        fn narrow(x: &[V]) -> [u8; 32] { must_cast([_mm512_cvtepi32_epi8(x[0]), _mm512_cvtepi32_epi8(x[1])]) }
    }
}

impl LongSimd for Avx512 {
    instructions! {
        fn splat_long(x: u64) -> V { _mm512_set1_epi64(x as i64) }
        fn add_long(a: V, b: V) -> V { _mm512_add_epi64(a, b) }
        fn sub_long(a: V, b: V) -> V { _mm512_sub_epi64(a, b) }
        fn mul_long(a: V, b: V) -> V { _mm512_mul_epu32(a, b) }
        fn less_long(a: V, b: V) -> V { _mm512_movm_epi64(_mm512_cmplt_epi64_mask(a, b)) }
        fn shift_right_long(a: V, counts: V) -> V { _mm512_srlv_epi64(a, counts) }
        fn high_half(a: V) -> V { _mm512_srli_epi64::<32>(a) }
    }
}
