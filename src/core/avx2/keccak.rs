//! Keccak-p[1600] on one state, with BMI's three-operand instructions, and on four at once.
//!
//! The `keccak` crate has both, but it transposes four states on every call. These stay
//! interleaved, and each round gathers the column parities for the next as it goes.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::vector::{align_stack, load, store, transpose_4x4};
use crate::core::backend::{ChainingValue, FourStates, LEAF_BYTES, Rounds};
use crate::core::portable::keccak::{self as portable, LAST_BIT, LEAF_SUFFIX, RATE_WORDS};

/// ι's constants, from the shift register of FIPS 202, Algorithm 5.
static ROUND_CONSTANTS: [u64; 24] = {
    let (mut constants, mut register, mut i) = ([0; 24], 1u8, 0);
    while i < 24 * 7 {
        constants[i / 7] |= (register as u64 & 1) << ((1 << (i % 7)) - 1);
        register = (register << 1) ^ ((register >> 7) * 0x71);
        i += 1;
    }
    constants
};

/// ρ's rotation of the word at x + 5y, from FIPS 202, Algorithm 2.
const ROTATIONS: [u32; 25] = {
    let (mut rotations, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    rotations
};

/// Repeats `$body` with the constant `$i` from 0 to 4, so that every rotation is an immediate.
macro_rules! five {
    ($i:ident => $body:expr) => {{
        {
            const $i: usize = 0;
            $body;
        }
        {
            const $i: usize = 1;
            $body;
        }
        {
            const $i: usize = 2;
            $body;
        }
        {
            const $i: usize = 3;
            $body;
        }
        {
            const $i: usize = 4;
            $body;
        }
    }};
}

/// The last `$rounds` rounds on `$state`, over whichever `xor`, `and_not`, `rotate` and `splat`
/// are in scope. Rounds come in pairs, out to a second state and back.
macro_rules! rounds {
    ($state:ident, $rounds:expr) => {{
        let mut other = [splat(0); 25];
        let mut parity = [splat(0); 5];
        five!(Y => five!(X => parity[X] = xor(parity[X], $state[X + 5 * Y])));
        for &[even, odd] in ROUND_CONSTANTS[24 - $rounds as usize..].as_chunks().0 {
            rounds!($state -> other, parity, even);
            rounds!(other -> $state, parity, odd);
        }
    }};
    ($from:ident -> $to:ident, $parity:ident, $constant:ident) => {{
        let mut theta = $parity;
        five!(X => theta[X] = xor($parity[(X + 4) % 5], rotate($parity[(X + 1) % 5], 1)));
        five!(Y => {
            let mut row = theta;
            five!(X => {
                const COLUMN: usize = (X + 3 * Y) % 5;
                row[X] = rotate(xor($from[COLUMN + 5 * X], theta[COLUMN]), ROTATIONS[COLUMN + 5 * X]);
            });
            five!(X => {
                let word = xor(row[X], and_not(row[(X + 1) % 5], row[(X + 2) % 5]));
                let word = if X + Y == 0 { xor(word, splat($constant)) } else { word };
                $to[X + 5 * Y] = word;
                $parity[X] = if Y == 0 { word } else { xor($parity[X], word) };
            });
        });
    }};
}

#[target_feature(enable = "bmi1,bmi2")]
pub(in crate::core) fn permute(state: &mut [u64; 25], rounds: Rounds) {
    use std::arch::x86_64::_andn_u64 as and_not;
    use std::convert::identity as splat;
    fn xor(a: u64, b: u64) -> u64 {
        a ^ b
    }
    fn rotate(a: u64, bits: u32) -> u64 {
        a.rotate_left(bits)
    }
    rounds!(state, rounds);
}

#[inline(never)]
#[target_feature(enable = "avx2")]
fn permute_vectors(state: &mut [__m256i; 25], rounds: Rounds) {
    use std::arch::x86_64::{_mm256_andnot_si256 as and_not, _mm256_xor_si256 as xor};
    #[target_feature(enable = "avx2")]
    fn splat(word: u64) -> __m256i {
        _mm256_set1_epi64x(word as i64)
    }
    #[inline]
    #[target_feature(enable = "avx2")]
    fn rotate(a: __m256i, bits: u32) -> __m256i {
        _mm256_or_si256(_mm256_sllv_epi64(a, splat(bits.into())), _mm256_srlv_epi64(a, splat((64 - bits).into())))
    }
    align_stack();
    rounds!(state, rounds);
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn permute_four(states: &mut FourStates) {
    permute_vectors(bytemuck::cast_mut(&mut states.0), Rounds::Full);
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn hash_leaves(leaves: &[[u8; LEAF_BYTES]], out: &mut [ChainingValue]) {
    let (groups, rest) = leaves.as_chunks();
    for (group, out) in groups.iter().zip(out.as_chunks_mut().0) {
        hash_four_leaves(group, out);
    }
    portable::hash_leaves(rest, &mut out[4 * groups.len()..]);
}

#[target_feature(enable = "avx2")]
fn hash_four_leaves(leaves: &[[u8; LEAF_BYTES]; 4], out: &mut [ChainingValue; 4]) {
    const LEAF_WORDS: usize = LEAF_BYTES / 8;
    let four_words_from = |word: usize| {
        let row = |leaf: usize| load::<[u8; 32]>(leaves[leaf][8 * word..].first_chunk().expect("within the leaf"));
        transpose_4x4([row(0), row(1), row(2), row(3)])
    };
    let absorb = |state: &mut [__m256i], words: &[__m256i]| {
        for (state, &words) in state.iter_mut().zip(words) {
            *state = _mm256_xor_si256(*state, words);
        }
    };

    let mut state = [_mm256_setzero_si256(); 25];
    for block in 0..LEAF_WORDS / RATE_WORDS {
        for word in [0, 4, 8, 12] {
            absorb(&mut state[word..], &four_words_from(RATE_WORDS * block + word));
        }
        absorb(&mut state[16..], &four_words_from(RATE_WORDS * block + 16)[..1]);
        permute_vectors(&mut state, Rounds::Turbo);
    }
    const { assert!(LEAF_WORDS % RATE_WORDS == 4) };
    absorb(&mut state, &four_words_from(LEAF_WORDS - 4));
    absorb(&mut state[4..], &[must_cast([LEAF_SUFFIX; 4])]);
    absorb(&mut state[RATE_WORDS - 1..], &[must_cast([LAST_BIT; 4])]);
    permute_vectors(&mut state, Rounds::Turbo);

    for (half, &words) in state.as_chunks().0[..2].iter().enumerate() {
        for (out, row) in out.iter_mut().zip(transpose_4x4(words)) {
            store(&mut out.as_chunks_mut::<32>().0[half], row);
        }
    }
}
