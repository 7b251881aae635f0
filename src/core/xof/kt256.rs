//! KT256 (RFC 9861) with an empty customization string, open at the leaves so that threads can
//! share them.
//!
//! The input is a head of up to one leaf, then whole leaves, then a tail. One zero byte, the
//! customization string's length, follows it; so a whole leaf is never the last.

use super::Sponge;
use crate::core::backend::{ChainingValue, Kernels, LEAF_BYTES};

pub(crate) type Digest = [u8; 64];

const SINGLE_NODE: u8 = 0x07;
const LEAF: u8 = 0x0b;
const FINAL_NODE: u8 = 0x06;

/// The digest of an input that is shorter than a leaf.
pub(crate) fn of_short(kernels: Kernels, input: &[u8]) -> Digest {
    last_node(kernels, input, SINGLE_NODE)
}

fn last_node(kernels: Kernels, input: &[u8], domain: u8) -> Digest {
    assert!(input.len() < LEAF_BYTES);
    let mut sponge = Sponge::turbo_shake_256(kernels, domain);
    sponge.absorb(input);
    sponge.absorb(&[0]);
    let mut digest = [0; 64];
    sponge.squeeze(&mut digest);
    digest
}

/// The chaining values of a stretch of input after the head. Only the last stretch has a tail,
/// which may be empty.
pub(crate) fn hash_stretch(kernels: Kernels, input: &[u8], is_last: bool) -> Vec<ChainingValue> {
    let (leaves, tail) = input.as_chunks();
    assert!(is_last || tail.is_empty());
    let mut values = vec![[0; 64]; leaves.len()];
    kernels.hash_leaves(leaves, &mut values);
    values.extend(is_last.then(|| last_node(kernels, tail, LEAF)));
    values
}

/// The final node of an input of a leaf or more.
pub(crate) struct Root {
    sponge: Sponge,
    leaves: u64,
}

impl Root {
    pub(crate) fn new(kernels: Kernels, head: &[u8; LEAF_BYTES]) -> Self {
        let mut sponge = Sponge::turbo_shake_256(kernels, FINAL_NODE);
        sponge.absorb(head);
        sponge.absorb(&3u64.to_le_bytes());
        Self { sponge, leaves: 0 }
    }

    pub(crate) fn add(&mut self, values: &[ChainingValue]) {
        self.sponge.absorb(values.as_flattened());
        self.leaves += values.len() as u64;
    }

    pub(crate) fn finish(mut self) -> Digest {
        let count = &self.leaves.to_be_bytes()[self.leaves.leading_zeros() as usize / 8..];
        self.sponge.absorb(count);
        self.sponge.absorb(&[count.len() as u8, 0xff, 0xff]);
        let mut digest = [0; 64];
        self.sponge.squeeze(&mut digest);
        digest
    }
}
