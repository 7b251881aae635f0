//! Verification.

use super::gen_a::GenA;
use super::hashes::{encode, hash_input};
use super::keys::PublicKey;
use super::params::{HASH_BYTES, Params};
use crate::core::engine::Engine;
use crate::core::polynomial::{Factors, Ntt};
use crate::core::scheme::Verifier;
use crate::core::xof;
use crate::core::xof::lanes::{self, Job};
use crate::secret::Buffer;

pub(crate) struct VerifyingKey {
    params: &'static Params,
    a: Factors,
    t: Ntt,
    g: Vec<u8>,
}

impl VerifyingKey {
    pub(crate) fn new(p: &'static Params, engine: &Engine, packed: &[u8]) -> Self {
        let kernels = engine.kernels;
        let key = PublicKey::split(packed);
        let mut gen_a = GenA::new(p, key.seed_a);
        let mut g = vec![0; p.revision.key_hash_bytes()];

        let mut jobs = gen_a.jobs();
        if !g.is_empty() {
            jobs.insert(0, Job::shake(p.xof, key.packed_t, &mut g));
        }
        lanes::run(kernels, &mut jobs);
        drop(jobs);

        Self { params: p, a: gen_a.finish(kernels), t: p.arithmetic(kernels).ntt(&key.t(p, kernels)), g }
    }
}

impl Verifier for VerifyingKey {
    fn verify(&self, engine: &Engine, digest: &[u8], signature: &[u8]) -> bool {
        let (p, kernels) = (self.params, engine.kernels);
        let ring = p.arithmetic(kernels);
        let Some((packed_z, hash)) = signature.split_last_chunk::<HASH_BYTES>() else { return false };
        let z = kernels.unpacked(packed_z, p.z_width(), p.n());
        if !kernels.exceeds(&z, p.z_bound()).declassify_none() {
            return false;
        }
        let z = ring.ntt(&z);
        let minus_c = ring.factors(ring.ntt(&encode(p, kernels, hash).negated().coefficients(p.n())));

        let mut input = hash_input(p, digest, &self.g);
        engine.for_each(input[..p.k * p.n()].chunks_mut(p.n()).enumerate(), |(i, high_bits)| {
            let mut w = Buffer::new(p.n());
            ring.multiply_two(i, (&self.a, &z), (&self.t, &minus_c), &mut w);
            kernels.high_bits(p.rounding(), &w, high_bits);
        });
        let mut expected = [0; HASH_BYTES];
        xof::shake(kernels, p.xof, &[&input], &mut expected);
        expected == *hash
    }
}
