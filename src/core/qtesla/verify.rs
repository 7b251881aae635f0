//! Verification: the paper's Algorithm 5, whose line numbers the comments give.

use super::gen_a::GenA;
use super::hashes::encode;
use super::keys::PublicKey;
use super::params::{HASH_BYTES, Params};
use crate::core::backend::Kernels;
use crate::core::engine::Engine;
use crate::core::polynomial::{Factors, Ntt};
use crate::core::scheme::Verifier;
use crate::core::xof::lanes::{self, Job};
use crate::core::xof::{self, Sponge};
use crate::secret::Buffer;

pub(crate) struct VerifyingKey {
    polynomials: Polynomials,
    g: Vec<u8>,
}

impl VerifyingKey {
    /// It finishes the `other` job too, in a lane that would be idle.
    pub(crate) fn new(p: &'static Params, kernels: Kernels, packed: &[u8], other: Option<Job>) -> Self {
        let key = PublicKey::split(packed);
        let mut g = vec![0; p.revision.key_hash_bytes()];
        let key_hash = (!g.is_empty()).then(|| Job::shake(p.xof, key.packed_t, &mut g));
        Self { polynomials: Polynomials::new(p, kernels, &key, [key_hash, other]), g }
    }
}

impl Verifier for VerifyingKey {
    fn verify(&self, engine: &Engine, digest: &[u8], signature: &[u8]) -> bool {
        let Some((high_bits, hash)) = self.polynomials.high_bits_of_w(engine.kernels, signature) else { return false };
        // The second half of line 6.
        let mut expected = [0; HASH_BYTES];
        xof::shake(engine.kernels, self.polynomials.params.xof, &[&high_bits, digest, &self.g], &mut expected);
        expected == *hash
    }
}

/// The same from a packed key. Its hash g is the longest chain, but H reads it last. So it runs
/// first beside GenA and then beside H.
pub(crate) fn verify_once(p: &'static Params, engine: &Engine, packed: &[u8], digest: &[u8], signature: &[u8]) -> bool {
    let (kernels, key) = (engine.kernels, PublicKey::split(packed));
    let mut g = vec![0; p.revision.key_hash_bytes()];
    if g.is_empty() {
        return VerifyingKey::new(p, kernels, packed, None).verify(engine, digest, signature);
    }
    let (mut key_hash, mut rest_of_t) = (Sponge::shake(kernels, p.xof), key.packed_t);
    let polynomials = Polynomials::new(p, kernels, &key, [Some(key_hash.job(&mut rest_of_t, p.gen_a_blocks)), None]);
    let Some((high_bits, hash)) = polynomials.high_bits_of_w(engine.kernels, signature) else { return false };

    let (mut h, mut rest_of_bits) = (Sponge::shake(kernels, p.xof), &high_bits[..]);
    lanes::run(kernels, &mut [key_hash.job(&mut rest_of_t, usize::MAX), h.job(&mut rest_of_bits, usize::MAX)]);
    key_hash.finish(&[rest_of_t], &mut g);
    let mut expected = [0; HASH_BYTES];
    h.finish(&[rest_of_bits, digest, &g], &mut expected);
    expected == *hash
}

struct Polynomials {
    params: &'static Params,
    a: Factors,
    t: Ntt,
}

impl Polynomials {
    /// Line 2, with lanes for hashes of the key.
    fn new(p: &'static Params, kernels: Kernels, key: &PublicKey, hashes: [Option<Job>; 2]) -> Self {
        let a = GenA::new(p, key.seed_a).run_beside(kernels, hashes.into_iter().flatten());
        Self { params: p, a, t: key.t(p, kernels) }
    }

    /// Lines 1 and 3 to 5: the high bits of each w_i = a_i·z − t_i·c, and the signature's c′.
    /// `None` if z is too large, which is the first half of line 6.
    fn high_bits_of_w<'a>(&self, kernels: Kernels, signature: &'a [u8]) -> Option<(Buffer<u8>, &'a [u8; HASH_BYTES])> {
        let p = self.params;
        let ring = p.arithmetic(kernels);
        let (packed_z, hash) = signature.split_last_chunk::<HASH_BYTES>()?;
        let z = kernels.unpacked(packed_z, p.z_width(), p.n());
        if !kernels.exceeds(&z, p.z_bound()).are_none() {
            return None;
        }
        let z = ring.ntt(&z);
        let minus_c = ring.negated_challenge(&encode(p, kernels, hash));

        // These products take less time than it takes to hand them to another thread.
        let (mut w, mut high_bits) = (Buffer::new(p.n()), Buffer::new(p.k * p.n()));
        for (i, high_bits) in high_bits.chunks_mut(p.n()).enumerate() {
            ring.multiply_two(i, (&self.a, &z), (&self.t, &minus_c), &mut w);
            kernels.high_bits(p.rounding(), &w, high_bits);
        }
        Some((high_bits, hash))
    }
}
