//! The results of a run, as JSON names them.

use std::collections::HashMap;

use serde::Serialize;

use super::candidates::{Candidate, Kernel};
use super::clock::Clock;
use super::inputs::Inputs;
use super::machine::{self, Processor};
use super::operations::Operation;
use super::rounds;
use super::sets::{Facts, Set};
use super::turns::{Sample, ascending, average, quartile, standard_error};

/// Whether the build had the setting of `.cargo/config.toml`, without which ML-DSA is slow.
const IS_ML_DSA_INLINED: bool = option_env!("QTESLA_INLINES_ML_DSA").is_some();

#[derive(Serialize)]
pub struct Report {
    #[serde(skip)]
    pub clock: Clock,
    pub unit: &'static str,
    #[serde(flatten)]
    pub processor: Processor,
    /// How many the run was allowed to use.
    pub processors: usize,
    pub counter_hz: u64,
    /// Null on processors whose core clock cannot be measured.
    pub core_hz: Option<u64>,
    pub version: &'static str,
    pub compiler: &'static str,
    pub ml_dsa_inlined: bool,
    pub message_bytes: usize,
    pub seed: u32,
    /// The baseline's processor, if that is another one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline_cpu: Option<String>,
    /// The sign that other work made the figures noisy.
    pub disturbed: Option<String>,
    pub results: Vec<Measurement>,
}

#[derive(Serialize)]
pub struct Measurement {
    #[serde(skip)]
    pub set: Set,
    pub algorithm: String,
    pub backend: &'static str,
    pub operation: Operation,
    pub threads: usize,
    pub iterations: usize,
    pub median: u64,
    pub average: u64,
    pub minimum: u64,
    pub lower_quartile: u64,
    pub upper_quartile: u64,
    pub maximum: u64,
    /// The median.
    pub microseconds: f64,
    /// The mean.
    pub attempts: Option<f64>,
    /// From the average.
    pub per_second: f64,
    /// The range in which the figure to compare very likely lies, by the spread between rounds.
    pub round_low: Option<u64>,
    pub round_high: Option<u64>,
    /// Of the average.
    pub standard_error: Option<u64>,
    #[serde(flatten)]
    pub facts: Facts,
    /// Present with a baseline.
    #[serde(flatten)]
    pub speedup: Option<Speedup>,
    /// Present with `--kernels`.
    #[serde(flatten)]
    pub kernel: Option<Kernel>,
}

/// All are null if the baseline lacks the row, and the last three if either run has too few rounds.
#[derive(Clone, Copy, Default, Serialize)]
pub struct Speedup {
    pub speedup: Option<f64>,
    pub speedup_low: Option<f64>,
    pub speedup_high: Option<f64>,
    pub within_noise: Option<bool>,
}

impl Report {
    pub fn of(
        candidates: Vec<Candidate>,
        samples: &[Vec<Sample>],
        inputs: Inputs,
        clock: Clock,
        counter_hz: u64,
    ) -> Self {
        let mut attempts = Attempts::default();
        let mut results = Vec::new();
        for (candidate, samples) in candidates.into_iter().zip(samples) {
            let attempts = attempts.mean(&candidate, inputs, samples.len());
            results.push(Measurement { attempts, ..Measurement::of(candidate, samples, clock, counter_hz) });
        }
        Self {
            clock,
            unit: clock.unit(),
            processor: Processor::this(),
            processors: machine::processors(),
            counter_hz,
            core_hz: core_hz(samples, counter_hz),
            version: env!("CARGO_PKG_VERSION"),
            compiler: env!("QTESLA_COMPILER"),
            ml_dsa_inlined: IS_ML_DSA_INLINED,
            message_bytes: inputs.message_bytes,
            seed: inputs.seed,
            baseline_cpu: None,
            disturbed: None,
            results,
        }
    }

    pub fn has_baseline(&self) -> bool {
        self.results.iter().any(|it| it.speedup.is_some())
    }

    pub fn is_of_kernels(&self) -> bool {
        self.results.iter().any(|it| it.kernel.is_some())
    }
}

/// The median over all turns, to the nearest MHz.
fn core_hz(samples: &[Vec<Sample>], counter_hz: u64) -> Option<u64> {
    let turns = samples.iter().flat_map(|samples| samples.chunk_by(|a, b| a.round == b.round));
    let megahertz = |turn: &[Sample]| Some((turn[0].cycles_per_tick? * counter_hz as f64 / 1e6).round() as u64);
    let mut readings: Vec<_> = turns.map(megahertz).collect::<Option<_>>()?;
    readings.sort_unstable();
    Some(quartile(&readings, 2) * 1_000_000)
}

impl Measurement {
    fn of(candidate: Candidate, samples: &[Sample], clock: Clock, counter_hz: u64) -> Self {
        let times = ascending(samples, clock);
        let ticks = ascending(samples, Clock::Counter);
        let typical = candidate.operation.typical(quartile(&times, 2), average(&times));
        let (round_low, round_high) = rounds::range(candidate.operation, typical, samples, clock).unzip();
        Self {
            set: candidate.set,
            algorithm: candidate.set.name(),
            backend: candidate.backend,
            operation: candidate.operation,
            threads: candidate.threads,
            iterations: times.len(),
            median: quartile(&times, 2),
            average: average(&times),
            minimum: quartile(&times, 0),
            lower_quartile: quartile(&times, 1),
            upper_quartile: quartile(&times, 3),
            maximum: quartile(&times, 4),
            microseconds: ratio(quartile(&ticks, 2).saturating_mul(1_000_000), counter_hz),
            attempts: None,
            per_second: ratio(counter_hz, average(&ticks)),
            round_low,
            round_high,
            standard_error: standard_error(&times).map(|error| error.round() as u64),
            facts: candidate.set.facts(),
            speedup: None,
            kernel: candidate.kernel,
        }
    }

    pub fn is_within_noise(&self) -> bool {
        self.speedup.is_some_and(|it| it.within_noise == Some(true))
    }

    /// Such as `1.31`, or `~1.02` if that is within noise.
    pub fn marked_speedup(&self) -> Option<String> {
        let mark = if self.is_within_noise() { "~" } else { "" };
        Some(format!("{mark}{:.2}", self.speedup?.speedup?))
    }

    /// The set's name, with what a reader must know before comparing its figures.
    pub fn marked_name(&self) -> String {
        let status = self.set.caution().map_or(String::new(), |status| format!(" ({status})"));
        format!("{}{status}{}", self.algorithm, if self.has_caveat() { " *" } else { "" })
    }

    pub fn has_caveat(&self) -> bool {
        self.set.is_ml_dsa() && !IS_ML_DSA_INLINED
    }

    pub fn typical(&self) -> u64 {
        self.operation.typical(self.median, self.average)
    }
}

/// To three decimals.
pub fn ratio(numerator: u64, denominator: u64) -> f64 {
    (numerator as f64 / denominator.max(1) as f64 * 1e3 + 0.5) as u64 as f64 / 1e3
}

/// For each set, the attempts of its first messages. They are counted apart from the timing, and
/// once for all back ends.
#[derive(Default)]
struct Attempts(HashMap<String, Vec<u64>>);

impl Attempts {
    fn mean(&mut self, candidate: &Candidate, inputs: Inputs, count: usize) -> Option<f64> {
        let (signer, counts) = (candidate.signer.as_ref()?.prepare(), self.0.entry(candidate.set.name()).or_default());
        for i in counts.len()..count {
            counts.push(signer.attempts_for(&inputs.message(i as u32))? as u64);
        }
        Some(ratio(counts[..count].iter().sum(), count as u64))
    }
}

/// Each once, in the order in which they come.
pub fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        if !found.contains(&item) {
            found.push(item);
        }
    }
    found
}
