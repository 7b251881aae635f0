//! Arithmetic on NTT values.

use super::modular::{montgomery, reduce, shoup};
use crate::core::ring::{Constant, Ring};

pub(in crate::core) fn multiply(ring: &Ring, a: &[u32], b: &[u32], out: &mut [u32]) {
    for ((out, &a), &b) in out.iter_mut().zip(a).zip(b) {
        *out = montgomery(u64::from(a) * u64::from(b), ring);
    }
}

pub(in crate::core) fn multiply_two(ring: &Ring, a: [&[u32]; 2], b: [&[u32]; 2], out: &mut [u32]) {
    let products = |i: usize| a[i].iter().zip(b[i]).map(|(&a, &b)| u64::from(a) * u64::from(b));
    for ((out, first), second) in out.iter_mut().zip(products(0)).zip(products(1)) {
        *out = montgomery(first + second, ring);
    }
}

pub(in crate::core) fn scale(ring: &Ring, values: &mut [u32], factor: Constant) {
    for value in values {
        *value = reduce(shoup(*value, factor, ring.q), ring.q);
    }
}

pub(in crate::core) fn add(ring: &Ring, values: &mut [u32], addends: &[u32]) {
    for (value, addend) in values.iter_mut().zip(addends) {
        *value = reduce(*value + addend, ring.q);
    }
}
