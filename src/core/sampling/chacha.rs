//! What TESLA and TESLA# draw from ChaCha20: uniform values and challenges.

use crate::core::backend::{Candidates, ChaCha, Kernels};
use crate::core::challenge::Challenge;
use crate::secret::Buffer;

/// Fills `out` by rejection sampling.
pub(crate) fn uniform(kernels: Kernels, key: &[u8; 32], nonce: u64, candidates: Candidates, out: &mut [i32]) {
    // Three blocks hold a whole number of three-byte and of four-byte candidates.
    const STEP: usize = 3;
    let (mut filled, mut next_block) = (0, 0);
    while filled < out.len() {
        // A little more than the least, since a few candidates are usually skipped.
        let blocks = STEP * ((out.len() - filled + 8) * candidates.bytes).div_ceil(64 * STEP);
        let mut stream = Buffer::new(64 * blocks);
        kernels.key_stream(ChaCha::Twenty, key, nonce, next_block, stream.as_chunks_mut().0);
        filled += kernels.uniform(&stream, candidates, &mut out[filled..]);
        next_block += blocks as u32;
    }
}

/// F: the challenge of `weight` terms below `n` that a public hash of 16 or 32 bytes stands for.
pub(crate) fn challenge(kernels: Kernels, hash: &[u8], n: usize, weight: usize) -> Challenge {
    const NONCE: u64 = u64::from_le_bytes([1, 2, 3, 4, 5, 6, 7, 8]);
    const BLOCKS: usize = 4;
    let mut key = [0; 32];
    key[..hash.len()].copy_from_slice(hash);

    let (mut blocks, mut read) = ([[0; 64]; BLOCKS], 0);
    let mut next_byte = || {
        let within = read % (64 * BLOCKS);
        if within == 0 {
            kernels.key_stream(ChaCha::Twenty, &key, NONCE, (read / 64) as u32, &mut blocks);
        }
        read += 1;
        blocks.as_flattened()[within]
    };

    let mut c = Challenge::zero();
    while c.terms().len() < weight {
        let position = usize::from(u16::from_be_bytes([next_byte(), next_byte()])) & (n.next_power_of_two() - 1);
        if position < n && c.is_free(position) {
            c.set(position, next_byte());
        }
    }
    c
}
