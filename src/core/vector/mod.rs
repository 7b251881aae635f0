//! The kernels, written once for every vector width. `backend/kernels.rs` says what each one does.
//!
//! A back end supplies the instructions, as [`Simd`] and [`Words`]. Everything here is inlined into
//! a function that has that back end's features, so it must be `#[inline(always)]`, and loops are
//! plain `for`: a closure would be compiled without those features.
#![allow(clippy::needless_range_loop, reason = "constant indices keep arrays of vectors in registers")]

pub(super) mod chacha;
pub(super) mod exchange;
pub(super) mod gaussian;
pub(super) mod keccak;
pub(super) mod matrix;
mod modular;
pub(super) mod norm;
pub(super) mod ntt;
pub(super) mod order;
pub(super) mod packing;
pub(super) mod pointwise;
pub(super) mod rounding;
pub(super) mod sample;
mod simd;
pub(super) mod sparse;
pub(super) mod token;
pub(super) mod wide_gaussian;

#[cfg(test)]
pub(super) mod model;
#[cfg(test)]
mod proofs;

pub(super) use simd::{LongSimd, Simd, WideSimd, Words};
pub(super) use token::Token;
