//! Timing candidates in turns, so that a slow spell of the machine meets them all.

use std::time::{Duration, Instant};

use super::clock::Clock;
use super::operations::{Iteration, Operation};

pub const ROUNDS: u32 = 25;
/// Unless its iterations are fixed, a candidate runs this long in all, but at least three times.
const BUDGET: Duration = Duration::from_millis(200);
const FEWEST: u32 = 3;
/// One that retries goes on until its standard error is this share of its average, or until the time limit.
pub const WANTED_ERROR: f64 = 0.01;
pub const TIME_LIMIT: Duration = Duration::from_millis(700);
/// Other candidates have had the caches and the branch predictor, so each turn starts with untimed iterations.
const WARM_UP: Duration = Duration::from_millis(1);
/// A cold start is lost in an iteration that takes this long.
const NEEDS_NO_WARM_UP: Duration = Duration::from_millis(10);

#[derive(Clone, Copy)]
pub struct Sample {
    pub round: u32,
    pub ticks: u64,
    /// The core's speed right after this sample's turn.
    pub cycles_per_tick: Option<f64>,
}

impl Sample {
    pub fn time(&self, clock: Clock) -> u64 {
        match (clock, self.cycles_per_tick) {
            (Clock::Core, Some(cycles_per_tick)) => (self.ticks as f64 * cycles_per_tick).round() as u64,
            _ => self.ticks,
        }
    }
}

/// Each candidate's iterations, in their order. `after_turn` reads the core's speed.
pub fn measure(
    candidates: &[(Operation, &Iteration)],
    iterations: Option<u32>,
    after_turn: impl Fn() -> Option<f64>,
    after_round: impl Fn(),
) -> Vec<Vec<Sample>> {
    let mut records = vec![Record::default(); candidates.len()];
    for round in 1..=ROUNDS {
        for (&(operation, iteration), record) in candidates.iter().zip(&mut records) {
            let quota = Quota::of(round, iterations, operation, &record.samples);
            if quota.is_met(record.samples.len(), record.spent) {
                continue;
            }
            record.warm_up(iteration);
            let (start, earlier) = (Instant::now(), record.samples.len());
            while !quota.is_met(record.samples.len(), record.spent + start.elapsed()) {
                let ticks = iteration(record.samples.len() as u32);
                record.samples.push(Sample { round, ticks, cycles_per_tick: None });
            }
            record.spent += start.elapsed();
            // Wide vector instructions slow some cores for a while, so each candidate gets its own reading.
            let reading = after_turn();
            record.samples[earlier..].iter_mut().for_each(|sample| sample.cycles_per_tick = reading);
        }
        after_round();
    }
    records.into_iter().map(|record| record.samples).collect()
}

#[derive(Clone, Default)]
struct Record {
    samples: Vec<Sample>,
    spent: Duration,
    warm_ups: u32,
}

impl Record {
    fn warm_up(&mut self, iteration: &Iteration) {
        if self.spent > NEEDS_NO_WARM_UP * self.samples.len() as u32 {
            return;
        }
        let start = Instant::now();
        loop {
            // These inputs count down, so that the processor cannot learn the branches of one that is timed.
            iteration(u32::MAX - self.warm_ups);
            self.warm_ups += 1;
            if start.elapsed() >= WARM_UP {
                return;
            }
        }
    }
}

/// How far a candidate should be when a round ends.
struct Quota {
    fewest: usize,
    budget: Duration,
    /// It goes on past its budget for this many, until the limit.
    wanted: usize,
    limit: Duration,
}

impl Quota {
    fn of(round: u32, iterations: Option<u32>, operation: Operation, so_far: &[Sample]) -> Self {
        let due = |total: usize| total.saturating_mul(round as usize).div_ceil(ROUNDS as usize);
        let is_timed = iterations.is_none();
        Self {
            fewest: due(iterations.unwrap_or(FEWEST) as usize),
            budget: if is_timed { BUDGET * round / ROUNDS } else { Duration::ZERO },
            wanted: if is_timed && operation.retries { due(count_for_wanted_error(so_far)) } else { 0 },
            limit: TIME_LIMIT * round / ROUNDS,
        }
    }

    fn is_met(&self, count: usize, spent: Duration) -> bool {
        count >= self.fewest && spent >= self.budget && (count >= self.wanted || spent >= self.limit)
    }
}

/// The standard error falls with the square root of the count.
fn count_for_wanted_error(samples: &[Sample]) -> usize {
    let ticks: Vec<_> = samples.iter().map(|sample| sample.ticks).collect();
    let Some(error) = standard_error(&ticks) else { return 0 };
    (ticks.len() as f64 * (error / average(&ticks).max(1) as f64 / WANTED_ERROR).powi(2)) as usize
}

pub fn ascending(samples: &[Sample], clock: Clock) -> Vec<u64> {
    let mut times: Vec<_> = samples.iter().map(|sample| sample.time(clock)).collect();
    times.sort_unstable();
    times
}

/// Of times in ascending order: 0 is the minimum, 2 the median and 4 the maximum.
pub fn quartile(times: &[u64], quarters: usize) -> u64 {
    let place = (times.len() - 1) * quarters;
    times[place / 4].midpoint(times[place.div_ceil(4)])
}

pub fn average(times: &[u64]) -> u64 {
    times.iter().sum::<u64>() / times.len() as u64
}

/// Of the average. One time alone has none.
pub fn standard_error(times: &[u64]) -> Option<f64> {
    let count = times.len() as f64;
    let mean = times.iter().sum::<u64>() as f64 / count;
    let squares: f64 = times.iter().map(|&time| (time as f64 - mean).powi(2)).sum();
    (times.len() > 1).then(|| (squares / (count - 1.0) / count).sqrt())
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::super::operations::{SIGN, VERIFY};
    use super::*;

    #[test]
    fn candidates_take_turns_over_the_same_inputs_and_warm_up_on_others() {
        let calls = Rc::new(RefCell::new(Vec::new()));
        let candidate = |name: char| -> Iteration {
            let calls = Rc::clone(&calls);
            Box::new(move |i| {
                calls.borrow_mut().push(if i < 5 { format!("{name}{i}") } else { name.to_uppercase().to_string() });
                [40, 10, 1000, 30, 20].get(i as usize).copied().unwrap_or(0)
            })
        };
        let samples = measure(&[(VERIFY, &candidate('a')), (SIGN, &candidate('b'))], Some(5), || None, || ());
        assert!(samples[1].iter().map(|sample| sample.round).eq([1, 6, 11, 16, 21]));
        let times: Vec<_> = samples.iter().map(|samples| ascending(samples, Clock::Counter)).collect();
        calls.borrow_mut().dedup();
        let calls = calls.borrow().concat();
        assert!(calls.starts_with("Aa0Bb0"), "{calls}");
        assert_eq!(calls.replace(['A', 'B'], ""), "a0b0a1b1a2b2a3b3a4b4");
        assert_eq!([0, 1, 2, 3, 4].map(|quarters| quartile(&times[1], quarters)), [10, 20, 30, 40, 1000]);
        assert_eq!((average(&times[0]), quartile(&times[0][..4], 2)), (220, 25));
    }

    #[test]
    fn signing_goes_on_until_its_average_is_precise_or_its_time_is_up() {
        // The deviation is half the average, so 2,500 give a standard error of 1%.
        let sample = |i: u64| Sample { round: 1, ticks: 50 + i % 2 * 100, cycles_per_tick: None };
        let so_far: Vec<_> = (0..1000).map(sample).collect();
        let quota = |iterations, operation| Quota::of(ROUNDS, iterations, operation, &so_far);
        let signing = quota(None, SIGN);
        assert!(!signing.is_met(2490, BUDGET) && signing.is_met(2510, BUDGET) && signing.is_met(1000, TIME_LIMIT));
        assert!(quota(None, VERIFY).is_met(1000, BUDGET) && !quota(None, VERIFY).is_met(1000, BUDGET / 2));
        assert!(quota(Some(1000), SIGN).is_met(1000, Duration::ZERO));
    }

    #[test]
    fn each_turn_is_converted_to_core_cycles_at_its_own_reading() {
        let readings = RefCell::new([1.5, 0.5, 1.25, 2.0].into_iter());
        let iteration: Iteration = Box::new(|_| 1000);
        let samples = measure(&[(VERIFY, &iteration); 2], Some(2), || readings.borrow_mut().next(), || ());
        assert_eq!(ascending(&samples[0], Clock::Core), [1250, 1500]);
        assert_eq!(ascending(&samples[1], Clock::Core), [500, 2000]);
        assert_eq!(ascending(&samples[1], Clock::Counter), [1000, 1000]);
    }
}
