//! The public polynomial â and each party's noise.

use zeroize::Zeroizing;

use super::Seed;
use super::params::Params;
use crate::core::backend::{Candidates, ChaCha, Kernels};
use crate::core::polynomial::{Arithmetic, Ntt};
use crate::core::xof::{Sponge, Strength};
use crate::secret::Buffer;

/// Parse: the 16-bit words of SHAKE128 that are below 5q are the values of â.
pub(super) fn parse(ring: Arithmetic, seed: &[u8]) -> Ntt {
    let candidates = Candidates::below(5 * ring.ring.q, 2, 16);
    let mut sponge = Sponge::shake(ring.kernels, Strength::Bits128);
    sponge.absorb(seed);
    let (mut values, mut stream, mut filled) = (Buffer::new(ring.ring.n), Buffer::new(2 * ring.ring.n + 168), 0);
    while filled < values.len() {
        // As many whole blocks as are sure to be needed.
        let stream = &mut stream[..(2 * (values.len() - filled)).next_multiple_of(168)];
        sponge.squeeze(stream);
        filled += ring.kernels.uniform(stream, candidates, &mut values[filled..]);
    }
    ring.ntt_in_natural_order(&values)
}

/// Everything that one party draws from its noise seed.
pub(super) struct Noise<'a> {
    params: &'static Params,
    kernels: Kernels,
    seed: &'a Seed,
    stream: Buffer<u8>,
    samples: Buffer<i32>,
}

impl<'a> Noise<'a> {
    pub(super) fn new(params: &'static Params, kernels: Kernels, seed: &'a Seed) -> Self {
        let n = params.ring.n;
        Self { params, kernels, seed, stream: Buffer::new(n * params.k as usize / 4), samples: Buffer::new(n) }
    }

    pub(super) fn samples(&mut self, nonce: u64) -> &[i32] {
        self.kernels.key_stream(ChaCha::Twenty, self.seed, nonce, 0, self.stream.as_chunks_mut().0);
        self.kernels.binomial(&self.stream, self.params.k, &mut self.samples);
        &self.samples
    }

    /// A polynomial whose coefficients are the samples in their order.
    pub(super) fn small(&mut self, nonce: u64) -> Buffer<i16> {
        let mut small = Buffer::new(self.params.ring.n);
        small.iter_mut().zip(self.samples(nonce)).for_each(|(small, &sample)| *small = sample as i16);
        small
    }

    /// The NTT of a polynomial whose coefficients are the samples in bit-reversed order.
    pub(super) fn transformed(&mut self, nonce: u64) -> Ntt {
        self.samples(nonce);
        self.transform_last_samples()
    }

    pub(super) fn transform_last_samples(&mut self) -> Ntt {
        let ring = self.params.ring;
        let coefficients = bytemuck::cast_slice_mut(&mut self.stream[..4 * ring.n]);
        self.kernels.reverse(&self.samples, coefficients);
        Arithmetic { kernels: self.kernels, ring }.ntt(coefficients)
    }

    /// HelpRec's random bits. Their nonce, unlike the others, has its nonzero byte last.
    pub(super) fn coins(&mut self) -> Zeroizing<[u8; 32]> {
        let block = &mut self.stream.as_chunks_mut().0[..1];
        self.kernels.key_stream(ChaCha::Twenty, self.seed, 3 << 56, 0, block);
        Zeroizing::new(std::array::from_fn(|i| block[0][i]))
    }
}
