//! High and low bits.

use crate::core::ring::{Margins, Rounding};
use crate::secret::Flaws;

#[inline(always)]
fn centre(x: i32, q: i32) -> i32 {
    x - (q & (((q >> 1) - x) >> 31))
}

pub(in crate::core) fn high_bits(rounding: Rounding, values: &[i32], out: &mut [u8]) {
    for (out, &value) in out.iter_mut().zip(values) {
        *out = ((centre(value, rounding.q) + rounding.bias()) >> rounding.d) as u8;
    }
}

pub(in crate::core) fn outside_margins(rounding: Rounding, margins: Margins, values: &[i32]) -> Flaws {
    let mut negative_if_outside = 0;
    for &value in values {
        let x = centre(value, rounding.q);
        let low = ((x + rounding.bias()) & ((1 << rounding.d) - 1)) - rounding.bias();
        negative_if_outside |= (margins.low - low) | (margins.low + low);
        negative_if_outside |= (margins.centred - x) | (margins.centred + x);
    }
    Flaws(negative_if_outside as u32 >> 31)
}
