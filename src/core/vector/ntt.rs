//! The number-theoretic transform, up to three layers at a time in registers.
//!
//! The tree has up to two layers at the top, three within a part of 512 values, and six within a
//! block of 64. Sixteen lanes work on two blocks side by side. Each pass is a short loop of its
//! own, so that the processor overlaps its rounds.
//!
//! Reduction is lazy, after Harvey. With m = 2q in a roomy ring and m = q otherwise, so that
//! 2m < 2³², values stay below 2m on the way forward and below m on the way back. `proofs/` shows it.

use super::WideSimd;
use super::modular::{Constants, reduce, shoup};
use super::order::{load_blocks, one_after_another, side_by_side, store_blocks};
use super::simd::align_stack;
use crate::core::ring::{Ring, Twiddles};

const BLOCK: usize = 64;
const PART: usize = 8 * BLOCK;

/// Whether 4q fits 32 bits. The butterflies then skip one reduction each.
pub(super) fn is_roomy(ring: &Ring) -> bool {
    ring.q < 1 << 30
}

#[inline(always)]
pub(in crate::core) fn forward<S: WideSimd>(s: S, ring: &Ring, coefficients: &[i32], out: &mut [u32]) {
    if is_roomy(ring) {
        Transform::<S, true, true>::new(s, ring).forward(coefficients, out);
    } else {
        Transform::<S, true, false>::new(s, ring).forward(coefficients, out);
    }
}

#[inline(always)]
pub(in crate::core) fn inverse<S: WideSimd>(s: S, ring: &Ring, values: &mut [u32]) {
    if is_roomy(ring) {
        Transform::<S, false, true>::new(s, ring).inverse(values);
    } else {
        Transform::<S, false, false>::new(s, ring).inverse(values);
    }
}

/// Where in the tree up to three layers are, which tells their roots.
#[derive(Clone, Copy)]
enum Place {
    /// Right below a node. All lanes share a root.
    Below { node: usize },
    /// Across the rows of a block in the part at `node`. Each row of a vector has its own root.
    AcrossRows { node: usize, block: usize },
    /// Within those rows, which are transposed. Each lane has its own root.
    WithinRows { node: usize, block: usize },
}

#[derive(Clone, Copy)]
pub(super) struct Transform<S: WideSimd, const FORWARD: bool, const ROOMY: bool> {
    s: S,
    q: S::Vector,
    m: S::Vector,
    roots: Twiddles,
}

impl<S: WideSimd, const FORWARD: bool, const ROOMY: bool> Transform<S, FORWARD, ROOMY> {
    const BLOCKS_AT_ONCE: usize = S::LANES / 8;

    #[inline(always)]
    pub(super) fn new(s: S, ring: &Ring) -> Self {
        align_stack::<S::Vector>();
        let (m, roots) = (if ROOMY { 2 * ring.q } else { ring.q }, if FORWARD { ring.forward } else { ring.inverse });
        assert_eq!(roots.values.len(), roots.quotients.len());
        Self { s, q: s.splat(ring.q), m: s.splat(m), roots }
    }

    #[inline(always)]
    fn forward(self, coefficients: &[i32], values: &mut [u32]) {
        let (s, parts) = (self.s, values.len() / PART);
        self.top_pass(coefficients, values);
        for (i, part) in values.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let node = parts + i;
            if parts > 1 {
                self.strided_pass::<8, BLOCK, false>(&[], part, node);
            }
            let groups = s.vectors_mut(part).as_chunks_mut().0;
            for (j, blocks) in groups.iter_mut().enumerate() {
                let mut x = side_by_side(s, load_blocks(s, blocks));
                self.layers(&mut x, Place::AcrossRows { node, block: j * Self::BLOCKS_AT_ONCE });
                store_blocks(s, blocks, s.transpose_rows(x));
            }
            for (j, blocks) in groups.iter_mut().enumerate() {
                let mut x = load_blocks(s, blocks);
                self.layers(&mut x, Place::WithinRows { node, block: j * Self::BLOCKS_AT_ONCE });
                for x in &mut x {
                    *x = self.fully_reduced(*x);
                }
                store_blocks(s, blocks, one_after_another(s, x));
            }
        }
    }

    #[inline(always)]
    fn inverse(self, values: &mut [u32]) {
        let (s, parts) = (self.s, values.len() / PART);
        for (i, part) in values.as_chunks_mut::<PART>().0.iter_mut().enumerate() {
            let node = parts + i;
            let groups = s.vectors_mut(part).as_chunks_mut().0;
            for (j, blocks) in groups.iter_mut().enumerate() {
                let mut x = side_by_side(s, load_blocks(s, blocks));
                self.layers(&mut x, Place::WithinRows { node, block: j * Self::BLOCKS_AT_ONCE });
                store_blocks(s, blocks, x);
            }
            for (j, blocks) in groups.iter_mut().enumerate() {
                let mut x = s.transpose_rows(load_blocks(s, blocks));
                self.layers(&mut x, Place::AcrossRows { node, block: j * Self::BLOCKS_AT_ONCE });
                store_blocks(s, blocks, one_after_another(s, x));
            }
            if parts > 1 {
                self.strided_pass::<8, BLOCK, false>(&[], part, node);
            }
        }
        self.top_pass(&[], values);
    }

    /// The layers above the parts or, if there is only one part, above its blocks.
    #[inline(always)]
    fn top_pass(self, coefficients: &[i32], values: &mut [u32]) {
        match values.len() / PART {
            1 => self.strided_pass::<8, BLOCK, true>(coefficients, values, 1),
            2 => self.strided_pass::<2, PART, true>(coefficients, values, 1),
            _ => self.strided_pass::<4, PART, true>(coefficients, values, 1),
        }
    }

    /// The log₂ R layers below `node`, on values that are `STRIDE` apart. The `TOP` pass reads
    /// the `coefficients` on the way forward, and reduces fully on the way back.
    #[inline(always)]
    fn strided_pass<const R: usize, const STRIDE: usize, const TOP: bool>(
        self,
        coefficients: &[i32],
        values: &mut [u32],
        node: usize,
    ) {
        let (s, stride) = (self.s, STRIDE / S::LANES);
        let coefficients = if TOP && FORWARD { s.vectors(&coefficients[..R * STRIDE]) } else { &[] };
        let values = s.vectors_mut(&mut values[..R * STRIDE]);
        for first in 0..stride {
            let mut x = [self.q; R];
            for i in 0..R {
                let at = first + i * stride;
                x[i] = if TOP && FORWARD { s.add(s.load(&coefficients[at]), self.q) } else { s.load(&values[at]) };
            }
            self.layers(&mut x, Place::Below { node });
            for i in 0..R {
                let x = if TOP && !FORWARD { self.fully_reduced(x[i]) } else { x[i] };
                s.store(&mut values[first + i * stride], x);
            }
        }
    }

    #[inline(always)]
    fn layers<const R: usize>(self, x: &mut [S::Vector; R], place: Place) {
        if FORWARD {
            self.layer::<R, 1>(x, place);
            self.layer::<R, 2>(x, place);
            self.layer::<R, 4>(x, place);
        } else {
            self.layer::<R, 4>(x, place);
            self.layer::<R, 2>(x, place);
            self.layer::<R, 1>(x, place);
        }
    }

    /// The layer that has `GROUPS` nodes, if R vectors reach that far down. Constant indices keep
    /// the vectors in registers.
    #[inline(always)]
    fn layer<const R: usize, const GROUPS: usize>(self, x: &mut [S::Vector; R], place: Place) {
        if GROUPS >= R {
            return;
        }
        let half = R / GROUPS / 2;
        for group in 0..GROUPS {
            let root = Constants {
                values: self.roots::<GROUPS>(self.roots.values, place, group),
                quotients: self.roots::<GROUPS>(self.roots.quotients, place, group),
            };
            for i in 0..half {
                let i = 2 * half * group + i;
                (x[i], x[i + half]) = self.butterfly(x[i], x[i + half], root);
            }
        }
    }

    /// Each case first cuts out the layer's entries, so that their bounds are checked once for the pass.
    #[inline(always)]
    fn roots<const GROUPS: usize>(self, table: &[u32], place: Place, group: usize) -> S::Vector {
        let s = self.s;
        match place {
            Place::Below { node } => s.splat(table.as_chunks::<GROUPS>().0[node][group]),
            Place::AcrossRows { node, block } => {
                let entries = &table[8 * GROUPS * node..][..8 * GROUPS + S::LANES][GROUPS * block..];
                if Self::BLOCKS_AT_ONCE == 1 {
                    return s.splat(entries[group]);
                }
                let row = s.shift_right(s.multiples_of(1), s.splat(3));
                s.lookup(s.first(entries), s.add(s.mul(row, s.splat(GROUPS as u32)), s.splat(group as u32)))
            }
            Place::WithinRows { node, block } => {
                let entries = table.as_chunks::<BLOCK>().0.as_chunks::<GROUPS>().0[node].as_flattened();
                s.first(&entries[Twiddles::start_of_row(block, GROUPS, group)..])
            }
        }
    }

    #[inline(always)]
    pub(super) fn butterfly(self, x: S::Vector, y: S::Vector, root: Constants<S>) -> (S::Vector, S::Vector) {
        let Self { s, q, m, .. } = self;
        if FORWARD {
            let (x, y) = (reduce(s, x, m), self.two_q_to_m(shoup(s, y, root, q)));
            (s.add(x, y), s.sub(s.add(x, m), y))
        } else {
            (reduce(s, s.add(x, y), m), self.two_q_to_m(shoup(s, s.sub(s.add(x, m), y), root, q)))
        }
    }

    #[inline(always)]
    fn two_q_to_m(self, x: S::Vector) -> S::Vector {
        if ROOMY { x } else { reduce(self.s, x, self.q) }
    }

    #[inline(always)]
    pub(super) fn fully_reduced(self, x: S::Vector) -> S::Vector {
        let x = if FORWARD { reduce(self.s, x, self.m) } else { x };
        if ROOMY { reduce(self.s, x, self.q) } else { x }
    }
}
