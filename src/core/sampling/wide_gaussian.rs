//! The Gaussian sampler of TESLA and TESLA#. Each polynomial or row has its own SHAKE256 stream,
//! so several are drawn at once, in the lanes of one Keccak.

use arrayvec::ArrayVec;

use crate::core::backend::{Distribution, Kernels, MOST_LANES, TRIAL_BYTES};
use crate::core::xof::{Sponge, Strength};
use crate::secret::{Buffer, Flaws};

/// ⌊2⁹⁶·log₂ e⌋.
const LOG2_E: u128 = 0x1_7154_7652_b82f_e177_7d0f_fda0;

impl Distribution {
    /// For a whole σ with ξ ≥ σ·√(2 ln 2), which keeps every probability at most 1.
    pub(crate) const fn with_sigma(sigma: u32, xi: u32) -> Self {
        let decay = LOG2_E / (2 * sigma * sigma) as u128;
        assert!(decay * (xi * xi) as u128 >= 1 << 96);
        Self { stripe: xi, decay, largest: 8 * xi - 1 }
    }

    /// For σ = ξ/√(2 ln 2).
    pub(crate) const fn binary(xi: u32) -> Self {
        Self { stripe: xi, decay: (1u128 << 96).div_ceil((xi * xi) as u128), largest: 8 * xi - 1 }
    }

    pub(crate) const fn cut_at(self, largest: u32) -> Self {
        Self { largest, ..self }
    }
}

/// Three blocks of SHAKE256 hold this many trials.
const TRIALS_IN_STEP: usize = 17;
/// About 11.6 of those are kept. Counting on 12 rarely squeezes more than is needed.
const VALUES_IN_STEP: usize = 12;
/// So that the streams stay in the processor's nearest cache.
const MOST_STEPS: usize = 16;

/// The endless streams Gauss(tag, i) of one key.
pub(crate) struct Sampler<'a> {
    pub(crate) kernels: Kernels,
    pub(crate) distribution: Distribution,
    pub(crate) name: &'a str,
    pub(crate) seed: &'a [u8; 32],
}

impl Sampler<'_> {
    /// Fills each row from the stream with its tag and index, of which there are at most [`MOST_LANES`].
    /// A row in which `check` finds flaws is filled again with the stream's next values.
    pub(crate) fn fill<'r>(
        &self,
        rows: impl IntoIterator<Item = ((u8, usize), &'r mut [i16])>,
        check: impl Fn(&[i16]) -> Flaws,
    ) {
        let mut sponges = ArrayVec::<Sponge, MOST_LANES>::new();
        let mut draws = ArrayVec::<Draw, MOST_LANES>::new();
        for ((tag, index), row) in rows {
            sponges.push(self.stream(tag, index));
            draws.push(Draw { row, filled: 0 });
        }
        Sponge::start_side_by_side(self.kernels, &mut sponges);

        let mut bytes = Buffer::new(draws.len() * MOST_STEPS * TRIALS_IN_STEP * TRIAL_BYTES);
        let mut values = Buffer::new(MOST_STEPS * TRIALS_IN_STEP + 8);
        while let Some(fewest) = draws.iter().map(Draw::missing).filter(|&missing| missing > 0).min() {
            let length = fewest.div_ceil(VALUES_IN_STEP).min(MOST_STEPS) * TRIALS_IN_STEP * TRIAL_BYTES;
            let unfinished = sponges.iter_mut().zip(&draws).filter(|(_, draw)| draw.missing() > 0);
            Sponge::squeeze_side_by_side(self.kernels, unfinished.map(|(sponge, _)| sponge), length, &mut bytes);
            for (i, draw) in draws.iter_mut().filter(|draw| draw.missing() > 0).enumerate() {
                let kept = self.kernels.wide_gaussian(&bytes[i * length..][..length], self.distribution, &mut values);
                draw.take(&values[..kept], &check);
            }
        }
    }

    fn stream(&self, tag: u8, index: usize) -> Sponge {
        let mut sponge = Sponge::shake(self.kernels, Strength::Bits256);
        for part in [self.name.as_bytes(), self.seed, &[tag], &(index as u64).to_le_bytes()] {
            sponge.absorb(part);
        }
        sponge
    }
}

/// A row that is being filled.
struct Draw<'a> {
    row: &'a mut [i16],
    filled: usize,
}

impl Draw<'_> {
    fn missing(&self) -> usize {
        self.row.len() - self.filled
    }

    fn take(&mut self, mut values: &[i32], check: impl Fn(&[i16]) -> Flaws) {
        while !values.is_empty() && self.missing() > 0 {
            let (used, rest) = values.split_at(self.missing().min(values.len()));
            for (place, &value) in self.row[self.filled..].iter_mut().zip(used) {
                *place = value as i16;
            }
            self.filled += used.len();
            values = rest;
            // A row that fails is thrown away, and every key's rows pass.
            if self.missing() == 0 && !check(self.row).declassify_none() {
                self.filled = 0;
            }
        }
    }
}
