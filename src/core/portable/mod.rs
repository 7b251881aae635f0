//! The kernels in scalar code, or from crates: what runs on every processor, and what the vector
//! kernels are tested against. `backend/kernels.rs` says what each one does.

pub(super) mod chacha;
pub(super) mod exchange;
pub(super) mod gaussian;
pub(super) mod keccak;
pub(super) mod matrix;
mod modular;
pub(super) mod norm;
pub(super) mod ntt;
pub(super) mod order;
pub(super) mod pointwise;
pub(super) mod rounding;
pub(super) mod sample;
pub(super) mod sparse;
pub(super) mod wide_gaussian;

use super::backend::{Lane, LaneCounts, Rounds};
pub(super) use crate::encoding::bits as packing;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Portable {
    pub(super) fn detect() -> Option<Self> {
        Some(Self)
    }

    pub(super) fn lanes(self) -> LaneCounts {
        LaneCounts { widths: &[1], cheap: 1 }
    }

    pub(super) fn keccak(self, lanes: &mut [Lane], rounds: Rounds, steps: usize) {
        for lane in lanes {
            keccak::run(lane, rounds, steps);
        }
    }
}
