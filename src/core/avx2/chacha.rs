//! Eight ChaCha blocks at once, one in each lane: the `chacha20` crate does four, and its stream
//! would be the largest cost of a key exchange.

use std::arch::x86_64::*;

use super::modular::splat;
use super::vector::{align_stack, load, store, transpose_8x8};
use crate::core::backend::ChaCha;

#[target_feature(enable = "avx2")]
pub(in crate::core) fn key_stream(rounds: ChaCha, key: &[u8; 32], nonce: u64, first: u32, out: &mut [[u8; 64]]) {
    align_stack();
    let mut input = [splat(0); 16];
    let words = b"expand 32-byte k".as_chunks().0.iter().chain(key.as_chunks().0);
    for (input, word) in input.iter_mut().zip(words) {
        *input = splat(u32::from_le_bytes(*word));
    }
    input[12] = _mm256_add_epi32(splat(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    (input[14], input[15]) = (splat(nonce as u32), splat((nonce >> 32) as u32));

    // If the compiler sees the shuffles, it moves them across the xors and so doubles them.
    let shuffles = std::hint::black_box(&BYTE_ROTATIONS);
    for blocks in out.chunks_mut(8) {
        let mut x = input;
        for _ in 0..rounds as usize / 2 {
            round::<0>(&mut x, shuffles);
            round::<1>(&mut x, shuffles);
        }
        for (x, input) in x.iter_mut().zip(input) {
            *x = _mm256_add_epi32(*x, input);
        }
        for (half, &words) in x.as_chunks().0.iter().enumerate() {
            for (block, row) in blocks.iter_mut().zip(transpose_8x8(words)) {
                store(&mut block.as_chunks_mut::<32>().0[half], row);
            }
        }
        input[12] = _mm256_add_epi32(input[12], splat(8));
    }
    crate::secret::wipe(&mut input);
}

/// Byte shuffles that rotate each word left by 16 and by 8 bits.
const BYTE_ROTATIONS: [[u8; 32]; 2] = {
    let (mut shuffles, mut i) = ([[0; 32]; 2], 0);
    while i < 32 {
        shuffles[0][i] = ((i & 12) + (i + 2) % 4) as u8;
        shuffles[1][i] = ((i & 12) + (i + 3) % 4) as u8;
        i += 1;
    }
    shuffles
};

/// Four quarter rounds: on the columns for `SLANT` 0, on the diagonals for 1.
#[inline]
#[target_feature(enable = "avx2")]
fn round<const SLANT: usize>(x: &mut [__m256i; 16], [by_16, by_8]: &[[u8; 32]; 2]) {
    for column in 0..4 {
        let at = |row: usize| 4 * row + (column + SLANT * row) % 4;
        let (mut a, mut b, mut c, mut d) = (x[at(0)], x[at(1)], x[at(2)], x[at(3)]);
        for (shuffle, bits) in [(by_16, 12), (by_8, 7)] {
            a = _mm256_add_epi32(a, b);
            d = _mm256_shuffle_epi8(_mm256_xor_si256(d, a), load(shuffle));
            c = _mm256_add_epi32(c, d);
            b = _mm256_xor_si256(b, c);
            b = _mm256_or_si256(_mm256_sllv_epi32(b, splat(bits)), _mm256_srlv_epi32(b, splat(32 - bits)));
        }
        (x[at(0)], x[at(1)], x[at(2)], x[at(3)]) = (a, b, c, d);
    }
}
