//! Sharing the four-way permutation among independent sponges.
//!
//! A scheme describes its hashes as [`Job`]s. They may differ in rate and length: each lane takes
//! the next job when its own ends. Only lengths decide the schedule.

use super::{Strength, customized_state, suffix};
use crate::core::backend::{FourStates, Kernels, Rounds};
use crate::secret::wipe;

/// One SHAKE or cSHAKE computation, which can be paused between permutations.
pub(crate) struct Job<'a> {
    state: [[u64; 1]; 25],
    progress: Progress<'a>,
}

struct Progress<'a> {
    phase: Phase,
    rate: usize,
    suffix: u8,
    input: &'a [u8],
    output: &'a mut [u8],
}

#[derive(PartialEq)]
enum Phase {
    Customizing,
    Absorbing,
    Squeezing,
    Done,
}

impl<'a> Job<'a> {
    pub(crate) fn shake(strength: Strength, input: &'a [u8], output: &'a mut [u8]) -> Self {
        let progress =
            Progress { phase: Phase::Absorbing, rate: strength.rate(), suffix: suffix::SHAKE, input, output };
        Self { state: [[0]; 25], progress }
    }

    pub(crate) fn cshake(strength: Strength, domain: u16, input: &'a [u8], output: &'a mut [u8]) -> Self {
        let progress =
            Progress { phase: Phase::Customizing, rate: strength.rate(), suffix: suffix::CSHAKE, input, output };
        Self { state: bytemuck::must_cast(customized_state(strength, domain)), progress }
    }

    pub(crate) fn is_done(&self) -> bool {
        self.progress.phase == Phase::Done
    }

    fn finish_alone(&mut self, kernels: Kernels) {
        while self.progress.advance(&mut self.state, 0) {
            kernels.permute(bytemuck::must_cast_mut(&mut self.state), Rounds::Full);
        }
    }
}

impl Drop for Job<'_> {
    fn drop(&mut self) {
        wipe(&mut self.state);
    }
}

impl Progress<'_> {
    /// Moves a block into or out of lane `lane` of `state`. Returns whether a permutation is due.
    #[inline]
    fn advance<const LANES: usize>(&mut self, state: &mut [[u64; LANES]; 25], lane: usize) -> bool {
        match self.phase {
            Phase::Customizing => self.phase = Phase::Absorbing,
            Phase::Absorbing => {
                let (block, rest) = self.input.split_at(self.rate.min(self.input.len()));
                let (words, tail) = block.as_chunks();
                for (state, bytes) in state.iter_mut().zip(words) {
                    state[lane] ^= u64::from_ne_bytes(*bytes);
                }
                if block.len() < self.rate {
                    let last = tail.iter().rfold(u64::from(self.suffix), |word, &byte| word << 8 | u64::from(byte));
                    state[words.len()][lane] ^= last.to_le();
                    state[self.rate / 8 - 1][lane] ^= (1u64 << 63).to_le();
                    self.phase = Phase::Squeezing;
                }
                self.input = rest;
            }
            Phase::Squeezing => {
                let output = std::mem::take(&mut self.output);
                let (block, rest) = output.split_at_mut(self.rate.min(output.len()));
                let (words, tail) = block.as_chunks_mut();
                for (bytes, state) in words.iter_mut().zip(&*state) {
                    *bytes = state[lane].to_ne_bytes();
                }
                for (byte, value) in tail.iter_mut().zip(state[words.len()][lane].to_ne_bytes()) {
                    *byte = value;
                }
                if rest.is_empty() {
                    self.phase = Phase::Done;
                }
                self.output = rest;
            }
            Phase::Done => {}
        }
        self.phase != Phase::Done
    }
}

/// Finishes all `jobs`. They start in the order given, so the longest should come first.
pub(crate) fn run(kernels: Kernels, jobs: &mut [Job]) {
    run_with_spare(kernels, jobs, &mut []);
}

/// Finishes the `urgent` jobs. Lanes that they leave idle advance the `spare` ones, which keep
/// their progress for a later call.
pub(crate) fn run_with_spare(kernels: Kernels, urgent: &mut [Job], spare: &mut [Job]) {
    if kernels.lanes() > 1 {
        share_lanes(kernels, urgent, spare);
    }
    urgent.iter_mut().for_each(|job| job.finish_alone(kernels));
}

/// Stops when no urgent job is left, or when the last job would be faster alone.
pub(super) fn share_lanes(kernels: Kernels, urgent: &mut [Job], spare: &mut [Job]) {
    let unfinished = |jobs: &[Job]| jobs.iter().filter(|job| !job.is_done()).count();
    let mut left = Left { urgent: unfinished(urgent), spare: unfinished(spare) };
    let mut lanes = Lanes { states: FourStates([[0; 4]; 25]), seats: [None; 4], next: 0 };

    while left.urgent > 0 && left.urgent + left.spare > 1 {
        for lane in 0..4 {
            loop {
                let seat = lanes.seats[lane].unwrap_or(lanes.next);
                let busy = match seat.checked_sub(urgent.len()) {
                    None => lanes.step(lane, &mut urgent[seat], &mut left.urgent),
                    Some(seat) => spare.get_mut(seat).is_none_or(|job| lanes.step(lane, job, &mut left.spare)),
                };
                if busy {
                    break;
                }
            }
        }
        if lanes.seats != [None; 4] {
            kernels.permute_four(&mut lanes.states);
        }
    }

    for (lane, seat) in lanes.seats.into_iter().enumerate() {
        let state = match seat {
            None => continue,
            Some(seat) if seat < urgent.len() => &mut urgent[seat].state,
            Some(seat) => &mut spare[seat - urgent.len()].state,
        };
        state.iter_mut().zip(&lanes.states.0).for_each(|([word], words)| *word = words[lane]);
    }
    wipe(&mut lanes.states.0);
}

/// The numbers of unfinished jobs.
struct Left {
    urgent: usize,
    spare: usize,
}

struct Lanes {
    states: FourStates,
    /// The job in each lane, counting the urgent ones and then the spare ones.
    seats: [Option<usize>; 4],
    /// The first job that has had no lane yet.
    next: usize,
}

impl Lanes {
    /// Advances `job`, seating it first if `lane` is free. Returns whether the lane is now busy.
    #[inline]
    fn step(&mut self, lane: usize, job: &mut Job, left: &mut usize) -> bool {
        if self.seats[lane].is_none() {
            self.next += 1;
            if job.is_done() {
                return false;
            }
            self.seats[lane] = Some(self.next - 1);
            self.states.0.iter_mut().zip(&job.state).for_each(|(words, [word])| words[lane] = *word);
        }
        let busy = job.progress.advance(&mut self.states.0, lane);
        if !busy {
            self.seats[lane] = None;
            *left -= 1;
        }
        busy
    }
}
