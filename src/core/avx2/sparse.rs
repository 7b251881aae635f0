//! Products with a challenge, and their sums with wider values.

use std::arch::x86_64::*;

use super::modular::reduce;
use super::vector::{load, rows, rows_mut, store};

#[target_feature(enable = "avx2")]
pub(in crate::core) fn sum_windows(table: &[i16], starts: &[u32], out: &mut [i16]) {
    let (wide, narrow) = out.as_chunks_mut().0.as_chunks_mut::<8>();
    for (i, out) in wide.iter_mut().enumerate() {
        sum_in_registers(&table[128 * i..], starts, out);
    }
    for (i, out) in narrow.iter_mut().enumerate() {
        sum_in_registers(&table[128 * wide.len() + 16 * i..], starts, std::array::from_mut(out));
    }
}

#[inline]
#[target_feature(enable = "avx2")]
fn sum_in_registers<const N: usize>(table: &[i16], starts: &[u32], out: &mut [[i16; 16]; N]) {
    let mut sums = [_mm256_setzero_si256(); N];
    for &start in starts {
        let window = table[start as usize..start as usize + 16 * N].as_chunks::<16>().0;
        for (sum, values) in sums.iter_mut().zip(window) {
            *sum = _mm256_add_epi16(*sum, load(values));
        }
    }
    for (out, sum) in out.iter_mut().zip(sums) {
        store(out, sum);
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn add_small(values: &mut [i32], small: &[i16], q: i32) {
    let q = _mm256_set1_epi32(q);
    for (row, small) in rows_mut(values).iter_mut().zip(rows(small)) {
        let sum = _mm256_add_epi32(load(row), _mm256_cvtepi16_epi32(bytemuck::must_cast(*small)));
        store(row, reduce(_mm256_min_epu32(sum, _mm256_add_epi32(sum, q)), q));
    }
}
