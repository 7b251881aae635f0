//! The real kernels on every value of an operand, against the definitions. `scripts/arithmetic` goes
//! through all, and the quick tests through some blocks of them.

use std::ops::Range;

use bytemuck::{cast_slice, cast_slice_mut};

use super::Kernels;
use crate::core::qtesla::params::{self, Params};
use crate::core::ring::{self, Constant, Margins, Ring, Rounding, Twiddles};
use crate::core::testing::real_back_ends;

const BLOCK: usize = 2048;
const EVERY_WORD: Range<i64> = 0..1 << 32;

struct Sweep {
    back_ends: Vec<Kernels>,
    /// Of this many blocks, it takes one. It always takes the last.
    stride: usize,
}

impl Sweep {
    fn blocks(&self, range: Range<i64>) -> impl Iterator<Item = [i32; BLOCK]> + use<> {
        let last = range.end - BLOCK as i64;
        let starts = (range.start..last).step_by(self.stride * BLOCK).chain([last]);
        starts.map(|start| std::array::from_fn(|i| (start + i as i64) as i32))
    }

    /// Asserts that `kernel` turns each x into x·factor + offset, in [0, q).
    fn is_linear(
        &self,
        ring: &Ring,
        range: Range<i64>,
        [factor, offset]: [u32; 2],
        kernel: impl Fn(Kernels, &mut [i32]),
    ) {
        let exactly =
            |x: u32, offset: u32| ((u64::from(x) * u64::from(factor) + u64::from(offset)) % u64::from(ring.q)) as u32;
        let steps: [u32; BLOCK] = std::array::from_fn(|i| exactly(i as u32, 0));
        for block in self.blocks(range) {
            let first = exactly(block[0] as u32, offset);
            let expected = steps.map(|step| if first + step < ring.q { first + step } else { first + step - ring.q });
            for &kernels in &self.back_ends {
                let mut values = block;
                kernel(kernels, &mut values);
                assert!(cast_slice::<_, u32>(&values) == expected, "q = {}, from {}, {kernels:?}", ring.q, block[0]);
            }
        }
    }

    /// The other operand is the largest that it can be.
    fn products_and_sums(&self, ring: &Ring) {
        let (q, residues) = (ring.q, 0..ring.q.into());
        let largest = [q - 1; BLOCK];
        let minus_one = Constant::new((q - 1).into(), q.into());
        self.is_linear(ring, EVERY_WORD, [q - 1, 0], |k, x| k.scale(ring, cast_slice_mut(x), minus_one));

        let halved = |x: u32, _| (x + x % 2 * q) / 2;
        let minus_one_over_radix = (0..32).fold(q - 1, halved);
        self.is_linear(ring, EVERY_WORD, [minus_one_over_radix, 0], |k, x| {
            let a: [u32; BLOCK] = cast_slice(x).try_into().unwrap();
            k.multiply(ring, &a, &largest, cast_slice_mut(x));
        });
        self.is_linear(ring, residues.clone(), [minus_one_over_radix, q - minus_one_over_radix], |k, x| {
            let a: [u32; BLOCK] = cast_slice(x).try_into().unwrap();
            k.multiply_two(ring, [&a, &largest], [&largest, &largest], cast_slice_mut(x));
        });

        // Together these take a reduction through all of its contract.
        for addend in [0, q - 1] {
            self.is_linear(ring, residues.clone(), [1, addend], |k, x| {
                k.add(ring, cast_slice_mut(x), &[addend; BLOCK])
            });
        }
        let small = (q - 1).min(i16::MAX as u32);
        for (addend, offset) in [(small as i16, small), (-(small as i16), q - small)] {
            self.is_linear(ring, residues.clone(), [1, offset], |k, x| k.add_small(x, &[addend; BLOCK], q as i32));
        }
    }

    /// Asserts that `passes` holds for a block's values that are `clear`, and fails for each other one.
    fn is_exact(&self, block: [i32; BLOCK], clear: impl Fn(i32) -> bool, passes: impl Fn(Kernels, &[i32]) -> bool) {
        let passing = block.map(|x| if clear(x) { x } else { 0 });
        assert!(self.back_ends.iter().all(|&kernels| passes(kernels, &passing)), "from {}", block[0]);
        for (place, &x) in block.iter().enumerate().filter(|&(place, &x)| x != passing[place]) {
            let mut row = [0; 32];
            row[place % 32] = x;
            assert!(!self.back_ends.iter().any(|&kernels| passes(kernels, &row)), "{x} passes");
        }
    }

    /// The kernels get `margins`, and must do what the paper says.
    fn rounding(&self, p: &Params, margins: Margins) {
        let (Rounding { q, d }, l_e) = (p.rounding(), p.l_e as i32);
        let centred = |x: i32| if x > q / 2 { x - q } else { x };
        // In (−2^(d−1), 2^(d−1)].
        let low = |x: i32| (1 << (d - 1)) - (((1 << (d - 1)) - centred(x)) & ((1 << d) - 1));
        for block in self.blocks(0..q.into()) {
            let expected = block.map(|x| ((centred(x) - low(x)) >> d) as u8);
            for kernels in &self.back_ends {
                let mut high = [0; BLOCK];
                kernels.high_bits(p.rounding(), &block, &mut high);
                assert!(high == expected, "q = {q}, from {}, {kernels:?}", block[0]);
            }
            let clear = |w: i32| low(w).abs() < (1 << (d - 1)) - l_e && centred(w).abs() < q / 2 - l_e;
            self.is_exact(block, clear, |k, w| k.outside_margins(p.rounding(), margins, w).are_none());
        }
    }

    fn rejection_of_z(&self, p: &Params, bound: u32) {
        let packed = p.z_width().least();
        for block in self.blocks(2 * packed..-2 * packed) {
            self.is_exact(block, |z| z.unsigned_abs() <= p.b - p.l_s, |k, z| k.exceeds(z, bound).are_none());
        }
    }

    fn run(stride: usize) {
        let sweep = Self { back_ends: real_back_ends(), stride };
        ring::ALL.iter().for_each(|ring| sweep.products_and_sums(ring));
        for p in params::ALL {
            sweep.rounding(p, p.margins());
            sweep.rejection_of_z(p, p.z_bound());
        }
    }
}

#[test]
fn some_blocks_of_values_are_right() {
    Sweep::run(4099);
}

#[test]
#[ignore = "takes minutes; scripts/arithmetic runs it"]
fn all_values_are_right() {
    Sweep::run(1);
}

#[test]
#[ignore = "slow; .ci/run runs it"]
fn planted_bound_that_is_off_by_one_is_found_on_each_back_end() {
    let (p, Margins { low, centred }) = (&params::I, params::I.margins());
    for kernels in real_back_ends() {
        let sweep = Sweep { back_ends: vec![kernels], stride: 1 };
        let fails = |check: &dyn Fn()| std::panic::catch_unwind(std::panic::AssertUnwindSafe(check)).is_err();
        for off in [-1, 0, 1] {
            assert_eq!(fails(&|| sweep.rounding(p, Margins { low: low + off, centred })), off != 0);
            assert_eq!(fails(&|| sweep.rounding(p, Margins { low, centred: centred + off })), off != 0);
            assert_eq!(fails(&|| sweep.rejection_of_z(p, p.z_bound().strict_add_signed(off))), off != 0);
        }
    }
}

fn has_its_quotient(Constant { value, quotient }: Constant, q: u32) -> bool {
    let remainder = (u64::from(value) << 32).checked_sub(u64::from(quotient) * u64::from(q));
    value < q && remainder.is_some_and(|it| it < q.into())
}

fn first_wrong_root(roots: Twiddles, q: u32) -> Option<usize> {
    (0..roots.values.len()).find(|&k| !has_its_quotient(roots.at(k), q))
}

#[test]
fn every_root_has_its_quotient_and_a_planted_one_is_found() {
    for ring in ring::ALL {
        assert_eq!([ring.forward, ring.inverse].map(|roots| first_wrong_root(roots, ring.q)), [None; 2]);
        assert!(has_its_quotient(ring.radix, ring.q) && has_its_quotient(ring.compensation, ring.q));
        for off in [-1, 1] {
            let quotients = ring.inverse.quotients.to_vec().leak();
            quotients[300] = quotients[300].strict_add_signed(off);
            assert_eq!(first_wrong_root(Twiddles { quotients, ..ring.inverse }, ring.q), Some(300));
        }
    }
}
