//! Products with a challenge, and their sums with wider values.

use super::modular::reduce;

#[inline(never)] // The fault test finds this function by its name, to sabotage it.
pub(in crate::core) fn sum_windows(table: &[i16], starts: &[u32], out: &mut [i16]) {
    out.fill(0);
    for &start in starts {
        let window = &table[start as usize..][..out.len()];
        for (sum, &value) in out.iter_mut().zip(window) {
            *sum = sum.wrapping_add(value);
        }
    }
}

pub(in crate::core) fn add_small(values: &mut [i32], small: &[i16], q: i32) {
    for (value, &small) in values.iter_mut().zip(small) {
        let sum = *value + i32::from(small);
        *value = reduce((sum + (q & (sum >> 31))) as u32, q as u32) as i32;
    }
}
