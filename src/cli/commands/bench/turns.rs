//! Timing candidates in turns, so that a slow spell of the machine meets them all.

use std::time::{Duration, Instant};

use super::clock::Clock;

pub const ROUNDS: u32 = 25;
/// Unless its iterations are fixed, a candidate runs this long in all, but at least three times.
const BUDGET: Duration = Duration::from_millis(250);
const FEWEST: u32 = 3;

/// Times iteration number `i`, which has the same input in every run.
pub type Iteration = Box<dyn Fn(u32) -> u64>;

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

/// Each candidate's iterations, in their order.
pub fn measure(
    candidates: &[&Iteration],
    iterations: Option<u32>,
    cycles_per_tick: impl Fn() -> Option<f64>,
    after_round: impl Fn(),
) -> Vec<Vec<Sample>> {
    let mut all = vec![(Vec::new(), Duration::ZERO); candidates.len()];
    for round in 1..=ROUNDS {
        let due = |total: u32| (total * round).div_ceil(ROUNDS) as usize;
        for (iteration, (times, spent)) in candidates.iter().zip(&mut all) {
            let (start, earlier) = (Instant::now(), times.len());
            let has_time = || iterations.is_none() && *spent + start.elapsed() < BUDGET * round / ROUNDS;
            while times.len() < due(iterations.unwrap_or(FEWEST)) || has_time() {
                times.push(Sample { round, ticks: iteration(times.len() as u32), cycles_per_tick: None });
            }
            *spent += start.elapsed();
            // Wide vector instructions slow some cores for a while, so each candidate gets its own reading.
            if times.len() > earlier {
                let reading = cycles_per_tick();
                for sample in &mut times[earlier..] {
                    sample.cycles_per_tick = reading;
                }
            }
        }
        after_round();
    }
    all.into_iter().map(|(times, _)| times).collect()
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

/// The median of signing would hide its retries.
pub fn is_averaged(operation: &str) -> bool {
    operation.starts_with("sign")
}

/// The figure to compare.
pub fn typical(operation: &str, median: u64, average: u64) -> u64 {
    if is_averaged(operation) { average } else { median }
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::rc::Rc;

    use super::*;

    #[test]
    fn candidates_take_turns_over_the_same_inputs() {
        let calls = Rc::new(RefCell::new(Vec::new()));
        let candidate = |name: char| -> Iteration {
            let calls = Rc::clone(&calls);
            Box::new(move |i| {
                calls.borrow_mut().push(format!("{name}{i}"));
                [40, 10, 1000, 30, 20][i as usize]
            })
        };
        let samples = measure(&[&candidate('a'), &candidate('b')], Some(5), || None, || ());
        assert!(samples[1].iter().map(|sample| sample.round).eq([1, 6, 11, 16, 21]));
        let times: Vec<_> = samples.iter().map(|samples| ascending(samples, Clock::Counter)).collect();
        assert_eq!(calls.borrow().concat(), "a0b0a1b1a2b2a3b3a4b4");
        assert_eq!([0, 1, 2, 3, 4].map(|quarters| quartile(&times[1], quarters)), [10, 20, 30, 40, 1000]);
        assert_eq!((average(&times[0]), quartile(&times[0][..4], 2)), (220, 25));
    }

    #[test]
    fn each_turn_is_converted_to_core_cycles_at_its_own_reading() {
        let readings = RefCell::new([1.5, 0.5, 1.25, 2.0].into_iter());
        let candidate: Iteration = Box::new(|_| 1000);
        let samples = measure(&[&candidate, &candidate], Some(2), || readings.borrow_mut().next(), || ());
        assert_eq!(ascending(&samples[0], Clock::Core), [1250, 1500]);
        assert_eq!(ascending(&samples[1], Clock::Core), [500, 2000]);
        assert_eq!(ascending(&samples[1], Clock::Counter), [1000, 1000]);
    }
}
