//! One security estimate for all sets: the core-SVP cost of the primal attack, from Section 6 of the
//! NewHope paper. The attack runs BKZ, and only one call of its sieve is counted.

use std::f64::consts::{E, PI};

use crate::core::scheme::Lwe;

/// The model of BKZ does not hold for smaller blocks.
const SMALLEST_BLOCK: usize = 50;

#[derive(Debug, PartialEq)]
pub struct Estimate {
    /// The smallest block size of BKZ that finds the secret.
    pub block_size: usize,
    pub classical_bits: u32,
    pub quantum_bits: u32,
}

pub fn estimate(problem: Lwe) -> Estimate {
    let block_sizes: Vec<_> = (SMALLEST_BLOCK..=problem.dimension + problem.samples).collect();
    let too_small = block_sizes.partition_point(|&block_size| !attack_succeeds(problem, block_size));
    let block_size = SMALLEST_BLOCK + too_small;

    // A sieve costs √(3/2)^b ≈ 2^(0.292b), or √(13/9)^b ≈ 2^(0.265b) on a quantum computer. The
    // paper's Table 1 rounds down.
    let bits = |base: f64| (block_size as f64 * base.sqrt().log2()) as u32;
    Estimate { block_size, classical_bits: bits(3.0 / 2.0), quantum_bits: bits(13.0 / 9.0) }
}

/// Whether some number m of samples satisfies the paper's inequality (1), σ√b ≤ δ^(2b−d−1)·q^(m/d).
/// The paper's table has the dimension d = m + n, although its text says m + n + 1.
fn attack_succeeds(problem: Lwe, block_size: usize) -> bool {
    let b = block_size as f64;
    let log_delta = ((PI * b).ln() / b + (b / (2.0 * PI * E)).ln()) / (2.0 * (b - 1.0));
    let log_q = f64::from(problem.q).ln();
    let log_projection = (problem.sigma * b.sqrt()).ln();
    (1..=problem.samples).any(|m| {
        let d = (m + problem.dimension) as f64;
        b <= d && log_projection <= (2.0 * b - d - 1.0) * log_delta + m as f64 / d * log_q
    })
}

#[cfg(test)]
mod tests {
    use crate::sets::ParameterSet;

    use super::*;

    fn figures(problem: Lwe) -> (usize, u32, u32) {
        let Estimate { block_size, classical_bits, quantum_bits } = estimate(problem);
        (block_size, classical_bits, quantum_bits)
    }

    #[test]
    fn estimates_are_the_primal_rows_of_table_1_in_the_newhope_paper() {
        let of = |name: &str| figures(ParameterSet::Exchange(name.parse().unwrap()).key_recovery());
        assert_eq!(of("NewHope"), (967, 282, 256));
        assert_eq!(of("JarJar"), (449, 131, 119));
        let bcns = Lwe { dimension: 1024, samples: 2048, q: u32::MAX, sigma: 3.192 };
        assert_eq!(figures(bcns), (296, 86, 78));
    }

    /// The expected values come from a separate program that tries every block size in turn.
    #[test]
    fn signature_sets_give_the_attacker_the_samples_of_one_key() {
        let of = |name: &str| figures(ParameterSet::Signature(name.parse().unwrap()).key_recovery());
        assert_eq!(of("I"), (336, 98, 89));
        assert_eq!(of("p-I"), (412, 120, 109));
        assert_eq!(of("p-III"), (936, 273, 248));
        assert_eq!(of("TESLA-416"), (206, 60, 54));
        assert_eq!(of("ML-DSA-44"), (423, 123, 112));
        assert_eq!(of("ML-DSA-65"), (624, 182, 165));
    }
}
