//! The steps of the paper's Table 2, for timing.

use std::hint::black_box;

use super::params::Params;
use super::sample::{Noise, parse};
use crate::core::backend::Kernels;
use crate::core::polynomial::Arithmetic;
use crate::core::steps::{Step, seed, values_below};
use crate::secret::Buffer;

const NOISE_SEED: &super::Seed = &[0; 32];

pub(crate) fn all(p: &'static Params, kernels: Kernels) -> Vec<Step> {
    let ring = Arithmetic { kernels, ring: p.ring };
    let mut noise = Noise::new(p, kernels, NOISE_SEED);
    vec![
        ntt(p, kernels),
        inverse_ntt(ring),
        Step::new("gen-a", "the public polynomial from its seed (Parse)", move |call| {
            black_box(parse(p, kernels, &seed(call)));
        }),
        Step::new("sample-noise", "one polynomial", move |call| {
            black_box(noise.samples(call.into()));
        }),
        help_rec(p, kernels),
        rec(p, kernels),
    ]
}

fn ntt(p: &'static Params, kernels: Kernels) -> Step {
    let mut noise = Noise::new(p, kernels, NOISE_SEED);
    noise.samples(0);
    Step::new("ntt", "one polynomial with the bit reversal of its samples", move |_| {
        black_box(noise.transform_last_samples());
    })
}

/// Messages hold NTT values in another order than ours, so each inverse NTT follows a bit reversal.
/// The paper's figure includes one too.
fn inverse_ntt(ring: Arithmetic) -> Step {
    let mut values = values_below(ring.kernels, ring.ring.q, ring.ring.n);
    Step::new("inverse-ntt", "one polynomial with the bit reversal of its values", move |_| {
        black_box(ring.ntt_in_natural_order(&values));
        ring.kernels.inverse(ring.ring, black_box(bytemuck::cast_slice_mut(&mut values)));
    })
}

fn help_rec(p: &'static Params, kernels: Kernels) -> Step {
    let v = values_below(kernels, p.ring.q, p.ring.n);
    let mut noise = Noise::new(p, kernels, NOISE_SEED);
    let mut hints = Buffer::new(p.ring.n);
    Step::new("help-rec", "the hints for all 256 key bits with their random bits", move |_| {
        kernels.hints(p.ring.q as i32, &v, &noise.coins(), black_box(&mut hints));
    })
}

fn rec(p: &'static Params, kernels: Kernels) -> Step {
    let v = values_below(kernels, p.ring.q, p.ring.n);
    let hints = values_below(kernels, 4, p.ring.n);
    let mut bits = [0; 32];
    Step::new("rec", "all 256 key bits before they are hashed", move |_| {
        kernels.reconcile(p.ring.q as i32, &v, &hints, black_box(&mut bits));
    })
}
