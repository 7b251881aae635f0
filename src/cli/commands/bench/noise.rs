//! Telling whether other work disturbed a run. Each check gives the sign that it saw, in words.

use std::cell::RefCell;
use std::hint::black_box;
use std::time::{Duration, Instant};

use sha3::{Digest, Sha3_256};

use super::counter::time;
use super::machine::Usage;
use super::results::Measurement;

/// A shorter run can lose much to a single interruption.
const SHORTEST_RUN: Duration = Duration::from_millis(100);
const MOST_WAITING: f64 = 0.05;
const MOST_SLOWDOWN: f64 = 0.04;
const FEWEST_PROBES: usize = 20;
/// With more of the other processors busy, one of them is likely to share this one's core.
const MOST_BUSY: f64 = 0.5;

pub struct Watch {
    start: Instant,
    usage: Usage,
    /// The core's cycles for the same work, after each turn.
    probes: RefCell<Vec<f64>>,
}

impl Watch {
    pub fn start() -> Self {
        Self { start: Instant::now(), usage: Usage::now(), probes: RefCell::default() }
    }

    /// Times a fixed piece of work that keeps the core's units busy. Unlike the chain that measures the clock,
    /// it slows down when another thread shares the core, even a thread of another virtual machine.
    pub fn probe(&self, cycles_per_tick: Option<f64>) {
        let work = || Sha3_256::digest(black_box([0; 4096]));
        // The first time, the code is not in the cache.
        let ticks = (0..3).map(|_| time(work).0).min().unwrap_or(0);
        self.probes.borrow_mut().push(ticks as f64 * cycles_per_tick.unwrap_or(1.0));
    }

    /// With more threads than processors, the run waits for its own threads, so waiting is no sign.
    pub fn stop(self, has_enough_processors: bool) -> Option<String> {
        let (elapsed, now) = (self.start.elapsed(), Usage::now());
        if elapsed < SHORTEST_RUN {
            return None;
        }
        let waiting = now.share_waiting_since(&self.usage, elapsed);
        if let Some(share) = waiting.filter(|&share| share > MOST_WAITING && has_enough_processors) {
            return Some(format!("it waited for a processor {:.0}% of the time", 100.0 * share));
        }
        if let Some(share) = slowdown(self.probes.into_inner()).filter(|&share| share > MOST_SLOWDOWN) {
            return Some(format!("fixed work averaged {:.0}% longer than at its best", 100.0 * share));
        }
        // A load that never pauses slows every probe alike.
        let share = now.share_of_others_busy_since(&self.usage, elapsed).filter(|&share| share > MOST_BUSY)?;
        Some(format!("the other processors were {:.0}% busy", 100.0 * share))
    }
}

/// By what share the average exceeds the best twentieth.
fn slowdown(mut probes: Vec<f64>) -> Option<f64> {
    if probes.len() < FEWEST_PROBES {
        return None;
    }
    probes.sort_by(f64::total_cmp);
    let average = probes.iter().sum::<f64>() / probes.len() as f64;
    Some(average / probes[probes.len() / 20] - 1.0)
}

/// Whether operations that always do the same work took much longer on average than usually. That shows
/// pauses that the system does not count, as in a virtual machine.
pub fn in_results(results: &[Measurement]) -> Option<String> {
    let calls = |result: &Measurement| result.iterations as f64 * result.kernel.map_or(1.0, |it| it.batch.into());
    let steady = || results.iter().filter(|result| result.operation.is_steady).map(|result| (calls(result), result));
    let total: f64 = steady().map(|(count, result)| count * result.average as f64).sum();
    let usual: f64 = steady().map(|(count, result)| count * result.median as f64).sum();
    let timed_seconds: f64 = steady().map(|(count, result)| count * result.microseconds / 1e6).sum();
    (timed_seconds > 0.02 && total > 1.5 * usual)
        .then(|| format!("steady operations averaged {:.1} times their medians", total / usual))
}

#[test]
fn load_that_comes_and_goes_shows_as_a_slowdown_but_one_lucky_probe_does_not() {
    let with = |others: &[f64]| slowdown([&[100.0; 30], others].concat()).unwrap();
    assert!((with(&[140.0; 10]) - 0.1).abs() < 1e-9);
    assert!(with(&[50.0]) < MOST_SLOWDOWN && with(&[101.0; 10]) < MOST_SLOWDOWN);
    assert_eq!(slowdown(vec![1.0, 9.0]), None);
}
