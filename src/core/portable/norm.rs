//! Measures of a vector's size.

use crate::secret::Flaws;

pub(in crate::core) fn exceeds(values: &[i32], bound: u32) -> Flaws {
    // The size of i32::MIN wraps, and so does its difference, which is negative too.
    let signs = values.iter().fold(0, |signs, &x| signs | (bound as i32).wrapping_sub(x.wrapping_abs()));
    Flaws(signs as u32 >> 31)
}

/// Finds the `count`-th largest size bit by bit. The sum is then `count` times that threshold,
/// and whatever sticks out above it.
pub(in crate::core) fn sum_of_largest(values: &[i16], count: usize) -> u32 {
    let sizes = || values.iter().map(|&x| x.max(0i16.saturating_sub(x)));
    let mut threshold = 0;
    for bit in (0..15).rev() {
        let trial = threshold | 1 << bit;
        let reaching: i16 = sizes().map(|size| 1 + ((size - trial) >> 15)).sum();
        threshold |= bit_if_enough(reaching, count, bit);
    }
    let excess: u32 = sizes().map(|size| u32::from((size as u16).saturating_sub(threshold as u16))).sum();
    count as u32 * threshold as u32 + excess
}

/// 2^`bit` if `reaching` is at least `count`, and otherwise zero.
#[inline(always)]
pub(in crate::core) fn bit_if_enough(reaching: i16, count: usize, bit: u32) -> i16 {
    // Without the barrier the compiler may see a choice here, and make it a branch.
    std::hint::black_box((count as i16 - 1 - reaching) >> 15) & 1 << bit
}
