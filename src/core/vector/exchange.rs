//! Sampling and reconciliation for key exchange: the portable loops, which the compiler vectorizes
//! once it may use a back end's features.

use super::Token;
use crate::core::backend::SortingRows;
use crate::core::portable::exchange as portable;

#[inline(always)]
pub(in crate::core) fn binomial(_: impl Token, stream: &[u8], k: u32, out: &mut [i32]) {
    portable::binomial(stream, k, out);
}

#[inline(always)]
pub(in crate::core) fn sort_columns(_: impl Token, rows: &mut SortingRows, limit: u16) {
    portable::sort_columns(rows, limit);
}

#[inline(always)]
pub(in crate::core) fn hints(_: impl Token, q: i32, values: &[i32], coins: &[u8; 32], out: &mut [i32]) {
    portable::hints(q, values, coins, out);
}

#[inline(always)]
pub(in crate::core) fn reconcile(_: impl Token, q: i32, values: &[i32], hints: &[i32], out: &mut [u8; 32]) {
    portable::reconcile(q, values, hints, out);
}
