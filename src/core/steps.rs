//! The steps of a scheme, one at a time, for `qtesla bench --kernels`. Each scheme lists its own in
//! its `steps.rs`. They call the code that the operations call, on inputs that are no secret.

use std::hint::black_box;

use super::backend::{Candidates, Kernels};
use super::challenge::{Challenge, SmallPolynomials};
use super::polynomial::Arithmetic;
use super::sampling::chacha;
use crate::secret::Buffer;

/// One step of a scheme, with its inputs ready.
pub struct Step {
    /// The name of its row.
    pub name: &'static str,
    /// The work that one call does, which is the same on every back end.
    pub covers: &'static str,
    /// Whether every input takes about as long.
    pub is_steady: bool,
    /// Does that work. Steps whose time depends on their input make the input from the argument.
    pub run: Box<dyn FnMut(u32)>,
}

impl Step {
    pub(super) fn new(name: &'static str, covers: &'static str, run: impl FnMut(u32) + 'static) -> Self {
        Self { name, covers, is_steady: true, run: Box::new(run) }
    }

    pub(super) fn with_redraws(name: &'static str, covers: &'static str, run: impl FnMut(u32) + 'static) -> Self {
        Self { is_steady: false, ..Self::new(name, covers, run) }
    }
}

/// The seed or hash for call number `call`.
pub(super) fn seed(call: u32) -> [u8; 32] {
    let mut seed = [0; 32];
    seed[..4].copy_from_slice(&call.to_le_bytes());
    seed
}

/// Arbitrary values in [0, `limit`).
pub(super) fn values_below(kernels: Kernels, limit: u32, count: usize) -> Buffer<i32> {
    let mut values = Buffer::new(count);
    chacha::uniform(kernels, &seed(0), 0, Candidates::below(limit, 4, limit.ilog2() + 1), &mut values);
    values
}

pub(super) fn ntt(Arithmetic { kernels, ring }: Arithmetic) -> Step {
    let coefficients = values_below(kernels, ring.q, ring.n);
    let mut values = Buffer::new(ring.n);
    Step::new("ntt", "one polynomial", move |_| kernels.forward(ring, &coefficients, black_box(&mut values)))
}

pub(super) fn inverse_ntt(Arithmetic { kernels, ring }: Arithmetic) -> Step {
    let mut values = values_below(kernels, ring.q, ring.n);
    Step::new("inverse-ntt", "one polynomial", move |_| {
        kernels.inverse(ring, black_box(bytemuck::cast_slice_mut(&mut values)));
    })
}

pub(super) fn multiply(ring: Arithmetic) -> Step {
    let f = values_below(ring.kernels, ring.ring.q, ring.ring.n);
    let a = ring.factors(ring.ntt(&f));
    let mut product = Buffer::new(f.len());
    Step::new("multiply", "one product: the NTT + the pointwise product + the inverse NTT", move |_| {
        ring.multiply_one(0, &a, &ring.ntt(&f), black_box(&mut product));
    })
}

pub(super) fn sparse_multiply(kernels: Kernels, n: usize, c: Challenge) -> Step {
    let f = SmallPolynomials::new(&vec![1; n], n);
    let mut product = Buffer::new(n);
    Step::new("sparse-multiply", "one secret polynomial times a challenge", move |_| {
        f.times(kernels, 0, &c, black_box(&mut product));
    })
}

/// For TESLA and TESLA#.
pub(super) fn chacha_mask(kernels: Kernels, candidates: Candidates, n: usize) -> Step {
    let mut y = Buffer::new(n);
    Step::new("sample-y", "one mask", move |call| {
        chacha::uniform(kernels, &seed(call), 0, candidates, black_box(&mut y));
    })
}

/// For TESLA and TESLA#.
pub(super) fn chacha_challenge(kernels: Kernels, n: usize, weight: usize) -> Step {
    Step::new("encode", "one challenge from its hash (F)", move |call| {
        black_box(chacha::challenge(kernels, &seed(call), n, weight));
    })
}
