//! Comparing with an earlier `bench --json`.

use std::path::Path;

use clap::ValueEnum;
use serde::Deserialize;

use super::clock::Clock;
use super::inputs::Inputs;
use super::machine::Processor;
use super::options::Bench;
use super::results::{Measurement, Report, Speedup, ratio};
use crate::Backend;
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
    /// Without one, its inputs were those of seed 0.
    #[serde(default)]
    pub seed: u32,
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
    pub fn read(path: &Path, run: &Bench) -> Outcome<Self> {
        let bytes = place(path).read(Limit::new(1 << 24, "a baseline"))?;
        let baseline = serde_json::from_str::<Self>(&encoding_rs::UTF_8.decode(&bytes).0)
            .map_err(|error| Failure::malformed(format_args!("this is not the output of qtesla bench --json: {error}")))
            .about(path)?;
        baseline.check_comparable_with(run).about(path)?;
        Ok(baseline)
    }

    fn check_comparable_with(&self, run: &Bench) -> Outcome {
        if self.unit != run.clock.unit() {
            return Err(other_unit(&self.unit, run.clock));
        }
        let (earlier, now) = (self.message_bytes.unwrap_or(Inputs::USUAL_MESSAGE_BYTES), run.message_bytes);
        if earlier != now as usize && !run.kernels {
            let problem = format!("the baseline signed messages of {earlier} bytes, but this run would sign {now}");
            return Err(Failure::malformed(problem).with_hint(format_args!("use --message-bytes {earlier}")));
        }
        Ok(())
    }

    /// Gives each result its speedup.
    pub fn compare(&self, report: &mut Report) {
        report.baseline_cpu = (!self.processor.is_like(&report.processor)).then(|| self.processor.to_string());
        self.warn_of_differences(report);
        for result in &mut report.results {
            let earlier = self.results.iter().find(|row| row.is_earlier(result));
            result.speedup = Some(earlier.map_or(Speedup::default(), |row| row.speedup_of(result)));
        }
        if report.results.iter().all(|result| result.marked_speedup().is_none()) {
            print::warning("no result in the baseline matches this run");
            print::hint("use the same -a, --backend and --kernels for both runs");
        }
    }

    fn warn_of_differences(&self, report: &Report) {
        if let Some(processor) = &report.baseline_cpu {
            print::warning(format_args!("the baseline is from another processor: {processor}"));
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
    fn is_earlier(&self, now: &Measurement) -> bool {
        // A row that names a crate ran that crate's fastest code.
        let is_same_crate = now.facts.provider == Some(&self.backend) && now.backend != Backend::Portable.name();
        self.algorithm == now.algorithm
            && self.operation == now.operation.name
            && (self.backend == now.backend || is_same_crate)
    }

    fn speedup_of(&self, now: &Measurement) -> Speedup {
        let earlier = now.operation.typical(self.median, self.average);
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
