//! The back end for x86-64 processors with AVX-512: sixteen lanes, and up to eight Keccak states.

use super::avx2::Avx2;
use super::backend::{Lane, LaneCounts, Rounds, SortingRows, VectorKernels};
use super::vector::keccak::run;
use super::vector::token::token;
use super::vector::{self, sparse};

token! {
    /// Proof of the parts of AVX-512 that Cascade Lake has too, and of all that [`Avx2`] needs.
    Avx512 if is_x86_feature_detected!("avx512f", "avx512bw", "avx512dq", "avx512vl", "avx2", "bmi1", "bmi2", "popcnt")
}

mod keccak;
mod ntt;
mod simd;

impl Avx512 {
    fn avx2(self) -> Avx2 {
        Avx2::detect().expect("its features are among ours")
    }
}

/// Zen 4 takes two turns for a 512-bit instruction. Only AMD has the first of these features, and
/// it has the second since Zen 5.
fn is_zen_4() -> bool {
    is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("avx512vp2intersect")
}

impl VectorKernels for Avx512 {
    fn lanes(self) -> LaneCounts {
        LaneCounts { widths: &[1, 4, 8], cheap: if is_zen_4() { 4 } else { 8 } }
    }

    fn keccak(self, lanes: &mut [Lane], rounds: Rounds, steps: usize) {
        match lanes.len() {
            1 => run::<1, _>(self, self, lanes, rounds, steps),
            2..=4 => run::<4, _>(self, self, lanes, rounds, steps),
            _ => run::<8, _>(self, self, lanes, rounds, steps),
        }
    }

    fn sum_windows(self, table: &[i16], starts: &[u32], out: &mut [i16]) {
        if is_zen_4() {
            // Windows straddle cache lines, which costs it less in 256-bit loads.
            self.avx2().sum_windows(table, starts, out);
        } else {
            vector::Token::sum_windows(
                self,
                #[inline(always)]
                move || sparse::sum_windows(self, table, starts, out),
            );
        }
    }

    // The compiler chooses the instructions of these four, and has been seen to choose a branch.
    // Valgrind checks its choice for AVX2, but cannot run AVX-512.

    fn binomial(self, stream: &[u8], k: u32, out: &mut [i32]) {
        self.avx2().binomial(stream, k, out);
    }

    fn sort_columns(self, rows: &mut SortingRows, limit: u16) {
        self.avx2().sort_columns(rows, limit);
    }

    fn hints(self, q: i32, values: &[i32], coins: &[u8; 32], out: &mut [i32]) {
        self.avx2().hints(q, values, coins, out);
    }

    fn reconcile(self, q: i32, values: &[i32], hints: &[i32], out: &mut [u8; 32]) {
        self.avx2().reconcile(q, values, hints, out);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::core::backend::Kernels;
    use crate::core::testing::{Random, real_back_ends};

    #[test]
    fn own_window_sums_are_right_even_where_they_are_borrowed() {
        let Some(&Kernels::Avx512(s)) = real_back_ends().last() else { return };
        let table: Vec<_> = Random(1).values(1500, -682, 682).into_iter().map(|x| x as i16).collect();
        let (starts, mut sums, mut expected) = ([0, 1, 31, 32, 700], [0; 800], [0; 800]);
        vector::Token::sum_windows(s, || sparse::sum_windows(s, &table, &starts, &mut sums));
        Kernels::PORTABLE.sum_windows(&table, &starts, &mut expected);
        assert_eq!(sums, expected);
    }
}
