//! Noise and reconciliation for key exchange: the portable loops, which the compiler turns into
//! eight-lane code once it may use AVX2.

use crate::core::portable::exchange as portable;

#[target_feature(enable = "avx2,popcnt")]
pub(in crate::core) fn binomial(stream: &[u8], k: u32, out: &mut [i32]) {
    portable::binomial(stream, k, out);
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn hints(q: i32, values: &[i32], coins: &[u8; 32], out: &mut [i32]) {
    portable::hints(q, values, coins, out);
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn reconcile(q: i32, values: &[i32], hints: &[i32], out: &mut [u8; 32]) {
    portable::reconcile(q, values, hints, out);
}
