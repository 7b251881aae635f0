//! Keccak-p[1600] on N states at once, with the blocks that flow into and out of them.
//!
//! The `keccak` crate transposes its states for every permutation. Here they stay interleaved
//! for as many blocks as the caller has.

use std::hint::black_box;

use bytemuck::{Zeroable, must_cast, must_cast_mut, must_cast_ref};

use super::simd::align_stack;
use super::{Token, Words};
use crate::core::backend::{Flow, Lane, Rounds};
use crate::core::portable::keccak::move_block;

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
const ROTATIONS: [i32; 25] = {
    let (mut rotations, mut x, mut y, mut t) = ([0; 25], 1, 0, 0);
    while t < 24 {
        rotations[x + 5 * y] = (t + 1) * (t + 2) / 2 % 64;
        (x, y, t) = (y, (2 * x + 3 * y) % 5, t + 1);
    }
    rotations
};

/// The words in a block at the lower rate, and at the higher.
const SHORT: usize = 17;
const LONG: usize = 21;

/// A word in memory.
type Bytes = [u8; 8];

/// Up to N lanes, with the instructions of `w` and the features of `token`.
pub(in crate::core) fn run<const N: usize, W: Words<N>>(
    token: impl Token,
    w: W,
    lanes: &mut [Lane],
    rounds: Rounds,
    steps: usize,
) {
    assert!(lanes.len() <= N);
    token.keccak(
        #[inline(always)]
        move || {
            align_stack::<W::Word>();
            let mut state = load_states(w, lanes);
            let has_input = lanes.iter().any(|lane| matches!(lane.flow, Flow::In(_)));
            let has_output = lanes.iter().any(|lane| matches!(lane.flow, Flow::Out(_)));
            let has_long_blocks = lanes.iter().any(|lane| lane.rate == 8 * LONG);
            for step in 0..steps {
                if has_output {
                    squeeze::<N, 0, SHORT, W>(w, &state, lanes, step);
                }
                if has_output && has_long_blocks {
                    squeeze::<N, SHORT, { LONG - SHORT }, W>(w, &state, lanes, step);
                }
                if has_input {
                    absorb::<N, 0, SHORT, W>(w, &mut state, lanes, step);
                }
                if has_input && has_long_blocks {
                    absorb::<N, SHORT, { LONG - SHORT }, W>(w, &mut state, lanes, step);
                }
                permute(w, &mut state, rounds);
            }
            store_states(w, &state, lanes);
        },
    );
}

/// One lane in the general registers, where its state needs no rearranging.
pub(in crate::core) fn run_scalar(token: impl Token, lane: &mut Lane, rounds: Rounds, steps: usize) {
    for step in 0..steps {
        move_block(lane, step);
        let state = &mut *lane.state;
        token.keccak(
            #[inline(always)]
            move || permute(Scalar, state, rounds),
        );
    }
}

#[inline(always)]
fn load_states<const N: usize, W: Words<N>>(w: W, lanes: &[Lane]) -> [W::Word; 25] {
    let mut sources = [&[[0; 8]; 25]; N];
    for i in 0..N {
        if let Some(lane) = lanes.get(i) {
            // Without the barrier, the compiler gathers these pointers in a vector, which is slow.
            sources[i] = must_cast_ref(black_box(&*lane.state));
        }
    }
    let mut state = [W::Word::zeroed(); 25];
    add_words(w, &mut state, sources);
    state
}

#[inline(always)]
fn store_states<const N: usize, W: Words<N>>(w: W, state: &[W::Word; 25], lanes: &mut [Lane]) {
    let mut sinks: [Option<&mut [Bytes; 25]>; N] = [const { None }; N];
    let mut lanes = lanes.iter_mut();
    for sink in &mut sinks {
        if let Some(lane) = lanes.next() {
            *sink = Some(must_cast_mut(black_box(&mut *lane.state)));
        }
    }
    copy_words(w, state, sinks);
}

/// Adds the `COUNT` words from `FIRST` on of this step's block, in each lane that has them.
#[inline(always)]
fn absorb<const N: usize, const FIRST: usize, const COUNT: usize, W: Words<N>>(
    w: W,
    state: &mut [W::Word; 25],
    lanes: &[Lane],
    step: usize,
) {
    let mut sources = [&[[0; 8]; COUNT]; N];
    for i in 0..N {
        if let Some(Lane { rate, flow: Flow::In(input), .. }) = lanes.get(i)
            && (FIRST == 0 || *rate == 8 * LONG)
        {
            sources[i] = input[step * rate + 8 * FIRST..].as_chunks().0.first_chunk().expect("blocks are whole");
        }
    }
    add_words(w, &mut state[FIRST..], sources);
}

/// The same for output.
#[inline(always)]
fn squeeze<const N: usize, const FIRST: usize, const COUNT: usize, W: Words<N>>(
    w: W,
    state: &[W::Word; 25],
    lanes: &mut [Lane],
    step: usize,
) {
    let (mut sinks, mut lanes) = ([const { None }; N], lanes.iter_mut());
    for sink in &mut sinks {
        if let Some(Lane { rate, flow: Flow::Out(output), .. }) = lanes.next()
            && (FIRST == 0 || *rate == 8 * LONG)
        {
            let words = output[step * *rate + 8 * FIRST..].as_chunks_mut().0;
            *sink = Some(words.first_chunk_mut::<COUNT>().expect("blocks are whole"));
        }
    }
    copy_words(w, &state[FIRST..], sinks);
}

/// Adds each source to its lane: N words at a time by transposing, and the rest one by one.
#[inline(always)]
fn add_words<const N: usize, const COUNT: usize, W: Words<N>>(
    w: W,
    state: &mut [W::Word],
    sources: [&[Bytes; COUNT]; N],
) {
    for group in 0..COUNT / N {
        let mut rows = [W::Word::zeroed(); N];
        for lane in 0..N {
            rows[lane] = w.word_from(must_cast(sources[lane].as_chunks::<N>().0[group]));
        }
        let words = w.transpose(rows);
        for i in 0..N {
            state[N * group + i] = w.xor(state[N * group + i], words[i]);
        }
    }
    for i in COUNT / N * N..COUNT {
        let mut words = [0; N];
        for lane in 0..N {
            words[lane] = u64::from_ne_bytes(sources[lane][i]);
        }
        state[i] = w.xor(state[i], w.word_from(words));
    }
}

/// Copies each lane to its sink, if it has one.
#[inline(always)]
fn copy_words<const N: usize, const COUNT: usize, W: Words<N>>(
    w: W,
    state: &[W::Word],
    mut sinks: [Option<&mut [Bytes; COUNT]>; N],
) {
    let mut rows = [W::Word::zeroed(); COUNT];
    for group in 0..COUNT / N {
        rows.as_chunks_mut().0[group] = w.transpose(state.as_chunks().0[group]);
    }
    for lane in 0..N {
        let Some(sink) = &mut sinks[lane] else { continue };
        for group in 0..COUNT / N {
            sink.as_chunks_mut::<N>().0[group] = must_cast(w.lanes_of(rows[N * group + lane]));
        }
        for i in COUNT / N * N..COUNT {
            sink[i] = w.lanes_of(state[i])[lane].to_ne_bytes();
        }
    }
}

/// Repeats `$body` with the constant `$i` from 0 to 4, so that every rotation is an immediate.
macro_rules! five {
    ($i:ident => $body:expr) => {
        five!($i in 0 1 2 3 4 => $body)
    };
    ($i:ident in $($value:literal)+ => $body:expr) => {{
        $({
            const $i: usize = $value;
            $body;
        })+
    }};
}

/// Rounds come in pairs, out to a second state and back.
#[inline(always)]
fn permute<const N: usize, W: Words<N>>(w: W, state: &mut [W::Word; 25], rounds: Rounds) {
    let mut other = *state;
    let mut parity = [W::Word::zeroed(); 5];
    five!(Y => five!(X => parity[X] = w.xor(parity[X], state[X + 5 * Y])));
    for &[even, odd] in ROUND_CONSTANTS[24 - rounds as usize..].as_chunks().0 {
        round(w, state, &mut other, &mut parity, even);
        round(w, &other, state, &mut parity, odd);
    }
}

/// One round, a row at a time. It gathers the column parities for the next round as it goes.
#[inline(always)]
fn round<const N: usize, W: Words<N>>(
    w: W,
    from: &[W::Word; 25],
    to: &mut [W::Word; 25],
    parity: &mut [W::Word; 5],
    constant: u64,
) {
    let mut theta = *parity;
    five!(X => theta[X] = w.xor(parity[(X + 4) % 5], w.rotate::<1, 63>(parity[(X + 1) % 5])));
    five!(Y => {
        let mut row = theta;
        five!(X => {
            // π brings this word to column X of row Y.
            const SOURCE: usize = (X + 3 * Y) % 5 + 5 * X;
            row[X] = w.rotate::<{ ROTATIONS[SOURCE] }, { 64 - ROTATIONS[SOURCE] }>(w.xor(from[SOURCE], theta[SOURCE % 5]));
        });
        five!(X => {
            let word = w.chi(row[X], row[(X + 1) % 5], row[(X + 2) % 5]);
            let word = if X + Y == 0 { w.xor(word, w.word_from([constant; N])) } else { word };
            to[X + 5 * Y] = word;
            parity[X] = if Y == 0 { word } else { w.xor(parity[X], word) };
        });
    });
}

/// One state in the general registers.
#[derive(Clone, Copy)]
struct Scalar;

impl Words<1> for Scalar {
    type Word = u64;

    #[inline(always)]
    fn xor(self, a: u64, b: u64) -> u64 {
        a ^ b
    }

    #[inline(always)]
    fn chi(self, a: u64, b: u64, c: u64) -> u64 {
        a ^ (!b & c)
    }

    #[inline(always)]
    fn rotate<const LEFT: i32, const RIGHT: i32>(self, a: u64) -> u64 {
        a.rotate_left(LEFT as u32)
    }

    #[inline(always)]
    fn transpose(self, words: [u64; 1]) -> [u64; 1] {
        words
    }
}
