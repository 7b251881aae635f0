//! Arithmetic modulo q < 2³¹ on one value.

use crate::core::ring::{Constant, Ring};

/// From [0, 2m) to [0, m), for m < 2³¹.
#[inline(always)]
pub(super) fn reduce(x: u32, m: u32) -> u32 {
    let difference = x.wrapping_sub(m);
    difference.wrapping_add(m & (difference as i32 >> 31) as u32)
}

/// x·factor in [0, 2q), for any x: the estimated quotient is at most one too small.
#[inline(always)]
pub(super) fn shoup(x: u32, factor: Constant, q: u32) -> u32 {
    let quotient = ((u64::from(x) * u64::from(factor.quotient)) >> 32) as u32;
    x.wrapping_mul(factor.value).wrapping_sub(quotient.wrapping_mul(q))
}

/// x/2³² in [0, q), for x < 2³²·q. Both high halves are below q, so they differ by less than q.
#[inline(always)]
pub(super) fn montgomery(x: u64, ring: &Ring) -> u32 {
    let multiple = u64::from((x as u32).wrapping_mul(ring.q_inverse)) * u64::from(ring.q);
    reduce((x >> 32) as u32 + ring.q - (multiple >> 32) as u32, ring.q)
}
