//! Key generation, the paper's Algorithm 3, and the same computation as a check on a secret key from outside.

use super::gen_a::GenA;
use super::keys::{PublicKey, SecretKey};
use super::params::{Params, SEED_BYTES};
use super::secrets::{self, check};
use crate::core::backend::Kernels;
use crate::core::engine::Engine;
use crate::core::scheme::{Expansion, KeyFlaw, PackedKeys, TOO_LARGE};
use crate::core::xof;
use crate::secret::{Buffer, Flaws, declassify_bytes};

pub(crate) fn generate(p: &'static Params, engine: &Engine, pre_seed: &[u8; SEED_BYTES]) -> PackedKeys {
    let kernels = engine.kernels;
    let mut seeds = Buffer::new(SEED_BYTES * (p.k + 3));
    xof::shake(kernels, p.xof, &[pre_seed], &mut seeds);
    let (seeds_e_and_s, rest) = seeds.split_at(SEED_BYTES * (p.k + 1));
    let (seed_a, seed_y) = rest.split_at(SEED_BYTES);
    // seed_a is part of the public key.
    declassify_bytes(seed_a);

    let mut gen_a = GenA::new(p, seed_a);
    let s_and_e = secrets::draw(p, engine, seeds_e_and_s.as_chunks().0, &mut gen_a.jobs(kernels, []));
    let a = gen_a.finish(kernels);
    let public = p.arithmetic(kernels).public_key(&a, &s_and_e, p.t_width(), seed_a);
    let g = key_hash(p, kernels, &public);
    let secret = SecretKey { s_and_e, seed_a, seed_y, g: &g }.pack(p, kernels);
    PackedKeys { public, secret, expansion: Expansion(Some(a.into())) }
}

pub(crate) fn public_key_of(
    p: &'static Params,
    kernels: Kernels,
    packed: &[u8],
) -> Result<(Vec<u8>, Expansion), KeyFlaw> {
    let key = SecretKey::unpack(p, kernels, packed);
    let (s, errors) = key.s_and_e.split_at(p.n());
    let flaws = errors.chunks(p.n()).fold(check(p, kernels, s, p.l_s), |flaws, e| flaws | check(p, kernels, e, p.l_e));
    // The caller is told whether the key is valid.
    if !flaws.declassify_none() {
        return Err(TOO_LARGE);
    }
    let a = GenA::new(p, key.seed_a).run_beside(kernels, []);
    let public = p.arithmetic(kernels).public_key(&a, &key.s_and_e, p.t_width(), key.seed_a);
    if !Flaws::if_different(key.g, &key_hash(p, kernels, &public)).declassify_none() {
        return Err("it contains the hash of a different public key");
    }
    Ok((public, Expansion(Some(a.into()))))
}

/// g, which is empty in the paper's revision.
fn key_hash(p: &Params, kernels: Kernels, public: &[u8]) -> Vec<u8> {
    let mut g = vec![0; p.revision.key_hash_bytes()];
    if !g.is_empty() {
        xof::shake(kernels, p.xof, &[PublicKey::split(public).packed_t], &mut g);
    }
    g
}
