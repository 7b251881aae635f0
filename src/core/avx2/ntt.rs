//! The number-theoretic transform, up to three layers at a time in registers.
//!
//! Reduction is lazy, after Harvey. With m = 2q in a roomy ring and m = q otherwise, so that
//! 2m < 2³², values stay below 2m on the way forward and below m on the way back.

use std::arch::x86_64::*;

use bytemuck::must_cast;

use super::modular::{Constants, reduce, shoup, splat};
use super::vector::{align_stack, load, rows, rows_mut, store, transpose_8x8};
use crate::core::ring::{Ring, Twiddles, reverse_bits};

type Row = [u32; 8];

/// Whether 4q fits 32 bits. The butterflies then skip one reduction each.
fn is_roomy(ring: &Ring) -> bool {
    ring.q < 1 << 30
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn forward(ring: &Ring, coefficients: &[i32], out: &mut [u32]) {
    for (out, row) in rows_mut(out).iter_mut().zip(rows(coefficients)) {
        store(out, _mm256_add_epi32(load(row), splat(ring.q)));
    }
    match is_roomy(ring) {
        true => Transform::<true, true>::new(ring).run(rows_mut(out)),
        false => Transform::<true, false>::new(ring).run(rows_mut(out)),
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn inverse(ring: &Ring, values: &mut [u32]) {
    match is_roomy(ring) {
        true => Transform::<false, true>::new(ring).run(rows_mut(values)),
        false => Transform::<false, false>::new(ring).run(rows_mut(values)),
    }
}

#[target_feature(enable = "avx2")]
pub(in crate::core) fn transpose(values: &mut [u32]) {
    for block in values.as_chunks_mut::<64>().0 {
        *block = must_cast(transpose_8x8(must_cast(*block)));
    }
}

/// The top three bits of an index trade places with the bottom three, which is a transposition.
#[target_feature(enable = "avx2")]
pub(in crate::core) fn reverse(values: &[i32], out: &mut [i32]) {
    const REVERSED: [usize; 8] = [0, 4, 2, 6, 1, 5, 3, 7];
    let (values, out) = (rows(values), rows_mut(out));
    let stride = values.len() / 8;
    for middle in 0..stride {
        let mut x = [splat(0); 8];
        for (x, top) in x.iter_mut().zip(REVERSED) {
            *x = load(&values[top * stride + middle]);
        }
        for (x, top) in transpose_8x8(x).into_iter().zip(REVERSED) {
            store(&mut out[top * stride + reverse_bits(middle, stride)], x);
        }
    }
}

#[derive(Clone, Copy)]
struct Transform<const FORWARD: bool, const ROOMY: bool> {
    q: __m256i,
    m: __m256i,
    roots: Twiddles,
}

impl<const FORWARD: bool, const ROOMY: bool> Transform<FORWARD, ROOMY> {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn new(ring: &Ring) -> Self {
        Self {
            q: splat(ring.q),
            m: splat(if ROOMY { 2 * ring.q } else { ring.q }),
            roots: if FORWARD { ring.forward } else { ring.inverse },
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn run(self, rows: &mut [Row]) {
        match rows.len() {
            64 => self.run_on::<64>(rows.first_chunk_mut().expect("just measured")),
            128 => self.run_on::<128>(rows.first_chunk_mut().expect("just measured")),
            _ => self.run_on::<256>(rows.first_chunk_mut().expect("n is 512, 1024 or 2048")),
        }
    }

    /// The tree has three parts: up to two layers at the top, three in the middle, and six that
    /// stay within a block of 64 values.
    #[target_feature(enable = "avx2")]
    fn run_on<const ROWS: usize>(self, rows: &mut [Row; ROWS]) {
        assert!(self.roots.values.len() == 8 * ROWS && self.roots.quotients.len() == 8 * ROWS);
        let top = |rows: &mut [Row; ROWS]| match ROWS {
            128 => self.strided_pass::<2, 64>(rows, 1, true),
            256 => self.strided_pass::<4, 64>(rows, 1, true),
            _ => {}
        };
        if FORWARD {
            top(rows);
        }
        for (i, part) in rows.as_chunks_mut::<64>().0.iter_mut().enumerate() {
            let node = ROWS / 64 + i;
            if FORWARD {
                self.strided_pass::<8, 8>(part, node, ROWS == 64);
            }
            self.block_passes(part.as_chunks_mut().0, 8 * node);
            if !FORWARD {
                self.strided_pass::<8, 8>(part, node, ROWS == 64);
            }
        }
        if !FORWARD {
            top(rows);
        }
    }

    /// The log₂ R layers below `node`, on rows that are `STRIDE` apart.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn strided_pass<const R: usize, const STRIDE: usize>(self, rows: &mut [Row], node: usize, is_top: bool) {
        align_stack();
        let rows = &mut rows[..R * STRIDE];
        for first in 0..STRIDE {
            let mut x = [self.q; R];
            for (i, x) in x.iter_mut().enumerate() {
                *x = load(&rows[first + i * STRIDE]);
            }
            self.layers(&mut x, node, |k| Constants::splat(self.roots.at(k)));
            for (i, x) in x.into_iter().enumerate() {
                store(&mut rows[first + i * STRIDE], if is_top && !FORWARD { self.m_to_q(x) } else { x });
            }
        }
    }

    /// The six layers below each block's node: three across rows and, transposed, three within
    /// them. Two short loops let the processor overlap more blocks than one long loop would.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn block_passes(self, blocks: &mut [[Row; 8]], first_node: usize) {
        align_stack();
        let across_rows = |blocks: &mut [[Row; 8]]| {
            for (i, block) in blocks.iter_mut().enumerate() {
                let mut x = if FORWARD { must_cast(*block) } else { transpose_8x8(must_cast(*block)) };
                self.layers(&mut x, first_node + i, |k| Constants::splat(self.roots.at(k)));
                *block = must_cast(if FORWARD { transpose_8x8(x) } else { x });
            }
        };
        if FORWARD {
            across_rows(blocks);
        }
        let (values, quotients) = (rows(self.roots.values), rows(self.roots.quotients));
        for (i, block) in blocks.iter_mut().enumerate() {
            let mut x: [__m256i; 8] = must_cast(*block);
            self.layers(&mut x, first_node + i, |k| Constants::new(load(&values[k]), load(&quotients[k])));
            for (row, x) in block.iter_mut().zip(x) {
                store(row, if FORWARD { self.m_to_q(reduce(x, self.m)) } else { x });
            }
        }
        if !FORWARD {
            across_rows(blocks);
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn layers<const R: usize>(self, x: &mut [__m256i; R], node: usize, root: impl Fn(usize) -> Constants) {
        if FORWARD {
            self.layer::<R, 0>(x, node, &root);
            self.layer::<R, 1>(x, node, &root);
            self.layer::<R, 2>(x, node, &root);
        } else {
            self.layer::<R, 2>(x, node, &root);
            self.layer::<R, 1>(x, node, &root);
            self.layer::<R, 0>(x, node, &root);
        }
    }

    /// The layer `DEPTH` below `node`, if R rows have one. Constant indices keep rows in registers.
    #[inline]
    #[target_feature(enable = "avx2")]
    fn layer<const R: usize, const DEPTH: usize>(
        self,
        x: &mut [__m256i; R],
        node: usize,
        root: &impl Fn(usize) -> Constants,
    ) {
        let half = R >> (DEPTH + 1);
        for group in 0..if half == 0 { 0 } else { 1 << DEPTH } {
            let root = root((node << DEPTH) + group);
            for i in 2 * half * group..2 * half * group + half {
                (x[i], x[i + half]) = self.butterfly(x[i], x[i + half], root);
            }
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn butterfly(self, x: __m256i, y: __m256i, root: Constants) -> (__m256i, __m256i) {
        let times_root = |x| if ROOMY { shoup(x, root, self.q) } else { reduce(shoup(x, root, self.q), self.q) };
        let difference = |x, y| _mm256_sub_epi32(_mm256_add_epi32(x, self.m), y);
        if FORWARD {
            let (x, y) = (reduce(x, self.m), times_root(y));
            (_mm256_add_epi32(x, y), difference(x, y))
        } else {
            (reduce(_mm256_add_epi32(x, y), self.m), times_root(difference(x, y)))
        }
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn m_to_q(self, x: __m256i) -> __m256i {
        if ROOMY { reduce(x, self.q) } else { x }
    }
}
