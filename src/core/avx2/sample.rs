//! From random bytes to uniform and Gaussian values.

use std::arch::x86_64::*;

use super::modular::splat;
use super::packing::Fields;
use super::vector::{align_stack, load, signs, store};
use crate::core::backend::{Candidates, Cdt};
use crate::core::portable::sample as portable;
use crate::encoding::bits::Width;
use crate::secret::declassify;

/// For each set of lanes, their numbers in order, one a byte.
static LANES_OF: [u64; 256] = {
    let (mut table, mut set) = ([0; 256], 1usize);
    while set < 256 {
        table[set] = table[set & (set - 1)] << 8 | set.trailing_zeros() as u64;
        set += 1;
    }
    table
};

#[target_feature(enable = "avx2,popcnt")]
pub(in crate::core) fn uniform(mut stream: &[u8], candidates: Candidates, out: &mut [i32]) -> usize {
    let fields = Fields::new(8 * candidates.bytes as u32);
    let mask = splat(Width::unsigned(candidates.bits).mask());
    let mut filled = 0;
    while let (Some(bytes), Some(row)) = (stream.first_chunk(), out[filled..].first_chunk_mut::<8>()) {
        let values = _mm256_and_si256(fields.read(bytes), mask);
        let below = |bound| _mm256_sub_epi32(values, splat(bound));
        // A skipped candidate is independent of the values that are kept.
        let kept = declassify(signs(_mm256_andnot_si256(below(candidates.least), below(candidates.limit))) as u8);
        let lanes = _mm256_cvtepu8_epi32(_mm_cvtsi64_si128(LANES_OF[usize::from(kept)] as i64));
        let values = _mm256_sub_epi32(values, _mm256_set1_epi32(candidates.offset));
        store(row, _mm256_permutevar8x32_epi32(values, lanes));
        filled += kept.count_ones() as usize;
        stream = &stream[8 * candidates.bytes..];
    }
    filled + portable::uniform(stream, candidates, &mut out[filled..])
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn gaussian(stream: &[u8], table: Cdt, out: &mut [i16]) {
    align_stack();
    for (i, out) in out.as_chunks_mut().0.iter_mut().enumerate() {
        let samples = stream[16 * i * table.sample_bytes()..].as_chunks().0;
        match table.two_words {
            true => scan::<true>(samples, table, out),
            false => scan::<false>(samples, table, out),
        }
    }
}

/// Sixteen samples, in four vectors, against each threshold in turn.
#[inline]
#[target_feature(enable = "avx2")]
fn scan<const TWO_WORDS: bool>(samples: &[[u8; 32]], table: Cdt, out: &mut [i16; 16]) {
    let zero = _mm256_setzero_si256();
    let join = |word| match table.two_limbs_a_word {
        true => {
            let limbs = _mm256_and_si256(word, splat(0x7fff_ffff));
            _mm256_or_si256(_mm256_srli_epi64::<1>(_mm256_slli_epi64::<32>(limbs)), _mm256_srli_epi64::<32>(limbs))
        }
        false => _mm256_and_si256(word, _mm256_set1_epi64x(i64::MAX)),
    };
    let (mut first, mut high, mut low) = ([zero; 4], [zero; 4], [zero; 4]);
    for i in 0..4 {
        if TWO_WORDS {
            let (a, b) = (load(&samples[2 * i]), load(&samples[2 * i + 1]));
            first[i] = _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_unpacklo_epi64(a, b));
            low[i] = join(_mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_unpackhi_epi64(a, b)));
        } else {
            first[i] = load(&samples[i]);
        }
        high[i] = join(first[i]);
    }

    let mut magnitudes = [_mm256_set1_epi64x(table.thresholds.len() as i64); 4];
    for &[threshold_high, threshold_low] in table.thresholds {
        for i in 0..4 {
            let borrow = if TWO_WORDS { _mm256_cmpgt_epi64(_mm256_set1_epi64x(threshold_low), low[i]) } else { zero };
            let below = _mm256_cmpgt_epi64(_mm256_set1_epi64x(threshold_high), _mm256_add_epi64(high[i], borrow));
            magnitudes[i] = _mm256_add_epi64(magnitudes[i], below);
        }
    }

    let sign_to_top = _mm256_set1_epi64x(if table.two_limbs_a_word { 32 } else { 0 });
    for (i, out) in out.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        let sign = _mm256_cmpgt_epi64(zero, _mm256_sllv_epi64(first[i], sign_to_top));
        let values = _mm256_sub_epi64(_mm256_xor_si256(magnitudes[i], sign), sign);
        *out = bytemuck::must_cast::<__m256i, [i64; 4]>(values).map(|value| value as i16);
    }
}
