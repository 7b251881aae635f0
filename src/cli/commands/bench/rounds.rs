//! How far a result could be off, judged by how much it differs from round to round.

use super::clock::Clock;
use super::operations::Operation;
use super::turns::{self, Sample};

/// Fewer rounds say nothing about the spread.
const FEWEST_ROUNDS: usize = 3;

/// The range in which the figure to compare very likely lies. That figure is `typical`: the average
/// for signing, and otherwise the median.
pub fn range(operation: Operation, typical: u64, samples: &[Sample], clock: Clock) -> Option<(u64, u64)> {
    let figure_of_round = |round: &[Sample]| {
        let times = turns::ascending(round, clock);
        operation.typical(turns::quartile(&times, 2), turns::average(&times))
    };
    let mut figures: Vec<_> = samples.chunk_by(|a, b| a.round == b.round).map(figure_of_round).collect();
    if figures.len() < FEWEST_ROUNDS {
        return None;
    }
    if operation.retries {
        let margin = margin_of_mean(&figures);
        return Some((typical.saturating_sub(margin), typical + margin));
    }
    // For 25 rounds, their quartiles are a 98% confidence interval of the median.
    figures.sort_unstable();
    let outer = (figures.len() - 1) / 4;
    Some((figures[outer].min(typical), figures[figures.len() - 1 - outer].max(typical)))
}

/// Half the width of a confidence interval of about 95%.
fn margin_of_mean(figures: &[u64]) -> u64 {
    // A little more than Student's t, which is 4.3 for 3 rounds and 2.06 for 25.
    let t = 2.0 + 5.0 / (figures.len() as f64 - 1.0);
    (t * turns::standard_error(figures).unwrap_or(0.0)).round() as u64
}

#[cfg(test)]
mod tests {
    use super::super::operations::{SIGN, VERIFY};
    use super::*;

    fn samples(rounds: &[&[u64]]) -> Vec<Sample> {
        let mut samples = Vec::new();
        for (round, times) in (1..).zip(rounds) {
            samples.extend(times.iter().map(|&ticks| Sample { round, ticks, cycles_per_tick: Some(2.0) }));
        }
        samples
    }

    #[test]
    fn range_of_a_median_leaves_out_slow_iterations_and_slow_rounds() {
        let samples = samples(&[&[99, 100, 5000], &[104], &[900], &[90], &[102]]);
        assert_eq!(range(VERIFY, 102, &samples, Clock::Counter), Some((100, 104)));
        assert_eq!(range(VERIFY, 204, &samples, Clock::Core), Some((200, 208)));
    }

    #[test]
    fn range_of_signing_comes_from_the_averages_of_the_rounds() {
        // The averages 90, 100 and 110 have a standard error of 10/√3, which times 4.5 is 26.
        let samples = samples(&[&[10, 10, 250], &[100], &[110]]);
        assert_eq!(range(SIGN, 96, &samples, Clock::Counter), Some((70, 122)));
    }

    #[test]
    fn two_rounds_give_no_range() {
        assert_eq!(range(VERIFY, 100, &samples(&[&[100, 100], &[100]]), Clock::Counter), None);
    }
}
