//! Signing.

use super::keys::{expand_a, rho_of, unpack_secret};
use super::params::Params;
use crate::core::backend::Kernels;
use crate::core::challenge::SmallPolynomials;
use crate::core::engine::Engine;
use crate::core::polynomial::Factors;
use crate::core::ring::Margins;
use crate::core::sampling::chacha;
use crate::core::scheme::{Signed, Signer};
use crate::core::xof::{self, Sponge, Strength};
use crate::secret::{Buffer, Flaws, declassify_bytes};

pub(crate) struct SigningKey {
    params: &'static Params,
    a: Factors,
    s_and_e: SmallPolynomials,
    /// SHAKE256 after the packed secret key.
    keyed_hash: Sponge,
    /// The guard. The paper tests only that w rounds as v does, which anyone can turn into
    /// inequalities on e. With these margins, acceptance depends on public values alone.
    guard: Margins,
}

impl SigningKey {
    pub(crate) fn new(p: &'static Params, kernels: Kernels, packed: &[u8]) -> Self {
        let mut keyed_hash = Sponge::shake(kernels, Strength::Bits256);
        keyed_hash.absorb(packed);
        Self {
            params: p,
            a: expand_a(p, kernels, rho_of(packed)),
            s_and_e: SmallPolynomials::new(&unpack_secret(p, kernels, packed), p.n()),
            keyed_hash,
            guard: p.rounding().clear_by(p.u),
        }
    }

    /// The signer as the paper prints it, which leaks the key.
    #[cfg(test)]
    pub(crate) fn without_guard(mut self) -> Self {
        self.guard = Margins { low: 1 << (self.params.d - 1), centred: self.params.ring.q as i32 };
        self
    }
}

impl Signer for SigningKey {
    fn sign(&self, engine: &Engine, message: &[u8], coins: &[u8; 32]) -> Signed {
        let (p, kernels) = (self.params, engine.kernels);
        let (n, ring) = (p.n(), p.arithmetic(kernels));
        let mut k = zeroize::Zeroizing::new([0; 32]);
        let mut keyed_hash = self.keyed_hash.clone();
        keyed_hash.absorb(coins);
        keyed_hash.absorb(message);
        keyed_hash.squeeze(&mut *k);

        let (mut z, mut w, mut product) = (Buffer::new(n), Buffer::new(2 * n), Buffer::new(n));
        let (mut high_v, mut high_w) = (Buffer::new(2 * n), Buffer::new(2 * n));
        let mut signature = vec![0; p.packed_sizes().signature];
        let (hash, packed_z) = signature.split_at_mut(p.hash_bytes);
        let mut attempts = 0;
        loop {
            // Until c is known, z holds the mask r and w holds v.
            chacha::uniform(kernels, &k, attempts as u64, p.mask_candidates(), &mut z);
            attempts += 1;
            ring.multiply(&self.a, &ring.ntt(&z), &mut w);
            kernels.high_bits(p.rounding(), &w, &mut high_v);
            xof::shake(kernels, Strength::Bits256, &[&high_v, message], hash);
            // The hash is of values that depend on r and on public data, not on s or e.
            declassify_bytes(hash);
            let c = chacha::challenge(kernels, hash, n, p.weight);

            self.s_and_e.times(kernels, 0, &c, &mut product);
            kernels.add_exactly(&mut z, &product);
            let minus_c = c.negated();
            for (i, w) in w.chunks_mut(n).enumerate() {
                self.s_and_e.times(kernels, 1 + i, &minus_c, &mut product);
                ring.add_small(w, &product);
            }
            kernels.high_bits(p.rounding(), &w, &mut high_w);

            let flaws = kernels.exceeds(&z, p.b - p.u)
                | Flaws::if_different(&high_v, &high_w)
                | kernels.outside_margins(p.rounding(), self.guard, &w);
            // That an attempt is rejected does not depend on the key. Where it fails may.
            if flaws.declassify_none() {
                kernels.pack(&z, p.z_width(), packed_z);
                // This is the signature.
                declassify_bytes(packed_z);
                return Signed { signature, attempts };
            }
        }
    }
}
