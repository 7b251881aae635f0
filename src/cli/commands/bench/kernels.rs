//! The candidates of `--kernels`: the steps of a set's operations.

use std::cell::RefCell;

use super::candidates::{Candidate, Kernel};
use super::counter::time;
use super::inputs::Inputs;
use super::operations::{Iteration, Operation};
use super::sets::Set;
use crate::Engine;

/// Reading the counter takes up to 50 ns, which is then half a percent of a timing.
const SHORTEST_TIMING_SECONDS: f64 = 10e-6;
const LARGEST_BATCH: u32 = 1 << 12;

/// A set that another crate computes has none.
pub fn candidates(set: Set, inputs: Inputs, engines: &[Engine], counter_hz: u64) -> Vec<Candidate> {
    let Set::Listed(parameters) = set else { return Vec::new() };
    let shortest_ticks = (SHORTEST_TIMING_SECONDS * counter_hz as f64) as u64;
    let mut candidates = Vec::new();
    for engine in engines {
        for step in parameters.steps(engine) {
            let run = RefCell::new(step.run);
            let time_batch = move |first: u32, batch: u32| {
                let run = &mut *run.borrow_mut();
                time(|| (0..batch).for_each(|call| run(first.wrapping_add(call)))).0
            };
            let batch = smallest_batch(shortest_ticks, |batch| time_batch(0, batch));
            let operation = Operation { is_steady: step.is_steady, ..Operation::steady(step.name) };
            let iteration: Iteration =
                Box::new(move |i| mean(time_batch(inputs.word(i.wrapping_mul(batch)), batch), batch));
            let candidate = Candidate::new(set, engine.backend().name(), (operation, iteration));
            candidates.push(Candidate { kernel: Some(Kernel { batch, covers: step.covers }), ..candidate });
        }
    }
    candidates
}

/// The smallest power of two for which that many calls take `shortest_ticks`.
fn smallest_batch(shortest_ticks: u64, time_batch: impl Fn(u32) -> u64) -> u32 {
    let mut batch = 1;
    // A first call is slow, and any may be interrupted, so one short timing of three is enough.
    while batch < LARGEST_BATCH && (0..3).any(|_| time_batch(batch) < shortest_ticks) {
        batch *= 2;
    }
    batch
}

fn mean(ticks: u64, calls: u32) -> u64 {
    (ticks as f64 / f64::from(calls)).round() as u64
}

#[test]
fn only_short_steps_are_batched() {
    let batch_for = |ticks_per_call: u64| smallest_batch(10_000, |batch| ticks_per_call * u64::from(batch));
    assert_eq!([50_000, 10_000, 9_999, 300, 0].map(batch_for), [1, 1, 2, 64, LARGEST_BATCH]);
}
