//! TESLA's steps, for timing.

use std::hint::black_box;

use super::keys::draw_rows;
use super::matrix::{self, Sums, expand_a};
use super::params::{B, MASK_CANDIDATES, Params, SECRET_WIDTH};
use crate::core::backend::Kernels;
use crate::core::challenge::SmallMatrix;
use crate::core::engine::Engine;
use crate::core::sampling::chacha;
use crate::core::steps::{self, Step, seed, values_below};
use crate::secret::Buffer;

/// Enough rows to fill the lanes of any back end.
const GAUSSIAN_ROWS: usize = 32;

pub(super) fn all(p: &'static Params, kernels: Kernels) -> Vec<Step> {
    let engine = Engine::on(kernels);
    let v = values_below(kernels, p.q as u32, p.m);
    vec![
        matrix_vector(p, kernels),
        sparse_multiply(p, kernels),
        Step::new("gen-a", "the whole matrix A", move |_| {
            black_box(expand_a(p, kernels));
        }),
        steps::chacha_mask(kernels, MASK_CANDIDATES, p.n),
        Step::with_redraws("sample-gaussian", "32 rows of E with their checks", move |call| {
            black_box(draw_rows(p, &engine, &seed(call), b'E', GAUSSIAN_ROWS));
        }),
        Step::new("hash", "rounding and one call of H with an empty message", move |_| {
            black_box(matrix::hash(p, kernels, &v, b""));
        }),
        steps::chacha_challenge(kernels, p.n, p.weight),
    ]
}

fn matrix_vector(p: &'static Params, kernels: Kernels) -> Step {
    let a = expand_a(p, kernels);
    let y = values_below(kernels, B, p.n);
    let mut product = Buffer::new(p.m);
    Step::new("matrix-vector", "A times one vector modulo q", move |_| {
        Sums::of(p, kernels, &a, &y).reduce(p, black_box(&mut product));
    })
}

fn sparse_multiply(p: &'static Params, kernels: Kernels) -> Step {
    let entries = p.m * p.n;
    let e = SmallMatrix::unpack(kernels, &vec![0; SECRET_WIDTH.bytes(entries)], SECRET_WIDTH, entries);
    // One challenge alone would keep its few columns in the fastest cache, which signing does not.
    let challenges: [_; 64] = std::array::from_fn(|i| chacha::challenge(kernels, &seed(i as u32), p.n, p.weight));
    let mut product = Buffer::new(p.m);
    Step::new("sparse-multiply", "E times a challenge", move |call| {
        e.times(kernels, &challenges[call as usize % 64], black_box(&mut product));
    })
}
