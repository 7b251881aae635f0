//! The kernels in plain Rust: what runs without AVX2, and what the AVX2 kernels are tested
//! against. `backend.rs` says what each one does.

pub(super) mod chacha;
pub(super) mod exchange;
pub(super) mod keccak;
pub(super) mod matrix;
mod modular;
pub(super) mod norm;
pub(super) mod ntt;
pub(super) mod pointwise;
pub(super) mod rounding;
pub(super) mod sample;
pub(super) mod sparse;

pub(super) use crate::encoding::bits as packing;
