//! The product of a matrix and a vector.

use std::arch::x86_64::*;

use super::vector::{load, store};

#[target_feature(enable = "avx2")]
pub(in crate::core) fn add_columns(columns: &[i32], weights: &[i32], sums: &mut [i64]) {
    let (groups, rest) = weights.as_chunks::<8>();
    for (i, group) in groups.iter().enumerate() {
        add_some(&columns[8 * i * sums.len()..], group, sums);
    }
    for (i, &weight) in rest.iter().enumerate() {
        add_some(&columns[(8 * groups.len() + i) * sums.len()..], &[weight], sums);
    }
}

/// Several columns in one pass, so that the sums are loaded and stored less often.
#[inline]
#[target_feature(enable = "avx2")]
fn add_some<const N: usize>(columns: &[i32], weights: &[i32; N], sums: &mut [i64]) {
    let sums = sums.as_chunks_mut::<4>().0;
    let columns: [&[[i32; 4]]; N] = std::array::from_fn(|i| &columns.as_chunks().0[i * sums.len()..][..sums.len()]);
    for (row, sum) in sums.iter_mut().enumerate() {
        let mut total = load(sum);
        for (column, &weight) in columns.iter().zip(weights) {
            let entries = _mm256_cvtepu32_epi64(bytemuck::must_cast(column[row]));
            total = _mm256_add_epi64(total, _mm256_mul_epi32(entries, _mm256_set1_epi32(weight)));
        }
        store(sum, total);
    }
}
