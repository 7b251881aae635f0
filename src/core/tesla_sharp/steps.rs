//! The steps of TESLA#, for timing.

use std::hint::black_box;

use super::keys::{draw_secrets, expand_a};
use super::params::Params;
use crate::core::backend::Kernels;
use crate::core::sampling::chacha;
use crate::core::steps::{self, Step, seed};
use crate::core::xof::{self, Strength};

pub(super) fn all(p: &'static Params, kernels: Kernels) -> Vec<Step> {
    let ring = p.arithmetic(kernels);
    vec![
        steps::ntt(ring),
        steps::inverse_ntt(ring),
        steps::multiply(ring),
        steps::sparse_multiply(kernels, p.n(), chacha::challenge(kernels, &seed(0), p.n(), p.weight)),
        Step::new("gen-a", "both public polynomials", move |call| {
            black_box(expand_a(p, kernels, &seed(call)));
        }),
        steps::chacha_mask(kernels, p.mask_candidates(), p.n()),
        Step::with_redraws("sample-gaussian", "all 3 secret polynomials of a key with their checks", move |call| {
            black_box(draw_secrets(p, kernels, &seed(call)));
        }),
        hash(p, kernels),
        steps::chacha_challenge(kernels, p.n(), p.weight),
    ]
}

fn hash(p: &'static Params, kernels: Kernels) -> Step {
    let high_bits = vec![0; 2 * p.n()];
    let mut hash = vec![0; p.hash_bytes];
    Step::new("hash", "one call of H with an empty message", move |_| {
        xof::shake(kernels, Strength::Bits256, &[&high_bits], black_box(&mut hash));
    })
}
