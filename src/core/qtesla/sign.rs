//! Signing. Attempts run side by side, and the first in their order that passes wins.

use super::gen_a::GenA;
use super::hashes::{encode, hash_input};
use super::keys::SecretKey;
use super::params::{HASH_BYTES, Params, SEED_BYTES};
use crate::core::backend::Kernels;
use crate::core::challenge::{Challenge, SmallPolynomials};
use crate::core::engine::Engine;
use crate::core::polynomial::Factors;
use crate::core::scheme::{Signed, Signer};
use crate::core::xof;
use crate::core::xof::lanes::{self, Job};
use crate::secret::{Buffer, Flaws, declassify, declassify_bytes};

pub(crate) struct SigningKey {
    params: &'static Params,
    a: Factors,
    s_and_e: SmallPolynomials,
    seed_y: Buffer<u8>,
    g: Vec<u8>,
}

impl Signer for SigningKey {
    fn sign(&self, engine: &Engine, digest: &[u8], r: &[u8; 32]) -> Signed {
        let (p, kernels) = (self.params, engine.kernels);
        let mut nonce = self.first_nonce(kernels, digest, r);
        // Threads share out a round of four, since attempts past the winner are wasted.
        let per_thread = kernels.lanes().min(if engine.threads() == 1 { 4 } else { 2 });
        let mut round: Vec<Attempt> = (0..per_thread * engine.threads()).map(|_| self.attempt(digest)).collect();

        let mut attempts = 0;
        loop {
            for attempt in &mut round {
                attempt.start(&mut nonce, p, kernels);
            }
            engine.for_each(round.chunks_mut(per_thread), |some| {
                self.commit(kernels, some);
                for attempt in some {
                    // c′ is a hash of values that depend on y and on public data, not on s or e.
                    let c = encode(p, kernels, &declassify(attempt.hash));
                    // z passes with the same probability for every s, and is then uniform. w is a
                    // public function of that z. So neither verdict tells anything of the key.
                    attempt.accepted = self.test_z(kernels, attempt, &c).declassify_none()
                        && self.test_w(kernels, attempt, c).declassify_none();
                    if attempt.accepted {
                        break;
                    }
                }
            });
            if let Some(winner) = round.iter().position(|attempt| attempt.accepted) {
                return Signed { signature: round[winner].pack(p, kernels), attempts: attempts + winner + 1 };
            }
            attempts += round.len();
        }
    }
}

impl SigningKey {
    pub(crate) fn new(p: &'static Params, kernels: Kernels, packed: &[u8]) -> Self {
        let key = SecretKey::unpack(p, kernels, packed);
        Self {
            params: p,
            a: GenA::new(p, key.seed_a).run(kernels),
            s_and_e: SmallPolynomials::new(&key.s_and_e, p.n()),
            seed_y: Buffer::copy_of(key.seed_y),
            g: key.g.to_vec(),
        }
    }

    pub(crate) fn first_nonce(&self, kernels: Kernels, digest: &[u8], r: &[u8; 32]) -> Nonce {
        let mut nonce = Nonce { rand: [0; SEED_BYTES], counter: 1 };
        xof::shake(kernels, self.params.xof, &[&self.seed_y, r, digest], &mut nonce.rand);
        nonce
    }

    pub(crate) fn attempt(&self, digest: &[u8]) -> Attempt {
        let p = self.params;
        Attempt {
            nonce: Nonce { rand: [0; SEED_BYTES], counter: 0 },
            stream: Buffer::new(3 * p.n()),
            y: Buffer::new(p.n()),
            v: Buffer::new(p.k * p.n()),
            hash_input: hash_input(p, digest, &self.g),
            hash: [0; HASH_BYTES],
            accepted: false,
        }
    }

    /// Draws y, and computes v_i = a_i·y and c′ = H(v, G(m), g), for each attempt.
    pub(crate) fn commit(&self, kernels: Kernels, attempts: &mut [Attempt]) {
        let (p, ring) = (self.params, self.params.arithmetic(kernels));
        let streams =
            attempts.iter_mut().map(|at| Job::cshake(p.xof, at.nonce.domain(0), &at.nonce.rand, &mut at.stream));
        lanes::run(kernels, &mut streams.collect::<Vec<_>>());

        for attempt in attempts.iter_mut() {
            attempt.sample_y(p, kernels);
            let y = ring.ntt(&attempt.y);
            for (i, v) in attempt.v.chunks_mut(p.n()).enumerate() {
                ring.multiply_one(i, &self.a, &y, v);
                kernels.high_bits(p.rounding(), v, &mut attempt.hash_input[i * p.n()..][..p.n()]);
            }
        }

        let hashes = attempts.iter_mut().map(|at| Job::shake(p.xof, &at.hash_input, &mut at.hash));
        lanes::run(kernels, &mut hashes.collect::<Vec<_>>());
    }

    /// Turns y into z = y + s·c, and tests it.
    pub(crate) fn test_z(&self, kernels: Kernels, attempt: &mut Attempt, c: &Challenge) -> Flaws {
        let product = bytemuck::cast_slice_mut(&mut attempt.stream[..2 * self.params.n()]);
        self.s_and_e.times(kernels, 0, c, product);
        kernels.add_exactly(&mut attempt.y, product);
        kernels.exceeds(&attempt.y, self.params.z_bound())
    }

    /// Turns each v_i into w_i = v_i − e_i·c, and tests them all.
    pub(crate) fn test_w(&self, kernels: Kernels, attempt: &mut Attempt, c: Challenge) -> Flaws {
        let (p, minus_c) = (self.params, c.negated());
        let product = bytemuck::cast_slice_mut(&mut attempt.stream[..2 * p.n()]);
        let mut flaws = Flaws::default();
        for (i, w) in attempt.v.chunks_mut(p.n()).enumerate() {
            self.s_and_e.times(kernels, 1 + i, &minus_c, product);
            p.arithmetic(kernels).add_small(w, product);
            flaws |= kernels.outside_margins(p.rounding(), p.margins(), w);
        }
        flaws
    }
}

/// What an attempt's y is drawn from.
#[derive(Clone)]
pub(crate) struct Nonce {
    pub(super) rand: [u8; SEED_BYTES],
    pub(super) counter: u8,
}

impl Nonce {
    /// The counter has eight bits. Where the authors' software would repeat itself for ever, we
    /// go on from a new `rand`.
    pub(super) fn advance(&mut self, p: &Params, kernels: Kernels) {
        if self.counter == u8::MAX {
            let previous = self.clone();
            xof::shake(kernels, p.xof, &[&previous.rand], &mut self.rand);
            self.counter = 0;
        }
        self.counter += 1;
    }

    fn domain(&self, buffer: u16) -> u16 {
        (256 * u16::from(self.counter)).wrapping_add(buffer)
    }
}

impl Drop for Nonce {
    fn drop(&mut self) {
        crate::secret::wipe(&mut self.rand);
    }
}

pub(crate) struct Attempt {
    nonce: Nonce,
    /// The bytes for y, and later the room for products with c.
    stream: Buffer<u8>,
    y: Buffer<i32>,
    v: Buffer<i32>,
    hash_input: Buffer<u8>,
    pub(crate) hash: [u8; HASH_BYTES],
    accepted: bool,
}

impl Attempt {
    /// Takes `nonce`, and leaves the next one in its place.
    pub(crate) fn start(&mut self, nonce: &mut Nonce, p: &Params, kernels: Kernels) {
        self.nonce.clone_from(nonce);
        nonce.advance(p, kernels);
    }

    fn sample_y(&mut self, p: &Params, kernels: Kernels) {
        let mut filled = kernels.uniform(&self.stream, p.y_candidates(), &mut self.y);
        let mut buffer = 0;
        while filled < p.n() {
            buffer += 1;
            let refill = &mut self.stream[..p.xof.rate()];
            xof::cshake(kernels, p.xof, self.nonce.domain(buffer), &self.nonce.rand, refill);
            filled += kernels.uniform(refill, p.y_candidates(), &mut self.y[filled..]);
        }
    }

    fn pack(&self, p: &Params, kernels: Kernels) -> Vec<u8> {
        let mut signature = vec![0; p.packed_sizes().signature];
        kernels.pack_into(&self.y, p.z_width(), &mut signature).copy_from_slice(&self.hash);
        // This is the signature.
        declassify_bytes(&signature);
        signature
    }
}
