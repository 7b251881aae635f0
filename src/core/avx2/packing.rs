//! Bit packing at any width. Eight values of w bits fill exactly w bytes, so one set of
//! permutations and shifts serves every row.

use std::arch::x86_64::*;

use super::modular::splat;
use super::vector::{load, narrow_to_bytes, rows, rows_mut, store};
use crate::encoding::bits::{self as portable, Width};

/// Picks eight fields, `stride` bits apart, out of 32 bytes.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    word: __m256i,
    shift: __m256i,
}

impl Fields {
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn new(stride: u32) -> Self {
        let first_bit = _mm256_mullo_epi32(splat(stride), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
        Self { word: _mm256_srli_epi32::<5>(first_bit), shift: _mm256_and_si256(first_bit, splat(31)) }
    }

    /// The 32 bits from the start of each field.
    #[inline]
    #[target_feature(enable = "avx2")]
    pub(super) fn read(self, bytes: &[u8; 32]) -> __m256i {
        let first = _mm256_permutevar8x32_epi32(load(bytes), self.word);
        let second = _mm256_permutevar8x32_epi32(load(bytes), _mm256_add_epi32(self.word, splat(1)));
        let from_second = _mm256_sllv_epi32(second, _mm256_sub_epi32(splat(32), self.shift));
        _mm256_or_si256(_mm256_srlv_epi32(first, self.shift), from_second)
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn unpack(mut bytes: &[u8], width: Width, out: &mut [i32]) {
    let (fields, mask) = (Fields::new(width.bits), splat(width.mask()));
    let sign_bit = splat(u32::from(width.signed) << (width.bits - 1));
    let mut done = 0;
    for row in rows_mut(out) {
        let Some(window) = bytes.first_chunk() else { break };
        let unsigned = _mm256_and_si256(fields.read(window), mask);
        store(row, _mm256_sub_epi32(_mm256_xor_si256(unsigned, sign_bit), sign_bit));
        (bytes, done) = (&bytes[width.bits as usize..], done + 8);
    }
    portable::unpack(bytes, width, &mut out[done..]);
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn pack(values: &[i32], width: Width, mut out: &mut [u8]) {
    if width.bits == 2 {
        return pack_two_bits(values, out);
    }
    // Each word of output is the spill of one value and the start of a few more. A move names
    // each word's value and shift; a shift by 32 gives nothing.
    type Move = [[u32; 8]; 2];
    const NOTHING: Move = [[0; 8], [32; 8]];
    let (mut spill, mut starts, mut counts) = (NOTHING, [NOTHING; 8], [0; 8]);
    for value in 0..8 {
        let (word, shift) = ((value * width.bits / 32) as usize, value * width.bits % 32);
        (starts[counts[word]][0][word], starts[counts[word]][1][word]) = (value, shift);
        counts[word] += 1;
        if shift + width.bits > 32 {
            (spill[0][word + 1], spill[1][word + 1]) = (value, 32 - shift);
        }
    }
    let starts = &starts[..counts.into_iter().fold(0, usize::max)];

    let mut done = 0;
    for row in rows(values) {
        let Some(window) = out.first_chunk_mut::<32>() else { break };
        let row = _mm256_and_si256(load(row), splat(width.mask()));
        let mut words = _mm256_srlv_epi32(_mm256_permutevar8x32_epi32(row, load(&spill[0])), load(&spill[1]));
        for [sources, shifts] in starts {
            let part = _mm256_sllv_epi32(_mm256_permutevar8x32_epi32(row, load(sources)), load(shifts));
            words = _mm256_or_si256(words, part);
        }
        store(window, words);
        (out, done) = (&mut out[width.bits as usize..], done + 8);
    }
    portable::pack(&values[done..], width, out);
}

/// The general way would take eight moves for every two bytes.
#[target_feature(enable = "avx2")]
fn pack_two_bits(values: &[i32], out: &mut [u8]) {
    for (out, [a, b, c, d]) in out.as_chunks_mut::<8>().0.iter_mut().zip(rows(values).as_chunks().0) {
        let bytes = _mm256_and_si256(narrow_to_bytes(load(a), load(b), load(c), load(d)), _mm256_set1_epi8(3));
        let fours = _mm256_madd_epi16(_mm256_maddubs_epi16(bytes, splat(0x4010_0401)), _mm256_set1_epi16(1));
        *out = bytemuck::must_cast::<__m256i, [u32; 8]>(fours).map(|byte| byte as u8);
    }
}
