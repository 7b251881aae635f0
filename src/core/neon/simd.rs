//! Eight 32-bit lanes, in a pair of registers. The NTT's rows have eight, and there are registers to spare.

use std::arch::aarch64::*;

use bytemuck::must_cast;

use super::Neon;
use crate::core::vector::token::instructions;
use crate::core::vector::{LongSimd, Simd};

pub(super) type V = [uint32x4_t; 2];

/// The instruction on each register of its operands, whose lanes it may read as another type.
macro_rules! both {
    ($instruction:expr, $($operand:expr),+) => {
        [must_cast($instruction($(must_cast($operand[0])),+)), must_cast($instruction($(must_cast($operand[1])),+))]
    };
}

impl Simd for Neon {
    const LANES: usize = 8;
    type Vector = V;
    type Bytes = [u8; 32];

    instructions! {
        fn splat(x: u32) -> V { [vdupq_n_u32(x); 2] }
        fn add(a: V, b: V) -> V { both!(vaddq_u32, a, b) }
        fn sub(a: V, b: V) -> V { both!(vsubq_u32, a, b) }
        fn mul(a: V, b: V) -> V { both!(vmulq_u32, a, b) }
        fn and(a: V, b: V) -> V { both!(vandq_u32, a, b) }
        fn or(a: V, b: V) -> V { both!(vorrq_u32, a, b) }
        fn xor(a: V, b: V) -> V { both!(veorq_u32, a, b) }
        fn min(a: V, b: V) -> V { both!(vminq_u32, a, b) }
        fn max(a: V, b: V) -> V { both!(vmaxq_u32, a, b) }
        fn abs(a: V) -> V { both!(vabsq_s32, a) }

        fn shift_left(a: V, counts: V) -> V { both!(vshlq_u32, a, counts) }
        fn shift_right(a: V, counts: V) -> V { both!(|a, count| vshlq_u32(a, vnegq_s32(count)), a, counts) }
        fn shift_right_signed(a: V, counts: V) -> V { both!(|a, count| vshlq_s32(a, vnegq_s32(count)), a, counts) }
        fn rotate<const LEFT: i32, const RIGHT: i32>(a: V) -> V {
            both!(|a| vsriq_n_u32::<RIGHT>(vshlq_n_u32::<LEFT>(a), a), a)
        }

        fn less(a: V, b: V) -> V { both!(vcltq_s32, a, b) }
        fn equal(a: V, b: V) -> V { both!(vceqq_u32, a, b) }
        fn select(mask: V, if_set: V, otherwise: V) -> V { both!(vbslq_u32, mask, if_set, otherwise) }
        fn signs(a: V) -> u32 {
            let tops = vuzp2q_s16(must_cast(a[0]), must_cast(a[1]));
            vaddvq_u16(vandq_u16(vcltzq_s16(tops), must_cast([1u16, 2, 4, 8, 16, 32, 64, 128]))).into()
        }
        fn lookup(table: V, indices: V) -> V {
            let table = uint8x16x2_t(must_cast(table[0]), must_cast(table[1]));
            // Lane i is the bytes 4i to 4i + 3.
            let bytes = |i| vmlaq_n_u32(vdupq_n_u32(0x0302_0100), vandq_u32(i, vdupq_n_u32(7)), 0x0404_0404);
            both!(|i| vqtbl2q_u8(table, must_cast(bytes(i))), indices)
        }
        fn shuffle_bytes(a: V, indices: V) -> V { both!(vqtbl1q_u8, a, indices) }

        fn add_halves(a: V, b: V) -> V { both!(vaddq_u16, a, b) }
        fn widen(values: &[i16]) -> V {
            let values = must_cast(values.as_chunks::<8>().0[0]);
            must_cast([vmovl_s16(vget_low_s16(values)), vmovl_high_s16(values)])
        }
        fn narrow(x: &[V]) -> [u8; 32] {
            let halves = |i: usize| must_cast(vuzp1q_u16(must_cast(x[i][0]), must_cast(x[i][1])));
            must_cast([vuzp1q_u8(halves(0), halves(1)), vuzp1q_u8(halves(2), halves(3))])
        }
    }
}

impl LongSimd for Neon {
    instructions! {
        fn splat_long(x: u64) -> V { must_cast([vdupq_n_u64(x); 2]) }
        fn add_long(a: V, b: V) -> V { both!(vaddq_u64, a, b) }
        fn sub_long(a: V, b: V) -> V { both!(vsubq_u64, a, b) }
        fn mul_long(a: V, b: V) -> V { both!(|a, b| vmull_u32(vmovn_u64(a), vmovn_u64(b)), a, b) }
        fn less_long(a: V, b: V) -> V { both!(vcltq_s64, a, b) }
        fn shift_right_long(a: V, counts: V) -> V { both!(|a, count| vshlq_u64(a, vnegq_s64(count)), a, counts) }
        fn high_half(a: V) -> V { both!(vshrq_n_u64::<32>, a) }
    }
}
