//! Signing: the paper's Algorithm 4, whose line numbers the comments give. How attempts share lanes
//! and threads is in `attempts.rs`.

use std::sync::Arc;

use super::attempts::{Attempt, Attempts, Signing};
use super::gen_a::GenA;
use super::hashes::encode;
use super::keys::SecretKey;
use super::params::{HASH_BYTES, Params};
use crate::core::backend::Kernels;
use crate::core::challenge::{Challenge, SmallPolynomials};
use crate::core::engine::Engine;
use crate::core::polynomial::Factors;
use crate::core::scheme::{Expansion, Signed, Signer};
use crate::secret::{Buffer, declassify, declassify_bytes};

pub(crate) struct SigningKey {
    params: &'static Params,
    a: Arc<Factors>,
    s_and_e: SmallPolynomials,
    seed_y: Buffer<u8>,
    g: Vec<u8>,
}

impl Signer for SigningKey {
    fn sign(&self, engine: &Engine, digest: &[u8], r: &[u8; 32]) -> Signed {
        let signing = Signing::new(self.params, engine.kernels, [&self.seed_y, r, digest], &self.g);
        self.sign_on_each_thread(engine, &signing, None)
    }
}

/// The same from a packed key. The first masks are drawn in the lanes that GenA leaves idle.
pub(crate) fn sign_once(p: &'static Params, engine: &Engine, packed: &[u8], digest: &[u8], r: &[u8; 32]) -> Signed {
    let key = SecretKey::unpack(p, engine.kernels, packed);
    let signing = Signing::new(p, engine.kernels, [key.seed_y, r, digest], key.g);
    let mut attempts = signing.attempts();
    let a = GenA::new(p, key.seed_a).run_beside(engine.kernels, attempts.early_jobs());
    SigningKey::new(p, &key, a.into()).sign_on_each_thread(engine, &signing, Some(attempts))
}

impl SigningKey {
    /// Line 5, which does not depend on the message.
    pub(super) fn from_packed(p: &'static Params, kernels: Kernels, packed: &[u8], Expansion(a): &Expansion) -> Self {
        let key = SecretKey::unpack(p, kernels, packed);
        Self::new(p, &key, a.clone().unwrap_or_else(|| GenA::new(p, key.seed_a).run_beside(kernels, []).into()))
    }

    fn new(p: &'static Params, key: &SecretKey, a: Arc<Factors>) -> Self {
        Self {
            params: p,
            a,
            s_and_e: SmallPolynomials::new(&key.s_and_e, p.n()),
            seed_y: Buffer::copy_of(key.seed_y),
            g: key.g.to_vec(),
        }
    }

    /// `begun` are attempts that one of the threads is to continue.
    fn sign_on_each_thread<'a>(&self, engine: &Engine, signing: &'a Signing, begun: Option<Attempts<'a>>) -> Signed {
        let mut results = Vec::from_iter((0..engine.threads()).map(|_| None));
        let starts = begun.into_iter().map(Some).chain(std::iter::repeat_with(|| None));
        engine.for_each(results.iter_mut().zip(starts), |(result, begun)| {
            *result = self.first_to_pass(engine.kernels, signing, begun.unwrap_or_else(|| signing.attempts()));
        });
        results.into_iter().flatten().min_by_key(|signed| signed.attempts).expect("they stop only after one has passed")
    }

    /// Lines 4 to 23. `None` if another thread's attempt has won.
    fn first_to_pass(&self, kernels: Kernels, signing: &Signing, mut attempts: Attempts) -> Option<Signed> {
        let mut product = Buffer::new(self.params.n());
        loop {
            // Lines 4 to 9: y, each v_i = a_i·y, and their hash c′.
            let Attempt { number, y, v, hash } =
                attempts.next(|y, v, high_bits| self.commit(kernels, y, v, high_bits))?;
            // c′ is a hash of values that depend on y and on public data, not on s or e.
            let hash = declassify(*hash);
            let c = encode(self.params, kernels, &hash);

            if let Some(z) = self.accepted_z(kernels, y, v, c, &mut product) {
                signing.record_pass(number);
                return Some(Signed { signature: self.pack(kernels, z, &hash), attempts: number + 1 });
            }
        }
    }

    /// Lines 11 to 22. Which test fails may be public, on two conditions. z is tested first: it
    /// passes with the same probability for every s and is then uniform, and each
    /// w_i = a_i·z − t_i·c is a public function of it. And the sign and value of a failing
    /// coefficient stay hidden.
    pub(super) fn accepted_z<'a>(
        &self,
        kernels: Kernels,
        y: &'a mut [i32],
        v: &mut [i32],
        c: Challenge,
        product: &mut [i16],
    ) -> Option<&'a [i32]> {
        let z = self.checked_z(kernels, y, &c, product)?;
        self.is_every_w_clear(kernels, v, c, product).then_some(z)
    }

    /// Lines 6 to 8: each v_i = a_i·y, and its high bits, which H reads.
    pub(super) fn commit(&self, kernels: Kernels, y: &[i32], v: &mut [i32], high_bits: &mut [u8]) {
        let (p, ring) = (self.params, self.params.arithmetic(kernels));
        let y = ring.ntt(y);
        for (i, v_i) in v.chunks_mut(p.n()).enumerate() {
            ring.multiply_one(i, &self.a, &y, v_i);
            kernels.high_bits(p.rounding(), v_i, &mut high_bits[i * p.n()..][..p.n()]);
        }
    }

    /// Lines 11 to 15: z = y + s·c, in the place of y, unless it is large enough to tell of s.
    pub(super) fn checked_z<'a>(
        &self,
        kernels: Kernels,
        y: &'a mut [i32],
        c: &Challenge,
        product: &mut [i16],
    ) -> Option<&'a [i32]> {
        self.s_and_e.times(kernels, 0, c, product);
        kernels.add_exactly(y, product);
        let z = y;
        kernels.exceeds(z, self.params.z_bound()).declassify_none().then_some(z)
    }

    /// Lines 16 to 22: whether each w_i = v_i − e_i·c, in the place of v_i, is sure to round as v_i does.
    pub(super) fn is_every_w_clear(&self, kernels: Kernels, v: &mut [i32], c: Challenge, product: &mut [i16]) -> bool {
        let (p, minus_c) = (self.params, c.negated());
        for (i, v_i) in v.chunks_mut(p.n()).enumerate() {
            self.s_and_e.times(kernels, 1 + i, &minus_c, product);
            p.arithmetic(kernels).add_small(v_i, product);
            let w_i = v_i;
            if !kernels.outside_margins(p.rounding(), p.margins(), w_i).declassify_none() {
                return false;
            }
        }
        true
    }

    /// Line 23.
    fn pack(&self, kernels: Kernels, z: &[i32], hash: &[u8; HASH_BYTES]) -> Vec<u8> {
        let mut signature = vec![0; self.params.packed_sizes().signature];
        kernels.pack_into(z, self.params.z_width(), &mut signature).copy_from_slice(hash);
        // This is the signature.
        declassify_bytes(&signature);
        signature
    }
}
