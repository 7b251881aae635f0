//! Sampling and reconciliation for key exchange. The loops are shaped for the compiler's
//! vectorizer, and are inlined so that the vector back ends can compile them again.

use crate::core::backend::SortingRows;

const KEY_BITS: usize = 256;

/// Batcher's odd-even merge sort for 128 rows, without the comparators that reach past the 84 that there are.
static COMPARATORS: [(u8, u8); 904] = {
    let (mut comparators, mut count) = ([(0, 0); 904], 0);
    // Each pass merges pairs of sorted runs of this length.
    let mut run = 1;
    while run < 128 {
        let mut distance = run;
        while distance > 0 {
            let mut row = 0;
            while row + distance < 84 {
                let is_in_one_pair = row / (2 * run) == (row + distance) / (2 * run);
                if is_in_one_pair && row & distance == distance % run {
                    comparators[count] = (row, row + distance);
                    count += 1;
                }
                row += 1;
            }
            distance /= 2;
        }
        run *= 2;
    }
    assert!(count == comparators.len());
    comparators
};

#[inline(always)]
pub(in crate::core) fn binomial(stream: &[u8], k: u32, out: &mut [i32]) {
    // The ones of the second half are k minus its zeros.
    if k == 16 {
        for (out, bytes) in out.iter_mut().zip(stream.as_chunks().0) {
            *out = (u32::from_le_bytes(*bytes) ^ 0xffff_0000).count_ones() as i32 - 16;
        }
    } else {
        for (out, &[a, b, c, d, e, f]) in out.iter_mut().zip(stream.as_chunks().0) {
            *out = u64::from_le_bytes([a, b, c, !d, !e, !f, 0, 0]).count_ones() as i32 - 24;
        }
    }
}

#[inline(always)]
pub(in crate::core) fn sort_columns(rows: &mut SortingRows, limit: u16) {
    for &(i, j) in &COMPARATORS {
        let (mut upper, mut lower) = (rows[usize::from(i)], rows[usize::from(j)]);
        for (upper, lower) in upper.iter_mut().zip(&mut lower) {
            let must_swap = u16::from(*upper >= limit).wrapping_neg();
            let difference = (*upper ^ *lower) & must_swap;
            *upper ^= difference;
            *lower ^= difference;
        }
        (rows[usize::from(i)], rows[usize::from(j)]) = (upper, lower);
    }
}

#[inline(always)]
pub(in crate::core) fn hints(q: i32, values: &[i32], coins: &[u8; 32], out: &mut [i32]) {
    match values.len() / KEY_BITS {
        4 => hints_in::<4>(q, rows(values), coins, out),
        _ => hints_in::<2>(q, rows(values), coins, out),
    }
}

#[inline(always)]
pub(in crate::core) fn reconcile(q: i32, values: &[i32], hints: &[i32], out: &mut [u8; 32]) {
    match values.len() / KEY_BITS {
        4 => reconcile_in::<4>(q, rows(values), rows(hints), out),
        _ => reconcile_in::<2>(q, rows(values), rows(hints), out),
    }
}

/// Key bit i lives in column i of these rows.
#[inline(always)]
fn rows<const D: usize>(values: &[i32]) -> &[[i32; KEY_BITS]; D] {
    values.as_chunks().0.first_chunk().expect("n is 512 or 1024")
}

/// The closest point of the lattice D̃_D to (8v + 4b)/2q, in that lattice's basis, modulo 4.
#[inline(always)]
fn hints_in<const D: usize>(q: i32, v: &[[i32; KEY_BITS]; D], coins: &[u8; 32], out: &mut [i32]) {
    let out: &mut [[i32; KEY_BITS]; D] = out.as_chunks_mut().0.first_chunk_mut().expect("n hints");
    // One short loop for each step. Joined, they are too much for the vectorizer, and the scalar
    // code that takes its place has branches.
    let mut scratch = [[0; KEY_BITS]; 6];
    let [coin, distance, rest @ ..] = &mut scratch;
    for (bits, &byte) in coin.as_chunks_mut::<8>().0.iter_mut().zip(coins) {
        *bits = std::array::from_fn(|i| i32::from(byte) >> i & 1);
    }
    for ((nearest, rest), v) in out.iter_mut().zip(&mut *rest).zip(v) {
        for i in 0..KEY_BITS {
            let x = 8 * v[i] + 4 * coin[i];
            // x < 9q, so counting the odd multiples of q up to x rounds x/2q without dividing.
            nearest[i] = 4 + ((x - q) >> 31) + ((x - 3 * q) >> 31) + ((x - 5 * q) >> 31) + ((x - 7 * q) >> 31);
            rest[i] = x - 2 * q * nearest[i];
            distance[i] += rest[i].abs();
        }
    }
    let half_point_is_closer = distance;
    half_point_is_closer.iter_mut().for_each(|distance| *distance = !((*distance - q * D as i32 / 2) >> 31));
    for (w, rest) in out.iter_mut().zip(rest) {
        (0..KEY_BITS).for_each(|i| w[i] += (rest[i] & half_point_is_closer[i]) >> 31);
    }
    let (last, others) = out.split_last_mut().expect("D is 2 or 4");
    for w in others {
        (0..KEY_BITS).for_each(|i| w[i] = (w[i] - last[i]) & 3);
    }
    (0..KEY_BITS).for_each(|i| last[i] = (2 * last[i] - half_point_is_closer[i]) & 3);
    crate::secret::wipe(&mut scratch);
}

#[inline(always)]
fn reconcile_in<const D: usize>(q: i32, v: &[[i32; KEY_BITS]; D], r: &[[i32; KEY_BITS]; D], out: &mut [u8; 32]) {
    let mut bits = [0u8; KEY_BITS];
    for (i, bit) in bits.iter_mut().enumerate() {
        let mut distance = 0;
        for j in 0..D {
            let point = r[D - 1][i] + if j < D - 1 { 2 * r[j][i] } else { 0 };
            // |t| ≤ 9q, so the nearest multiple of 8q is 0 or ±8q.
            let t = (8 * v[j][i] - q * point).abs();
            distance += 4 * q - (4 * q - (8 * q - t).abs()).abs();
        }
        *bit = ((distance - 2 * q * D as i32) as u32 >> 31) as u8;
    }
    for (byte, bits) in out.iter_mut().zip(bits.as_chunks().0) {
        // The product gathers the low bit of each byte in its top byte.
        *byte = (u64::from_le_bytes(*bits).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
    crate::secret::wipe(&mut bits);
}
