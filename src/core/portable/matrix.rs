//! The product of a matrix and a vector.

pub(in crate::core) fn add_columns(columns: &[i32], weights: &[i32], sums: &mut [i64]) {
    for (i, &weight) in weights.iter().enumerate() {
        let column = &columns[i * sums.len()..][..sums.len()];
        for (sum, &entry) in sums.iter_mut().zip(column) {
            *sum += i64::from(entry) * i64::from(weight);
        }
    }
}
