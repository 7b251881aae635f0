//! Keys: the public one is t₁, t₂ and ρ, and the secret one s, e₁, e₂ and ρ.

use super::params::{Params, SEED_BYTES};
use crate::core::backend::Kernels;
use crate::core::polynomial::Factors;
use crate::core::sampling::chacha;
use crate::core::sampling::wide_gaussian::Sampler;
use crate::core::scheme::{Expansion, KeyFlaw, OUT_OF_RANGE, PackedKeys, TOO_LARGE};
use crate::core::values::widen;
use crate::core::xof::{self, Strength};
use crate::secret::{Buffer, Flaws, declassify_bytes};

/// s, e₁ and e₂.
pub(super) fn draw_secrets(p: &Params, kernels: Kernels, seed: &[u8; 32]) -> Buffer<i16> {
    let mut s_and_e = Buffer::new(3 * p.n());
    let sampler = Sampler { kernels, distribution: p.gaussian, name: p.about.name, seed };
    let streams = [(b'S', 0), (b'E', 0), (b'E', 1)];
    sampler.fill(streams.into_iter().zip(s_and_e.chunks_mut(p.n())), |f| check(p, kernels, f));
    s_and_e
}

pub(crate) fn generate(p: &Params, kernels: Kernels, seed: &[u8; 32]) -> PackedKeys {
    let s_and_e = draw_secrets(p, kernels, seed);
    let mut secret = Buffer::new(p.packed_sizes().secret_key);
    let rho = kernels.pack_into(&widen(&s_and_e), p.secret_width, &mut secret);
    xof::shake(kernels, Strength::Bits256, &[p.about.name.as_bytes(), seed, b"A"], rho);
    PackedKeys { public: public_key(p, kernels, &s_and_e, rho_of(&secret)), secret, expansion: Expansion::default() }
}

pub(crate) fn public_key_of(p: &Params, kernels: Kernels, secret: &[u8]) -> Result<Vec<u8>, KeyFlaw> {
    let s_and_e = unpack_secret(p, kernels, secret);
    let flaws = s_and_e.chunks(p.n()).fold(Flaws::default(), |flaws, f| flaws | check(p, kernels, f));
    // The caller is told whether the key is valid.
    flaws.declassify_none().then(|| public_key(p, kernels, &s_and_e, rho_of(secret))).ok_or(TOO_LARGE)
}

pub(crate) fn check_public_key(p: &Params, kernels: Kernels, public: &[u8]) -> Result<(), KeyFlaw> {
    let flaws = kernels.exceeds(&unpack_public(p, kernels, public), p.ring.q - 1);
    flaws.are_none().then_some(()).ok_or(OUT_OF_RANGE)
}

/// Flawed if a coefficient of f·c can exceed U. Rejection would then not hide f.
fn check(p: &Params, kernels: Kernels, f: &[i16]) -> Flaws {
    kernels.largest_exceed(f, p.weight, p.u)
}

pub(super) fn unpack_secret(p: &Params, kernels: Kernels, secret: &[u8]) -> Buffer<i16> {
    kernels.unpacked_small(secret, p.secret_width, 3 * p.n())
}

pub(super) fn unpack_public(p: &Params, kernels: Kernels, public: &[u8]) -> Buffer<i32> {
    kernels.unpacked(public, p.t_width(), 2 * p.n())
}

/// ρ, from either packed key.
pub(super) fn rho_of(key: &[u8]) -> &[u8; SEED_BYTES] {
    let rho = key.last_chunk().expect("a key ends in its seed");
    // ρ is part of the public key.
    declassify_bytes(rho);
    rho
}

/// a₁ and a₂.
pub(super) fn expand_a(p: &Params, kernels: Kernels, rho: &[u8; SEED_BYTES]) -> Factors {
    let mut values = Buffer::new(2 * p.n());
    for (nonce, a) in values.chunks_mut(p.n()).enumerate() {
        chacha::uniform(kernels, rho, nonce as u64, p.a_candidates(), a);
    }
    let ring = p.arithmetic(kernels);
    ring.factors(ring.ntt_in_natural_order(&values))
}

fn public_key(p: &Params, kernels: Kernels, s_and_e: &[i16], rho: &[u8; SEED_BYTES]) -> Vec<u8> {
    p.arithmetic(kernels).public_key(&expand_a(p, kernels, rho), s_and_e, p.t_width(), rho)
}
