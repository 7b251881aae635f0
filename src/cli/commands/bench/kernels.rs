//! The candidates of `--kernels`: the steps of a set's operations.

use std::cell::RefCell;

use crate::Engine;
use crate::core::steps::Step;
use crate::sets::ParameterSet;

use super::candidates::{Candidate, Kernel, Set};
use super::counter::time;

/// Reading the counter takes up to 50 ns, which is then half a percent of a timing.
const SHORTEST_TIMING_SECONDS: f64 = 10e-6;
const LARGEST_BATCH: u32 = 1 << 12;

/// A set that another crate computes has none.
pub fn candidates(set: Set, engines: &[Engine], counter_hz: u64) -> Vec<Candidate> {
    let parameters = match set {
        Set::Signature(algorithm) => ParameterSet::Signature(algorithm),
        Set::Exchange(algorithm) => ParameterSet::Exchange(algorithm),
        Set::Ed25519 => return Vec::new(),
    };
    let shortest_ticks = (SHORTEST_TIMING_SECONDS * counter_hz as f64) as u64;
    let mut candidates = Vec::new();
    for engine in engines {
        for Step { name, covers, run, .. } in parameters.steps(engine) {
            let run = RefCell::new(run);
            let time_batch = move |first: u32, batch: u32| {
                let run = &mut *run.borrow_mut();
                time(|| (0..batch).for_each(|call| run(first.wrapping_add(call)))).0
            };
            let batch = smallest_batch(shortest_ticks, |batch| time_batch(0, batch));
            candidates.push(Candidate {
                algorithm: set.name(),
                backend: engine.backend().name(),
                threads: 1,
                operation: name,
                iteration: Box::new(move |i| mean(time_batch(i.wrapping_mul(batch), batch), batch)),
                signer: None,
                kernel: Some(Kernel { batch, covers }),
            });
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
