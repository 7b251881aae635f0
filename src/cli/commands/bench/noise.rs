//! Telling whether other work disturbed a run.

use std::time::{Duration, Instant};

use super::machine::processor_time;
use super::results::Measurement;

/// A shorter run can lose this much to a single interruption.
const SHORTEST_RUN: Duration = Duration::from_millis(100);
const MOST_LOST: f64 = 0.1;

pub struct Watch {
    start: Instant,
    processor_time: Option<Duration>,
}

impl Watch {
    pub fn start() -> Self {
        Self { start: Instant::now(), processor_time: processor_time() }
    }

    /// The sign, if the run has had to wait for a processor.
    pub fn stop(self) -> Option<String> {
        let (elapsed, worked) = (self.start.elapsed(), processor_time()? - self.processor_time?);
        let lost = 1.0 - worked.as_secs_f64() / elapsed.as_secs_f64();
        (elapsed > SHORTEST_RUN && lost > MOST_LOST)
            .then(|| format!("it waited for a processor {:.0}% of the time", 100.0 * lost))
    }
}

/// The sign, if operations that always do the same work took much longer on average than usually.
/// That also shows a virtual machine's neighbours.
pub fn in_results(results: &[Measurement]) -> Option<String> {
    let is_steady = |result: &&Measurement| {
        !result.operation.starts_with("sign") && !matches!(result.operation, "keygen" | "sample-gaussian")
    };
    let calls = |result: &Measurement| result.iterations as f64 * result.kernel.map_or(1.0, |it| it.batch.into());
    let steady = || results.iter().filter(is_steady).map(|result| (calls(result), result));
    let total: f64 = steady().map(|(count, result)| count * result.average as f64).sum();
    let usual: f64 = steady().map(|(count, result)| count * result.median as f64).sum();
    let timed_seconds: f64 = steady().map(|(count, result)| count * result.microseconds / 1e6).sum();
    (timed_seconds > 0.02 && total > 1.5 * usual)
        .then(|| format!("steady operations averaged {:.1} times their medians", total / usual))
}
