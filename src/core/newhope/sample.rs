//! The public polynomial â and each party's noise.

use zeroize::Zeroizing;

use super::Seed;
use super::params::Params;
use crate::core::backend::{Candidates, ChaCha, Kernels, SortingRows};
use crate::core::polynomial::{Arithmetic, Ntt};
use crate::core::xof::{Sponge, Strength};
use crate::secret::Buffer;

/// Parse: 16-bit words of SHAKE128 that are below 5q are the values of â.
pub(super) fn parse(p: &Params, kernels: Kernels, seed: &[u8]) -> Ntt {
    let mut sponge = Sponge::shake(kernels, Strength::Bits128);
    sponge.absorb(seed);
    let (mut values, limit) = (Buffer::new(p.ring.n), 5 * p.ring.q);
    if p.hides_seed {
        fill_by_sorting(kernels, &mut sponge, limit, &mut values);
    } else {
        fill_by_skipping(kernels, &mut sponge, limit, &mut values);
    }
    Arithmetic { kernels, ring: p.ring }.ntt_in_natural_order(&values)
}

/// Section 7.1: the first words that are below the limit.
fn fill_by_skipping(kernels: Kernels, sponge: &mut Sponge, limit: u32, values: &mut [i32]) {
    let (mut stream, mut filled) = (Buffer::new(2 * values.len() + 168), 0);
    while filled < values.len() {
        // As many whole blocks as are sure to be needed.
        let stream = &mut stream[..(2 * (values.len() - filled)).next_multiple_of(168)];
        sponge.squeeze(stream);
        filled += kernels.uniform(stream, Candidates::below(limit, 2, 16), &mut values[filled..]);
    }
}

/// Appendix F: a sorting network moves the other words out of the way, in constant time.
fn fill_by_sorting(kernels: Kernels, sponge: &mut Sponge, limit: u32, values: &mut [i32]) {
    let mut rows: SortingRows = [[0; _]; _];
    loop {
        sponge.squeeze(bytemuck::bytes_of_mut(&mut rows));
        rows.as_flattened_mut().iter_mut().for_each(|word| *word = u16::from_le(*word));
        kernels.sort_columns(&mut rows, limit as u16);
        values.iter_mut().zip(rows.as_flattened()).for_each(|(value, &word)| *value = word.into());
        // A column has too few small words for about one seed in two million. The paper accepts that this shows.
        if kernels.exceeds(values, limit - 1).declassify_none() {
            return;
        }
    }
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
