//! The public matrix A, products with it, and the hash of their high bits.

use sha2::{Digest, Sha256};

use super::params::{HASH_BYTES, Params};
use crate::core::backend::{ChaCha, Kernels};
use crate::secret::Buffer;

/// A, column by column.
pub(super) fn expand_a(p: &Params, kernels: Kernels) -> Vec<i32> {
    let unused = 32 - p.q_bits();
    let mut a = vec![0i32; p.m * p.n];
    for (i, column) in a.chunks_mut(p.m).enumerate() {
        kernels.key_stream(ChaCha::Eight, p.matrix_key, i as u64, 0, bytemuck::cast_slice_mut(column));
        column.iter_mut().for_each(|entry| *entry = i32::from_le(*entry) << unused >> unused);
    }
    a
}

/// A vector of m exact sums. Entries of 28 bits, weights of 24 and fewer than 2¹⁰ columns keep
/// them below 2⁶⁰ in size.
pub(super) struct Sums(Buffer<i64>);

impl Sums {
    pub(super) fn of(p: &Params, kernels: Kernels, columns: &[i32], weights: &[i32]) -> Self {
        let mut sums = Self(Buffer::new(p.m));
        sums.add(kernels, columns, weights);
        sums
    }

    pub(super) fn add(&mut self, kernels: Kernels, columns: &[i32], weights: &[i32]) {
        kernels.add_columns(columns, weights, &mut self.0);
    }

    /// The sums modulo q, in [0, q).
    pub(super) fn reduce(&self, p: &Params, out: &mut [i32]) {
        out.iter_mut().zip(&*self.0).for_each(|(out, &sum)| *out = reduce(p, sum));
    }
}

/// 2^q_bits is congruent to a number below 2⁶, so high bits fold down without a division.
pub(super) fn reduce(p: &Params, x: i64) -> i32 {
    let (bits, q) = (p.q_bits(), i64::from(p.q));
    let fold = |x: i64| (x >> bits) * ((1 << bits) - q) + (x & ((1 << bits) - 1));
    // Two folds leave less than 2²⁰ outside [0, 2^q_bits).
    let x = fold(fold(x)) - q;
    let raise = |x: i64| x + (q & std::hint::black_box(x >> 63));
    raise(raise(x)) as i32
}

/// SHA-256 of the high bits of `v`, then the message.
pub(super) fn hash(p: &Params, kernels: Kernels, v: &[i32], message: &[u8]) -> [u8; HASH_BYTES] {
    let mut high_bits = Buffer::new(p.m);
    kernels.high_bits(p.rounding(), v, &mut high_bits);
    Sha256::new().chain_update(&*high_bits).chain_update(message).finalize().into()
}
