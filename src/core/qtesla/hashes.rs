//! The hashes that signer and verifier must agree on: H and Enc.

use super::params::{HASH_BYTES, Params};
use crate::core::backend::Kernels;
use crate::core::challenge::Challenge;
use crate::core::xof::{self, Strength};
use crate::secret::Buffer;

/// H's input: room for the k·n high bits, then G(m), then g in the final revision.
pub(crate) fn hash_input(p: &Params, digest: &[u8], g: &[u8]) -> Buffer<u8> {
    let mut input = Buffer::new(p.k * p.n() + digest.len() + g.len());
    let (for_digest, for_g) = input[p.k * p.n()..].split_at_mut(digest.len());
    for_digest.copy_from_slice(digest);
    for_g.copy_from_slice(g);
    input
}

/// Enc: the challenge that c′ stands for.
pub(crate) fn encode(p: &Params, kernels: Kernels, hash: &[u8; HASH_BYTES]) -> Challenge {
    let mut c = Challenge::zero();
    let mut domain = 0u16;
    loop {
        let mut buffer = [0; Strength::Bits128.rate()];
        xof::cshake(kernels, Strength::Bits128, domain, hash, &mut buffer);
        for &[high, low, sign] in buffer.as_chunks().0 {
            let position = usize::from(u16::from_be_bytes([high, low])) & (p.n() - 1);
            if c.is_free(position) {
                c.set(position, sign);
                if c.terms().len() == p.h {
                    return c;
                }
            }
        }
        domain = domain.wrapping_add(1);
    }
}
