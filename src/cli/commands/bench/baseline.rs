//! Comparing with an earlier `bench --json`.

use std::path::Path;

use clap::ValueEnum;
use serde::Deserialize;

use super::clock::Clock;
use super::machine::Processor;
use super::operations::Messages;
use super::results::{Measurement, Report, Speedup, ratio};
use super::turns;
use crate::cli::disk::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::print;
use crate::files::disk::Limit;

/// Core clocks that differ by a larger share get a warning.
const CLOCK_TOLERANCE: f64 = 0.03;

/// Only what the first release wrote is required.
#[derive(Deserialize)]
pub struct Baseline {
    unit: String,
    #[serde(flatten)]
    processor: Processor,
    core_hz: Option<u64>,
    message_bytes: Option<usize>,
    disturbed: Option<String>,
    results: Vec<Row>,
}

#[derive(Deserialize)]
struct Row {
    algorithm: String,
    backend: String,
    operation: String,
    median: u64,
    average: u64,
    round_low: Option<u64>,
    round_high: Option<u64>,
}

impl Baseline {
    pub fn read(path: &Path, clock: Clock) -> Outcome<Self> {
        let bytes = place(path).read(Limit::new(1 << 24, "a baseline"))?;
        let parsed = serde_json::from_str::<Self>(&encoding_rs::UTF_8.decode(&bytes).0);
        match parsed {
            Ok(baseline) if baseline.unit == clock.unit() => Ok(baseline),
            Ok(baseline) => Err(other_unit(&baseline.unit, clock)),
            Err(error) => {
                Err(Failure::malformed(format_args!("this is not the output of qtesla bench --json: {error}")))
            }
        }
        .about(path)
    }

    /// Gives each result its speedup.
    pub fn compare(&self, report: &mut Report) {
        self.warn_of_differences(report);
        for result in &mut report.results {
            let key = (result.algorithm.as_str(), result.operation, result.backend);
            let earlier = self.results.iter().find(|row| (&*row.algorithm, &*row.operation, &*row.backend) == key);
            result.speedup = Some(earlier.map_or(Speedup::default(), |row| row.speedup_of(result)));
        }
        if report.results.iter().all(|result| result.marked_speedup().is_none()) {
            print::warning("no result in the baseline matches this run");
            print::hint("use the same -a, --backend and --kernels for both runs");
        }
    }

    fn warn_of_differences(&self, report: &Report) {
        if !self.processor.is_like(&report.processor) {
            print::warning(format_args!("the baseline is from another processor: {}", self.processor));
        }
        if let Some((earlier, now)) = self.core_hz.zip(report.core_hz)
            && earlier.abs_diff(now) as f64 > CLOCK_TOLERANCE * now as f64
        {
            let [earlier, now] = [earlier, now].map(|hz| hz as f64 / 1e9);
            print::warning(format_args!(
                "the core clock was {earlier:.2} GHz in the baseline, but {now:.2} GHz in this run"
            ));
            if report.clock != Clock::Core {
                print::hint("use --clock core for both runs");
            }
        }
        let earlier_bytes = self.message_bytes.unwrap_or(Messages::USUAL_BYTES);
        if earlier_bytes != report.message_bytes && !report.is_of_kernels() {
            print::warning(format_args!("the baseline used a different message length: {earlier_bytes} bytes"));
        }
        if let Some(sign) = &self.disturbed {
            print::warning(format_args!("other work disturbed the baseline, so its figures are noisy: {sign:.100}"));
        }
    }
}

fn other_unit(unit: &str, clock: Clock) -> Failure {
    let failure =
        Failure::malformed(format_args!("the baseline counts {unit:.20}, but this run counts {}", clock.unit()));
    let fitting = Clock::value_variants().iter().find(|clock| clock.unit() == unit);
    match fitting.and_then(Clock::to_possible_value) {
        Some(value) => failure.with_hint(format_args!("use --clock {}", value.get_name())),
        None => failure.with_hint("make a new baseline on this machine"),
    }
}

impl Row {
    fn speedup_of(&self, now: &Measurement) -> Speedup {
        let earlier = turns::typical(&self.operation, self.median, self.average);
        let mut speedup = Speedup { speedup: Some(ratio(earlier, now.typical())), ..Speedup::default() };
        if let Some((earlier_low, earlier_high)) = self.round_low.zip(self.round_high)
            && let Some((now_low, now_high)) = now.round_low.zip(now.round_high)
        {
            let (low, high) = (ratio(earlier_low, now_high), ratio(earlier_high, now_low));
            speedup.speedup_low = Some(low);
            speedup.speedup_high = Some(high);
            speedup.within_noise = Some((low..=high).contains(&1.0));
        }
        speedup
    }
}
