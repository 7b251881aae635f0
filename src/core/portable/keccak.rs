//! Keccak-p[1600] from the `keccak` crate.

use crate::core::backend::{ChainingValue, FourStates, LEAF_BYTES, Rounds};

/// TurboSHAKE256's rate in words, and the padding of a leaf, which ends inside a block.
pub(in crate::core) const RATE_WORDS: usize = 17;
pub(in crate::core) const LEAF_SUFFIX: u64 = 0x0b;
pub(in crate::core) const LAST_BIT: u64 = 1 << 63;

pub(in crate::core) fn permute(state: &mut [u64; 25], rounds: Rounds) {
    state.iter_mut().for_each(|word| *word = u64::from_le(*word));
    match rounds {
        Rounds::Full => keccak::Keccak::new().with_p1600::<24>(|permute| permute(state)),
        Rounds::Turbo => keccak::Keccak::new().with_p1600::<12>(|permute| permute(state)),
    }
    state.iter_mut().for_each(|word| *word = word.to_le());
}

pub(in crate::core) fn permute_four(states: &mut FourStates) {
    for lane in 0..4 {
        let mut state = states.0.map(|words| words[lane]);
        permute(&mut state, Rounds::Full);
        for (words, word) in states.0.iter_mut().zip(state) {
            words[lane] = word;
        }
    }
}

pub(in crate::core) fn hash_leaves(leaves: &[[u8; LEAF_BYTES]], out: &mut [ChainingValue]) {
    for (leaf, out) in leaves.iter().zip(out) {
        let mut state = [0; 25];
        for block in leaf.as_chunks().0.chunks(RATE_WORDS) {
            for (word, bytes) in state.iter_mut().zip(block) {
                *word ^= u64::from_ne_bytes(*bytes);
            }
            if block.len() < RATE_WORDS {
                state[block.len()] ^= LEAF_SUFFIX.to_le();
                state[RATE_WORDS - 1] ^= LAST_BIT.to_le();
            }
            permute(&mut state, Rounds::Turbo);
        }
        out.copy_from_slice(bytemuck::cast_slice(&state[..8]));
    }
}
