//! A signer's attempts. A thread makes them a round at a time, so that their hashes fill its lanes.
//!
//! Each thread takes the next round when it is free, and never waits for another. The first attempt
//! in order that passes wins, so the signature does not depend on the threads. Later ones are wasted.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::hashes::hash_input;
use super::mask::Mask;
use super::params::{HASH_BYTES, Params, SEED_BYTES};
use crate::core::backend::Kernels;
use crate::core::xof;
use crate::core::xof::lanes::{self, Job};
use crate::secret::Buffer;

/// A signature takes four to nine attempts on average. Longer rounds would waste more than they gain.
const ROUND: usize = 4;

/// The part of an attempt that comes before its challenge.
pub(super) struct Attempt<'a> {
    /// How many attempts come before it.
    pub(super) number: usize,
    pub(super) y: &'a mut [i32],
    pub(super) v: &'a mut [i32],
    pub(super) hash: &'a [u8; HASH_BYTES],
}

/// What all attempts at one signature share.
pub(super) struct Signing<'a> {
    params: &'static Params,
    kernels: Kernels,
    rand: Buffer<u8>,
    digest: &'a [u8],
    g: &'a [u8],
    /// The number of attempts that threads have taken.
    taken: AtomicUsize,
    /// The lowest number of an attempt that has passed so far.
    first_passed: AtomicUsize,
}

impl<'a> Signing<'a> {
    /// Lines 1 to 3 of the paper's Algorithm 4.
    pub(super) fn new(
        params: &'static Params,
        kernels: Kernels,
        [seed_y, r, digest]: [&'a [u8]; 3],
        g: &'a [u8],
    ) -> Self {
        let mut rand = Buffer::new(SEED_BYTES);
        xof::shake(kernels, params.xof, &[seed_y, r, digest, params.mask_label], &mut rand);
        Self { params, kernels, rand, digest, g, taken: 0.into(), first_passed: usize::MAX.into() }
    }

    /// One thread's share of the attempts.
    pub(super) fn attempts(&self) -> Attempts<'_> {
        let (p, rand) = (self.params, self.rand.first_chunk().expect("it has that length"));
        let round = ROUND.min(self.kernels.lanes().cheap);
        let first = self.taken.fetch_add(round, Relaxed);
        let slot = |earlier| Slot {
            mask: Mask::new(p, self.kernels, rand, earlier),
            y: Buffer::new(p.n()),
            v: Buffer::new(p.k * p.n()),
            hash_input: hash_input(p, self.digest, self.g),
            hash: [0; HASH_BYTES],
        };
        let slots = (first..first + round).map(slot).collect();
        Attempts { signing: self, slots, next_slot: round, this_round: first, next_round: first }
    }

    pub(super) fn record_pass(&self, number: usize) {
        self.first_passed.fetch_min(number, Relaxed);
    }

    fn can_still_win(&self, number: usize) -> bool {
        number < self.first_passed.load(Relaxed)
    }
}

pub(super) struct Attempts<'a> {
    signing: &'a Signing<'a>,
    /// A place for each attempt of a round.
    slots: Vec<Slot>,
    next_slot: usize,
    /// The numbers at which the round in the slots starts, and the one that their masks are for.
    this_round: usize,
    next_round: usize,
}

struct Slot {
    mask: Mask,
    y: Buffer<i32>,
    v: Buffer<i32>,
    hash_input: Buffer<u8>,
    hash: [u8; HASH_BYTES],
}

impl Attempts<'_> {
    /// Hashes that the first round needs. A caller with idle lanes may finish them beforehand.
    pub(super) fn early_jobs(&mut self) -> impl Iterator<Item = Job<'_>> {
        let kernels = self.signing.kernels;
        self.slots.iter_mut().filter_map(move |slot| slot.mask.stream_job(kernels))
    }

    /// This thread's next attempt, unless an earlier one has passed. `commit` computes v and its high bits from y.
    pub(super) fn next(&mut self, commit: impl Fn(&[i32], &mut [i32], &mut [u8])) -> Option<Attempt<'_>> {
        if self.next_slot == self.slots.len() {
            self.make_round(commit)?;
        }
        let (number, slot) = (self.this_round + self.next_slot, &mut self.slots[self.next_slot]);
        self.next_slot += 1;
        self.signing.can_still_win(number).then_some(Attempt {
            number,
            y: &mut slot.y,
            v: &mut slot.v,
            hash: &slot.hash,
        })
    }

    /// Makes an attempt in each slot. It gives up as soon as none of them can win.
    fn make_round(&mut self, commit: impl Fn(&[i32], &mut [i32], &mut [u8])) -> Option<()> {
        let Signing { params: p, kernels, .. } = *self.signing;
        let (signing, first, round) = (self.signing, self.next_round, self.slots.len());
        let go_on = || signing.can_still_win(first).then_some(());

        go_on()?;
        lanes::run(kernels, &mut Vec::from_iter(self.early_jobs()));
        for slot in &mut self.slots {
            go_on()?;
            slot.mask.sample(kernels, &mut slot.y);
            commit(&slot.y, &mut slot.v, &mut slot.hash_input[..p.k * p.n()]);
        }
        go_on()?;
        (self.this_round, self.next_round, self.next_slot) = (first, signing.taken.fetch_add(round, Relaxed), 0);

        // If the hashes leave half of the lanes idle, those draw the next round's masks.
        let draws_ahead = 2 * round <= kernels.lanes().cheap;
        let mut jobs = Vec::with_capacity(2 * round);
        for slot in &mut self.slots {
            slot.mask.skip(kernels, self.next_round - first);
            jobs.push(Job::shake(p.xof, &slot.hash_input, &mut slot.hash));
            if draws_ahead {
                jobs.extend(slot.mask.stream_job(kernels));
            }
        }
        lanes::run(kernels, &mut jobs);
        Some(())
    }
}
