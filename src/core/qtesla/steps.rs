//! qTESLA's steps, for timing.

use std::hint::black_box;

use super::gen_a::GenA;
use super::hashes::{encode, hash_input};
use super::mask::Mask;
use super::params::{HASH_BYTES, Params};
use super::secrets;
use crate::core::backend::Kernels;
use crate::core::engine::Engine;
use crate::core::steps::{self, Step, seed};
use crate::core::xof::lanes::{self, Job};
use crate::secret::Buffer;

/// Signing makes this many attempts at once, so that their hashes share lanes.
const ATTEMPTS: usize = 4;

pub(super) fn all(p: &'static Params, kernels: Kernels) -> Vec<Step> {
    let ring = p.arithmetic(kernels);
    vec![
        steps::ntt(ring),
        steps::inverse_ntt(ring),
        steps::multiply(ring),
        steps::sparse_multiply(kernels, p.n(), encode(p, kernels, &seed(0))),
        Step::new("gen-a", "all k public polynomials (GenA)", move |call| {
            black_box(GenA::new(p, &seed(call)).run_beside(kernels, []));
        }),
        sample_y(p, kernels),
        sample_gaussian(p, kernels),
        hash(p, kernels),
        Step::new("encode", "one challenge from its hash (Enc)", move |call| {
            black_box(encode(p, kernels, &seed(call)));
        }),
    ]
}

fn sample_y(p: &'static Params, kernels: Kernels) -> Step {
    let mut masks: [_; ATTEMPTS] = std::array::from_fn(|earlier| Mask::new(p, kernels, &seed(0), earlier));
    let mut y = Buffer::new(p.n());
    Step::new("sample-y", "4 masks: signing draws them side by side in vector lanes", move |_| {
        let mut streams: Vec<_> = masks.iter_mut().filter_map(|mask| mask.stream_job(kernels)).collect();
        lanes::run(kernels, &mut streams);
        drop(streams);
        for mask in &mut masks {
            mask.sample(kernels, black_box(&mut y));
            mask.skip(kernels, ATTEMPTS);
        }
    })
}

fn sample_gaussian(p: &'static Params, kernels: Kernels) -> Step {
    let engine = Engine::on(kernels);
    Step::with_redraws(
        "sample-gaussian",
        "all k + 1 secret polynomials of a key with their checks and redraws",
        move |call| {
            black_box(secrets::draw(p, &engine, &vec![seed(call); p.k + 1], &mut []));
        },
    )
}

fn hash(p: &'static Params, kernels: Kernels) -> Step {
    let digest = vec![0; p.revision.digest_bytes()];
    let g = vec![0; p.revision.key_hash_bytes()];
    let input = hash_input(p, &digest, &g);
    let mut hashes = [[0; HASH_BYTES]; ATTEMPTS];
    Step::new("hash", "4 calls of H: signing computes them side by side in vector lanes", move |_| {
        lanes::run(kernels, &mut hashes.each_mut().map(|hash| Job::shake(p.xof, &input, hash)));
        black_box(&hashes);
    })
}
