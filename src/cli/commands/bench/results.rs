//! The results of a run, as JSON names them.

use std::collections::HashMap;

use serde::Serialize;

use super::candidates::Candidate;
use super::machine::Processor;
use super::operations::Messages;
use super::turns::{Sample, ascending, average, quartile};
use super::{counter, turns};

/// Without it, the comparison would flatter qTESLA. `docs/performance.md` has the figures and the cause.
pub const CAVEAT: &str = "* ML-DSA is slower here than it need be: code in C is up to twice as fast as this crate.";

#[derive(Serialize)]
pub struct Report {
    pub unit: &'static str,
    #[serde(flatten)]
    pub processor: Processor,
    pub counter_hz: u64,
    pub version: &'static str,
    pub compiler: &'static str,
    pub message_bytes: usize,
    /// The sign that other work made the figures noisy.
    pub disturbed: Option<String>,
    pub results: Vec<Measurement>,
}

#[derive(Serialize)]
pub struct Measurement {
    pub algorithm: String,
    pub backend: &'static str,
    pub operation: &'static str,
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
    /// Present with a baseline, and null if that lacks this row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub speedup: Option<Option<f64>>,
}

impl Report {
    pub fn of(candidates: Vec<Candidate>, samples: &[Vec<Sample>], messages: Messages, counter_hz: u64) -> Self {
        let mut attempts = Attempts::default();
        let measurement = |(candidate, times): (Candidate, Vec<u64>)| Measurement {
            attempts: attempts.mean(&candidate, messages, times.len()),
            algorithm: candidate.algorithm,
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
            microseconds: ratio(quartile(&times, 2).saturating_mul(1_000_000), counter_hz),
            speedup: None,
        };
        Self {
            unit: counter::UNIT,
            processor: Processor::this(),
            counter_hz,
            version: env!("CARGO_PKG_VERSION"),
            compiler: env!("QTESLA_COMPILER"),
            message_bytes: messages.bytes,
            disturbed: None,
            results: candidates.into_iter().zip(samples.iter().map(|it| ascending(it))).map(measurement).collect(),
        }
    }

    /// One line on what was measured with what.
    pub fn heading(&self) -> String {
        let Self { processor, unit, counter_hz, version, compiler, .. } = self;
        let counter = format!("{unit} of the {} at {:.2} GHz", counter::NAME, *counter_hz as f64 / 1e9);
        let backends = distinct(self.results.iter().map(|it| it.backend));
        let backend = if let [only] = backends[..] { format!("{only} back end") } else { "several back ends".into() };
        let threads = self.results.iter().map(|it| it.threads).max().unwrap_or(1);
        let messages = match self.message_bytes {
            Messages::USUAL_BYTES => String::new(),
            bytes => format!(", messages of {bytes} bytes"),
        };
        format!("{processor}, {backend}, {threads} thread(s){messages}, {counter}, qtesla {version}, {compiler}")
    }
}

impl Measurement {
    pub fn has_caveat(&self) -> bool {
        self.algorithm.starts_with("ML-DSA")
    }

    pub fn typical(&self) -> u64 {
        turns::typical(self.operation, self.median, self.average)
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
    fn mean(&mut self, candidate: &Candidate, messages: Messages, count: usize) -> Option<f64> {
        let (signer, counts) =
            (candidate.signer.as_ref()?.prepare(), self.0.entry(candidate.algorithm.clone()).or_default());
        for i in counts.len()..count {
            counts.push(signer.attempts_for(&messages.number(i as u32))? as u64);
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
