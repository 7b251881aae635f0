//! Eight ChaCha blocks at once, one in each lane: about twice as fast as the `chacha20` crate,
//! whose stream would be the largest cost of a key exchange.

use std::arch::x86_64::*;

use super::modular::splat;
use super::vector::{store, transpose_8x8};
use crate::core::backend::ChaCha;

#[target_feature(enable = "avx2")]
pub(in crate::core) fn key_stream(rounds: ChaCha, key: &[u8; 32], nonce: u64, first: u32, out: &mut [[u8; 64]]) {
    let mut input = [splat(0); 16];
    let words = b"expand 32-byte k".as_chunks().0.iter().chain(key.as_chunks().0);
    for (input, word) in input.iter_mut().zip(words) {
        *input = splat(u32::from_le_bytes(*word));
    }
    input[12] = _mm256_add_epi32(splat(first), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    (input[14], input[15]) = (splat(nonce as u32), splat((nonce >> 32) as u32));

    for blocks in out.chunks_mut(8) {
        let mut x = input;
        for _ in 0..rounds as usize / 2 {
            round::<0>(&mut x);
            round::<1>(&mut x);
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

/// Four quarter rounds: on the columns for `SLANT` 0, on the diagonals for 1.
#[inline]
#[target_feature(enable = "avx2")]
fn round<const SLANT: usize>(x: &mut [__m256i; 16]) {
    let mut mix = |sum: usize, addend: usize, rotated: usize, bits: u32| {
        for column in 0..4 {
            let at = |row: usize| 4 * row + (column + SLANT * row) % 4;
            x[at(sum)] = _mm256_add_epi32(x[at(sum)], x[at(addend)]);
            let word = _mm256_xor_si256(x[at(rotated)], x[at(sum)]);
            x[at(rotated)] =
                _mm256_or_si256(_mm256_sllv_epi32(word, splat(bits)), _mm256_srlv_epi32(word, splat(32 - bits)));
        }
    };
    mix(0, 1, 3, 16);
    mix(2, 3, 1, 12);
    mix(0, 1, 3, 8);
    mix(2, 3, 1, 7);
}
