//! What a back end supplies: a few instructions on vectors. Each takes the same time for all values.

use bytemuck::{Pod, must_cast};

/// Vectors of 32-bit lanes. Eight lanes are a *row*, and a vector is one row or two.
///
/// Arithmetic wraps around. A mask has all ones or all zeros in each lane.
pub(crate) trait Simd: Copy {
    const LANES: usize;
    type Vector: Pod;
    /// A vector's bytes, at any address.
    type Bytes: Pod;

    fn splat(self, x: u32) -> Self::Vector;
    fn add(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn mul(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn and(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn or(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn xor(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Of unsigned lanes.
    fn min(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// Of unsigned lanes.
    fn max(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn abs(self, a: Self::Vector) -> Self::Vector;

    /// By each lane's own count, up to 32.
    fn shift_left(self, a: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// By each lane's own count, up to 32.
    fn shift_right(self, a: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// By each lane's own count, below 32.
    fn shift_right_signed(self, a: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// `RIGHT` is 32 − `LEFT`.
    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: Self::Vector) -> Self::Vector;

    /// A mask, from signed lanes.
    fn less(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// A mask.
    fn equal(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn select(self, mask: Self::Vector, if_set: Self::Vector, otherwise: Self::Vector) -> Self::Vector;
    /// The top bit of each lane, the first lane's lowest.
    fn signs(self, a: Self::Vector) -> u32;
    /// The lanes of `table` that `indices` name, modulo the number of lanes. No index is an address.
    fn lookup(self, table: Self::Vector, indices: Self::Vector) -> Self::Vector;

    /// The bytes that the public `indices` name, each within its own run of sixteen.
    fn shuffle_bytes(self, a: Self::Vector, indices: Self::Vector) -> Self::Vector;

    /// Adds as 16-bit lanes.
    fn add_halves(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// A lane for each of the first values.
    fn widen(self, values: &[i16]) -> Self::Vector;
    /// Thirty-two lanes that each fit a signed byte, as those bytes.
    fn narrow(self, vectors: &[Self::Vector]) -> [u8; 32];

    /// Moves to the front the lanes whose bits are set in `kept`, which is public.
    #[inline(always)]
    fn compress(self, a: Self::Vector, kept: u32) -> Self::Vector {
        /// For each set of eight lanes, their numbers in order, in four bits each.
        static LANES_OF: [u32; 256] = {
            let (mut table, mut set) = ([0; 256], 1usize);
            while set < 256 {
                table[set] = table[set & (set - 1)] << 4 | set.trailing_zeros();
                set += 1;
            }
            table
        };
        const { assert!(Self::LANES == 8, "a wider vector needs its own way") };
        self.lookup(a, self.shift_right(self.splat(LANES_OF[usize::from(kept as u8)]), self.multiples_of(4)))
    }

    /// 0, `step`, 2·`step` and so on.
    #[inline(always)]
    fn multiples_of(self, step: u32) -> Self::Vector {
        self.mul(self.first(&[0u32, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]), self.splat(step))
    }

    /// [`lookup`](Self::lookup) in the lanes of `a` and then those of `b`, modulo their number.
    #[inline(always)]
    fn lookup_two(self, a: Self::Vector, b: Self::Vector, indices: Self::Vector) -> Self::Vector {
        let is_in_a = self.equal(self.and(indices, self.splat(Self::LANES as u32)), self.splat(0));
        self.select(is_in_a, self.lookup(a, indices), self.lookup(b, indices))
    }

    /// `values` as whole vectors. It panics rather than drop a tail.
    #[inline(always)]
    fn vectors<T: Pod>(self, values: &[T]) -> &[Self::Bytes] {
        bytemuck::cast_slice(values)
    }

    #[inline(always)]
    fn vectors_mut<T: Pod>(self, values: &mut [T]) -> &mut [Self::Bytes] {
        bytemuck::cast_slice_mut(values)
    }

    #[inline(always)]
    fn load(self, bytes: &Self::Bytes) -> Self::Vector {
        must_cast(*bytes)
    }

    #[inline(always)]
    fn store(self, place: &mut Self::Bytes, vector: Self::Vector) {
        *place = must_cast(vector);
    }

    /// The vector that `values` begin with.
    #[inline(always)]
    fn first<T: Pod>(self, values: &[T]) -> Self::Vector {
        self.load(&self.vectors(&values[..size_of::<Self::Bytes>() / size_of::<T>()])[0])
    }

    #[inline(always)]
    fn store_first<T: Pod>(self, values: &mut [T], vector: Self::Vector) {
        self.store(&mut self.vectors_mut(&mut values[..size_of::<Self::Bytes>() / size_of::<T>()])[0], vector);
    }
}

/// What differs most between processors, and what the NTT is made of: 64-bit products, and transposition.
pub(crate) trait WideSimd: Simd {
    /// A 64-bit value for each lane, in any order that suits the processor.
    type Wide: Pod;

    /// Of unsigned lanes.
    fn mul_wide(self, a: Self::Vector, b: Self::Vector) -> Self::Wide;
    fn mul_wide_signed(self, a: Self::Vector, b: Self::Vector) -> Self::Wide;
    /// The low half of a·`first`, times `second`.
    fn mul_twice(self, a: Self::Wide, first: u32, second: u32) -> Self::Wide;
    fn add_wide(self, a: Self::Wide, b: Self::Wide) -> Self::Wide;
    fn high_halves(self, a: Self::Wide) -> Self::Vector;
    /// The order of an array of 64-bit values.
    fn in_lane_order(self, a: Self::Wide) -> Self::Wide;
    /// Transposes the 8 × 8 matrix of the vectors' first rows, and that of their second rows.
    fn transpose_rows(self, vectors: [Self::Vector; 8]) -> [Self::Vector; 8];
}

/// The same vectors as 64-bit lanes, or *longs*. Each is two 32-bit lanes, the low half first.
pub(crate) trait LongSimd: Simd {
    fn splat_long(self, x: u64) -> Self::Vector;
    fn add_long(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    fn sub_long(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// The whole product of the unsigned low halves.
    fn mul_long(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// A mask, from signed longs.
    fn less_long(self, a: Self::Vector, b: Self::Vector) -> Self::Vector;
    /// By each long's own count, below 64.
    fn shift_right_long(self, a: Self::Vector, counts: Self::Vector) -> Self::Vector;
    /// Shifts each long right by 32.
    fn high_half(self, a: Self::Vector) -> Self::Vector;
}

/// The same 64-bit word of `N` Keccak states.
pub(crate) trait Words<const N: usize>: Copy {
    type Word: Pod;

    fn xor(self, a: Self::Word, b: Self::Word) -> Self::Word;
    /// χ: a ⊕ (¬b ∧ c).
    fn chi(self, a: Self::Word, b: Self::Word, c: Self::Word) -> Self::Word;
    /// `RIGHT` is 64 − `LEFT`.
    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: Self::Word) -> Self::Word;
    fn transpose(self, words: [Self::Word; N]) -> [Self::Word; N];

    /// A `Word` may be wider than its states need, with each of them in it more than once.
    #[inline(always)]
    fn word_from(self, lanes: [u64; N]) -> Self::Word {
        bytemuck::pod_read_unaligned(bytemuck::bytes_of(&lanes))
    }

    #[inline(always)]
    fn lanes_of(self, word: Self::Word) -> [u64; N] {
        bytemuck::pod_read_unaligned(&bytemuck::bytes_of(&word)[..8 * N])
    }
}

/// Makes the caller align its stack frame for `T`. The compiler does not do so just to spill
/// registers, and spills that straddle cache lines make Keccak up to a half slower.
#[inline(always)]
pub(super) fn align_stack<T>() {
    std::hint::black_box(&mut std::mem::MaybeUninit::<T>::uninit());
}
