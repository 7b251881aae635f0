//! The kernels for x86-64 processors with AVX2. `backend.rs` says what each one does.
//!
//! Vectors are loaded and stored by value, from arrays of their size, so no kernel handles a raw
//! pointer. Lengths are multiples of 32 unless a kernel hands its remainder to the portable twin.

pub(super) mod chacha;
pub(super) mod exchange;
pub(super) mod keccak;
pub(super) mod matrix;
mod modular;
pub(super) mod norm;
pub(super) mod ntt;
pub(super) mod packing;
pub(super) mod pointwise;
pub(super) mod rounding;
pub(super) mod sample;
pub(super) mod sparse;
mod vector;

/// Proof that the processor has every feature that a kernel here enables.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Detected(());

impl Detected {
    pub(super) fn new() -> Option<Self> {
        let detected = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("popcnt");
        detected.then_some(Self(()))
    }
}
