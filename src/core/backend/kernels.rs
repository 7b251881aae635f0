//! The kernels and their contracts. Each is written twice, in `portable/` and in `vector/`, and
//! both give the same output. None lets the values that it works on steer a branch or an address,
//! unless its description says so.
//!
//! Lengths are always checked. Ranges are checked in debug builds only, since values are secret.

use super::{Candidates, Cdt, ChaCha, Distribution, Flow, Kernels, Lane, LaneCounts, Rounds, SortingRows, TRIAL_BYTES};
use crate::core::portable::{self, Portable};
use crate::core::ring::{Constant, Margins, Ring, Rounding};
use crate::core::vector::{self, LongSimd, WideSimd};
use crate::encoding::bits::Width;
use crate::secret::Flaws;

/// For each entry: the method of [`Kernels`], which checks the contract and dispatches; the
/// portable back end's; and the one that vector back ends share.
macro_rules! kernels {
    ($($(#[$doc:meta])* fn $file:ident::$name:ident($($arg:ident: $type:ty),*) $(-> $result:ty)? $contract:block)*) => {
        impl Kernels {$(
            $(#[$doc])*
            pub(crate) fn $name(self, $($arg: $type),*) $(-> $result)? {
                $contract
                dispatch!(self.$name($($arg),*))
            }
        )*}

        impl Portable {$(
            fn $name(self, $($arg: $type),*) $(-> $result)? {
                portable::$file::$name($($arg),*)
            }
        )*}

        /// A vector back end. It chooses Keccak's widths, and may borrow any other kernel from
        /// another back end in the place of the shared one.
        pub(in crate::core) trait VectorKernels: WideSimd + LongSimd + vector::Token {
            fn lanes(self) -> LaneCounts;

            fn keccak(self, lanes: &mut [Lane], rounds: Rounds, steps: usize);

            $(fn $name(self, $($arg: $type),*) $(-> $result)? {
                vector::Token::$name(self, #[inline(always)] move || vector::$file::$name(self, $($arg),*))
            })*
        }
    };
}

impl Kernels {
    pub(crate) fn lanes(self) -> LaneCounts {
        dispatch!(self.lanes())
    }

    /// For each lane, `steps` times: moves a block as its flow says, and then permutes its state.
    pub(crate) fn keccak(self, lanes: &mut [Lane], rounds: Rounds, steps: usize) {
        for lane in &*lanes {
            assert!(matches!(lane.rate, 136 | 168));
            match &lane.flow {
                Flow::None => {}
                Flow::In(bytes) => assert_eq!(bytes.len(), steps * lane.rate),
                Flow::Out(bytes) => assert_eq!(bytes.len(), steps * lane.rate),
            }
        }
        dispatch!(self.keccak(lanes, rounds, steps))
    }
}

kernels! {
    /// Whole blocks of the original ChaCha's key stream, from block number `first`.
    fn chacha::key_stream(rounds: ChaCha, key: &[u8; 32], nonce: u64, first: u32, out: &mut [[u8; 64]]) {
        assert!(u64::from(first) + out.len() as u64 <= u32::MAX.into());
    }

    /// Coefficients to NTT values in [0, q).
    fn ntt::forward(ring: &Ring, coefficients: &[i32], out: &mut [u32]) {
        assert!(coefficients.len() == ring.n && out.len() == ring.n);
        debug_assert!(are_within(coefficients, 1 - i64::from(ring.q), ring.q));
    }
    /// NTT values to n times the coefficients, in [0, q).
    fn ntt::inverse(ring: &Ring, values: &mut [u32]) {
        assert_eq!(values.len(), ring.n);
        debug_assert!(are_within(values, 0, ring.q));
    }
    /// Between the usual order of NTT values and ours.
    fn order::transpose(values: &mut [u32]) {
        assert!(values.len().is_multiple_of(128));
    }
    /// Moves each of n values to the index with its bits reversed.
    fn order::reverse(values: &[i32], out: &mut [i32]) {
        assert!(values.len() == out.len() && out.len().is_power_of_two() && out.len() >= 128);
    }

    /// a·b/2³² in [0, q), for any a.
    fn pointwise::multiply(ring: &Ring, a: &[u32], b: &[u32], out: &mut [u32]) {
        check_lengths([a.len(), b.len(), out.len()]);
        debug_assert!(are_within(b, 0, ring.q));
    }
    /// (a₀·b₀ + a₁·b₁)/2³² in [0, q).
    fn pointwise::multiply_two(ring: &Ring, a: [&[u32]; 2], b: [&[u32]; 2], out: &mut [u32]) {
        check_lengths([a[0].len(), a[1].len(), b[0].len(), b[1].len(), out.len()]);
        debug_assert!(a.iter().chain(&b).all(|values| are_within(values, 0, ring.q)));
    }
    /// Any values times a constant, in [0, q).
    fn pointwise::scale(ring: &Ring, values: &mut [u32], factor: Constant) {
        check_lengths([values.len()]);
    }
    /// Sums in [0, q).
    fn pointwise::add(ring: &Ring, values: &mut [u32], addends: &[u32]) {
        check_lengths([values.len(), addends.len()]);
        debug_assert!(are_within(values, 0, ring.q) && are_within(addends, 0, ring.q));
    }

    /// Adds to `sums` each column, of `sums.len()` entries, times its weight.
    fn matrix::add_columns(columns: &[i32], weights: &[i32], sums: &mut [i64]) {
        check_lengths([sums.len()]);
        assert_eq!(columns.len(), weights.len() * sums.len());
    }

    /// The sum of the windows of `table` that begin at the public `starts`. It must fit 16 bits.
    fn sparse::sum_windows(table: &[i16], starts: &[u32], out: &mut [i16]) {
        check_lengths([out.len()]);
    }
    /// Adds `small`, then adds or subtracts `q` once to reach [0, q). With q = 0 it only adds.
    fn sparse::add_small(values: &mut [i32], small: &[i16], q: i32) {
        check_lengths([values.len(), small.len()]);
        debug_assert!(q == 0 || are_within(values, 0, q) && are_within(small, -i64::from(q), q));
    }

    /// high(x) of each value, as a signed byte.
    fn rounding::high_bits(rounding: Rounding, values: &[i32], out: &mut [u8]) {
        check_lengths([values.len(), out.len()]);
        assert!(rounding.q >> (rounding.d + 1) < 127);
        debug_assert!(are_within(values, 0, rounding.q));
    }
    /// Flawed if a value is outside the margins.
    fn rounding::outside_margins(rounding: Rounding, margins: Margins, values: &[i32]) -> Flaws {
        check_lengths([values.len()]);
        debug_assert!(are_within(values, 0, rounding.q));
    }

    /// Flawed if an absolute value is above `bound`.
    fn norm::exceeds(values: &[i32], bound: u32) -> Flaws {
        check_lengths([values.len()]);
        assert!(bound < 1 << 31);
    }
    /// Flawed if the `count` largest absolute values sum to more than `bound`.
    fn norm::largest_exceed(values: &[i16], count: usize, bound: u32) -> Flaws {
        check_lengths([values.len()]);
        assert!(0 < count && count <= values.len() && values.len() < 1 << 15);
        assert!(count <= bound as usize && bound < 1 << 16);
    }

    /// Rejection sampling until `stream` or `out` ends; returns the number of values. Which
    /// candidates were skipped is declassified.
    fn sample::uniform(stream: &[u8], candidates: Candidates, out: &mut [i32]) -> usize {
        assert!(candidates.bytes <= 4 && candidates.bits as usize <= (8 * candidates.bytes).min(31));
        assert!(candidates.least < candidates.limit && candidates.limit <= 1 << 31);
    }
    /// For each sample of `stream`, the number of thresholds that it reaches, with its sign.
    fn gaussian::gaussian(stream: &[u8], table: Cdt, out: &mut [i16]) {
        assert!(out.len().is_multiple_of(128) && stream.len() == out.len() * table.sample_bytes());
    }
    /// The values that the trials of `stream` keep; returns their number. Which trials were dropped
    /// is declassified. `out` needs room for all trials, and for half a vector more.
    fn wide_gaussian::wide_gaussian(stream: &[u8], distribution: Distribution, out: &mut [i32]) -> usize {
        assert!(stream.len().is_multiple_of(TRIAL_BYTES) && stream.len() / TRIAL_BYTES + 8 <= out.len());
        assert!(distribution.stripe < 1 << 12 && distribution.decay < 1 << 96);
    }

    fn packing::pack(values: &[i32], width: Width, out: &mut [u8]) {
        check_lengths([values.len()]);
        assert_eq!(out.len(), width.bytes(values.len()));
        debug_assert!(are_within(values, width.least(), width.least() + (1 << width.bits)));
    }
    fn packing::unpack(bytes: &[u8], width: Width, out: &mut [i32]) {
        check_lengths([out.len()]);
        assert_eq!(bytes.len(), width.bytes(out.len()));
    }

    /// The ones among k bits minus the ones among the next k.
    fn exchange::binomial(stream: &[u8], k: u32, out: &mut [i32]) {
        assert!(matches!(k, 16 | 24) && 4 * stream.len() == k as usize * out.len());
    }
    /// In each column, moves the words of `limit` or more to the last rows, in the order that Batcher's network gives.
    fn exchange::sort_columns(rows: &mut SortingRows, limit: u16) {}
    /// HelpRec for 256 key bits, each spread over two or four values.
    fn exchange::hints(q: i32, values: &[i32], coins: &[u8; 32], out: &mut [i32]) {
        assert!(matches!(values.len(), 512 | 1024) && out.len() == values.len());
        debug_assert!(are_within(values, 0, q));
    }
    /// Rec: the key bits that those hints recover from `values`.
    fn exchange::reconcile(q: i32, values: &[i32], hints: &[i32], out: &mut [u8; 32]) {
        assert!(matches!(values.len(), 512 | 1024) && hints.len() == values.len());
        debug_assert!(are_within(values, 0, q) && are_within(hints, 0, 4));
    }
}

/// Equal lengths, in whole vectors even of 16-bit values, so that no kernel has a tail to drop.
#[track_caller]
fn check_lengths<const N: usize>(lengths: [usize; N]) {
    assert!(lengths[0].is_multiple_of(32) && lengths == [lengths[0]; N], "lengths {lengths:?} do not suit this kernel");
}

/// Whether `least` ≤ x < `limit` for all values.
fn are_within<T: Copy + Ord + Into<i64>>(values: &[T], least: i64, limit: impl Into<i64>) -> bool {
    let (smallest, largest) = (values.iter().copied().min(), values.iter().copied().max());
    smallest.is_none_or(|x| x.into() >= least) && largest.is_none_or(|x| x.into() < limit.into())
}
