//! The NewHope key exchange of USENIX Security 2016 (Protocol 3), byte for byte as in its
//! authors' software. Messages have the lengths that `params` gives.

pub(crate) mod params;
mod sample;
#[cfg(feature = "cli")]
pub(crate) mod steps;

#[cfg(test)]
mod tests;

use sha3::{Digest, Sha3_256};
use zeroize::Zeroizing;

use super::backend::Kernels;
use super::polynomial::{Arithmetic, Factors, Ntt};
use crate::secret::{Buffer, declassify_bytes, leaving_no_trace};
use params::{HINT_WIDTH, Params, SEED_BYTES, VALUE_WIDTH};
use sample::Noise;

pub(crate) type Seed = [u8; SEED_BYTES];
pub(crate) type SharedKey = Zeroizing<[u8; 32]>;

/// Alice's secret ŝ.
pub(crate) struct Secret(Ntt);

impl Secret {
    pub(crate) fn from_seed(p: &'static Params, kernels: Kernels, noise_seed: &Seed) -> Self {
        Self(Noise::new(p, kernels, noise_seed).transformed(0))
    }
}

/// Alice's first step: b̂ = â∘ŝ + ê.
pub(crate) fn offer(p: &'static Params, kernels: Kernels, a_seed: &Seed, noise_seed: &Seed) -> (Secret, Vec<u8>) {
    // Hashing keeps the system generator's raw output off the wire.
    let seed: Seed = Sha3_256::digest(a_seed).into();
    if !p.hides_seed {
        // The seed is part of the message.
        declassify_bytes(&seed);
    }

    let mut noise = Noise::new(p, kernels, noise_seed);
    let s = noise.transformed(0);
    let mut message = vec![0; p.offer_bytes()];
    write_share(p, kernels, &seed, &s, &noise.transformed(1), &mut message).copy_from_slice(&seed);
    // This is the message.
    declassify_bytes(&message);
    (Secret(s), message)
}

/// Bob's step: û = â∘ŝ′ + ê′ and v = b·s′ + e″, with hints that let Alice round as he does.
pub(crate) fn accept(p: &'static Params, kernels: Kernels, offer: &[u8], noise_seed: &Seed) -> (SharedKey, Vec<u8>) {
    let (ring, n) = (Arithmetic { kernels, ring: p.ring }, p.ring.n);
    let seed = &offer[VALUE_WIDTH.bytes(n)..];
    let mut noise = Noise::new(p, kernels, noise_seed);
    let s = noise.transformed(0);
    let mut message = vec![0; p.answer_bytes()];
    let packed_hints = write_share(p, kernels, seed, &s, &noise.transformed(1), &mut message);

    let (mut v, mut hints) = (Buffer::new(n), Buffer::new(n));
    ring.multiply(&read_share(ring, offer), &s, &mut v);
    ring.add_small(&mut v, &noise.small(2));
    kernels.hints(p.ring.q as i32, &v, &noise.coins(), &mut hints);
    kernels.pack(&hints, HINT_WIDTH, packed_hints);
    // This is the message.
    declassify_bytes(&message);
    (shared_key(ring, &v, &hints), message)
}

/// Alice's last step: v′ = u·s.
pub(crate) fn finish(p: &'static Params, kernels: Kernels, Secret(s): Secret, answer: &[u8]) -> SharedKey {
    let (ring, n) = (Arithmetic { kernels, ring: p.ring }, p.ring.n);
    let mut v = Buffer::new(n);
    ring.multiply(&read_share(ring, answer), &s, &mut v);
    shared_key(ring, &v, &kernels.unpacked(&answer[VALUE_WIDTH.bytes(n)..], HINT_WIDTH, n))
}

/// Packs â∘ŝ + ê at the start of `message`, and returns the rest of it.
fn write_share<'a>(p: &Params, kernels: Kernels, seed: &[u8], s: &Ntt, e: &Ntt, message: &'a mut [u8]) -> &'a mut [u8] {
    let ring = Arithmetic { kernels, ring: p.ring };
    let share = ring.multiply_add(&sample::parse(p, kernels, seed), s, e);
    kernels.pack_into(&ring.in_natural_order(share), VALUE_WIDTH, message)
}

/// The other party's polynomial. As in the authors' software, a value of q or more counts modulo q.
fn read_share(ring: Arithmetic, message: &[u8]) -> Factors {
    ring.factors(ring.ntt_in_natural_order(&ring.kernels.unpacked(message, VALUE_WIDTH, ring.ring.n)))
}

fn shared_key(Arithmetic { kernels, ring }: Arithmetic, v: &[i32], hints: &[i32]) -> SharedKey {
    let (mut bits, mut key) = (SharedKey::default(), SharedKey::default());
    kernels.reconcile(ring.q as i32, v, hints, &mut bits);
    leaving_no_trace(|| Sha3_256::new_with_prefix(bits.as_slice()).finalize_into((&mut *key).into()));
    key
}
