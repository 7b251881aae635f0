//! The vector instructions on plain arrays, to run the kernels at any width on any processor, and
//! under valgrind, which has no AVX-512. Like the real ones, these branch on no lane.

use std::array::from_fn;
use std::hint::black_box;

use super::keccak::run;
use super::{LongSimd, Simd, Token, WideSimd, Words};
use crate::core::backend::{Lane, LaneCounts, Rounds, VectorKernels};

/// `L` lanes of 32 bits.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Model<const L: usize>;

impl<const L: usize> Token for Model<L> {}

impl<const L: usize> VectorKernels for Model<L> {
    fn lanes(self) -> LaneCounts {
        LaneCounts { widths: if L == 8 { &[2, 4] } else { &[2, 4, 8] }, cheap: L / 2 }
    }

    fn keccak(self, lanes: &mut [Lane], rounds: Rounds, steps: usize) {
        match lanes.len() {
            1..=2 => run::<2, _>(Model::<8>, Model::<8>, lanes, rounds, steps),
            3..=4 => run::<4, _>(Model::<8>, Model::<8>, lanes, rounds, steps),
            _ => run::<8, _>(Model::<8>, Model::<8>, lanes, rounds, steps),
        }
    }
}

/// All ones where `differences` are negative. The barrier keeps the compiler from seeing a choice.
fn mask<const L: usize>(differences: [i64; L]) -> [u32; L] {
    black_box(black_box(differences).map(|difference| (difference >> 63) as u32))
}

fn below<const L: usize>(a: [u32; L], b: [u32; L]) -> [u32; L] {
    mask(from_fn(|i| i64::from(a[i]) - i64::from(b[i])))
}

/// Methods that treat each lane alone. Out of line, they compile quickly.
macro_rules! lane_by_lane {
    ($($name:ident($($operand:ident),+) = $lane:expr;)*) => {$(
        #[inline(never)]
        fn $name(self, $($operand: [u32; L]),+) -> [u32; L] {
            from_fn(|i| {
                $(let $operand = $operand[i];)+
                $lane
            })
        }
    )*};
}

impl<const L: usize> Simd for Model<L> {
    const LANES: usize = L;
    type Vector = [u32; L];
    type Bytes = [[u8; 4]; L];

    lane_by_lane! {
        add(a, b) = a.wrapping_add(b);
        sub(a, b) = a.wrapping_sub(b);
        mul(a, b) = a.wrapping_mul(b);
        and(a, b) = a & b;
        or(a, b) = a | b;
        xor(a, b) = a ^ b;
        shift_left(a, count) = (u64::from(a) << count) as u32;
        shift_right(a, count) = (u64::from(a) >> count) as u32;
        shift_right_signed(a, count) = (a as i32 >> count) as u32;
        select(mask, if_set, otherwise) = (mask & if_set) | (!mask & otherwise);
        add_halves(a, b) = (a.wrapping_add(b) & 0xffff) | ((a >> 16) + (b >> 16)) << 16;
    }

    fn splat(self, x: u32) -> [u32; L] {
        [x; L]
    }

    fn min(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        self.select(below(a, b), a, b)
    }

    fn max(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        self.select(below(a, b), b, a)
    }

    fn abs(self, a: [u32; L]) -> [u32; L] {
        self.select(self.less(a, [0; L]), self.sub([0; L], a), a)
    }

    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: [u32; L]) -> [u32; L] {
        a.map(|a| a << LEFT | a >> RIGHT)
    }

    #[inline(never)]
    fn less(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        mask(from_fn(|i| i64::from(a[i] as i32) - i64::from(b[i] as i32)))
    }

    #[inline(never)]
    fn equal(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        mask(from_fn(|i| i64::from(a[i] ^ b[i]) - 1))
    }

    fn signs(self, a: [u32; L]) -> u32 {
        (0..L).fold(0, |bits, i| bits | (a[i] >> 31) << i)
    }

    /// A tree of selections by the bits of each index, since indexing would make it an address.
    #[inline(never)]
    fn lookup(self, table: [u32; L], indices: [u32; L]) -> [u32; L] {
        let mut choices = table.map(|entry| [entry; L]);
        for bit in 0..L.ilog2() {
            let is_set = black_box(indices.map(|index| (index >> bit & 1).wrapping_neg()));
            for i in 0..L >> (bit + 1) {
                choices[i] = self.select(is_set, choices[2 * i + 1], choices[2 * i]);
            }
        }
        choices[0]
    }

    #[inline(never)]
    fn shuffle_bytes(self, a: [u32; L], indices: [u32; L]) -> [u32; L] {
        let bytes = a.map(u32::to_ne_bytes);
        let pick = |lane: usize, index: u8| bytes.as_flattened()[lane / 4 * 16 + usize::from(index)];
        from_fn(|lane| u32::from_ne_bytes(indices[lane].to_ne_bytes().map(|index| pick(lane, index))))
    }

    fn compress(self, a: [u32; L], kept: u32) -> [u32; L] {
        let mut kept = (0..L).filter(|i| kept >> i & 1 == 1);
        from_fn(|_| kept.next().map_or(0, |i| a[i]))
    }

    fn widen(self, values: &[i16]) -> [u32; L] {
        from_fn(|i| values[i] as u32)
    }

    fn narrow(self, vectors: &[[u32; L]]) -> [u8; 32] {
        from_fn(|i| vectors.as_flattened()[i] as u8)
    }
}

impl<const L: usize> WideSimd for Model<L> {
    type Wide = [u64; L];

    #[inline(never)]
    fn mul_wide(self, a: [u32; L], b: [u32; L]) -> [u64; L] {
        from_fn(|i| u64::from(a[i]) * u64::from(b[i]))
    }

    #[inline(never)]
    fn mul_wide_signed(self, a: [u32; L], b: [u32; L]) -> [u64; L] {
        from_fn(|i| (i64::from(a[i] as i32) * i64::from(b[i] as i32)) as u64)
    }

    fn in_lane_order(self, a: [u64; L]) -> [u64; L] {
        a
    }

    fn mul_twice(self, a: [u64; L], first: u32, second: u32) -> [u64; L] {
        self.mul_wide(self.mul(a.map(|a| a as u32), [first; L]), [second; L])
    }

    #[inline(never)]
    fn add_wide(self, a: [u64; L], b: [u64; L]) -> [u64; L] {
        from_fn(|i| a[i].wrapping_add(b[i]))
    }

    #[inline(never)]
    fn high_halves(self, a: [u64; L]) -> [u32; L] {
        a.map(|a| (a >> 32) as u32)
    }

    #[inline(never)]
    fn transpose_rows(self, x: [[u32; L]; 8]) -> [[u32; L]; 8] {
        from_fn(|i| from_fn(|lane| x[lane % 8][lane / 8 * 8 + i]))
    }
}

/// Applies `operation` to each long of `a` and `b`.
#[inline(never)]
fn long_by_long<const L: usize>(a: [u32; L], b: [u32; L], operation: impl Fn(u64, u64) -> u64) -> [u32; L] {
    let long = |lanes: &[u32; L], i: usize| u64::from(lanes[i]) | u64::from(lanes[i + 1]) << 32;
    let mut out = [0; L];
    for i in (0..L).step_by(2) {
        let result = operation(long(&a, i), long(&b, i));
        (out[i], out[i + 1]) = (result as u32, (result >> 32) as u32);
    }
    out
}

impl<const L: usize> LongSimd for Model<L> {
    fn splat_long(self, x: u64) -> [u32; L] {
        from_fn(|i| (x >> (i % 2 * 32)) as u32)
    }

    fn add_long(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        long_by_long(a, b, u64::wrapping_add)
    }

    fn sub_long(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        long_by_long(a, b, u64::wrapping_sub)
    }

    fn mul_long(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        long_by_long(a, b, |a, b| u64::from(a as u32) * u64::from(b as u32))
    }

    fn less_long(self, a: [u32; L], b: [u32; L]) -> [u32; L] {
        long_by_long(a, b, |a, b| (black_box(i128::from(a as i64) - i128::from(b as i64)) >> 64) as u64)
    }

    fn shift_right_long(self, a: [u32; L], counts: [u32; L]) -> [u32; L] {
        long_by_long(a, counts, |a, count| a >> count)
    }

    fn high_half(self, a: [u32; L]) -> [u32; L] {
        long_by_long(a, a, |a, _| a >> 32)
    }
}

impl<const N: usize> Words<N> for Model<8> {
    type Word = [u64; N];

    fn xor(self, a: [u64; N], b: [u64; N]) -> [u64; N] {
        from_fn(|i| a[i] ^ b[i])
    }

    fn chi(self, a: [u64; N], b: [u64; N], c: [u64; N]) -> [u64; N] {
        from_fn(|i| a[i] ^ (!b[i] & c[i]))
    }

    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: [u64; N]) -> [u64; N] {
        assert_eq!(LEFT + RIGHT, 64);
        a.map(|a| a.rotate_left(LEFT as u32))
    }

    fn transpose(self, x: [[u64; N]; N]) -> [[u64; N]; N] {
        from_fn(|i| from_fn(|lane| x[lane][i]))
    }
}
