//! Drawing e_1, …, e_k and s from the Gaussian, each until it passes its check.
//!
//! One counter runs through all draws, so each depends on how those before it fared. To fill lanes
//! and threads we guess the outcomes, make several draws at once, and keep them up to the first
//! wrong guess. The result is that of drawing one at a time.

use super::params::{Params, SEED_BYTES};
use crate::core::backend::Kernels;
use crate::core::engine::Engine;
use crate::core::xof::lanes::{self, Job};
use crate::secret::{Buffer, Flaws};

/// Each run of this many coefficients has its own stream.
const CHUNK: usize = 512;

/// Flawed if the h largest coefficients sum to more than `bound`.
pub(crate) fn check(p: &Params, kernels: Kernels, f: &[i16], bound: u32) -> Flaws {
    Flaws::if_above(kernels.sum_of_largest(f, p.h), bound)
}

/// Returns s, e_1, …, e_k, from seeds in the order e_1, …, e_k, s. The `spare` jobs use idle
/// lanes or threads, and are finished too.
pub(crate) fn draw(p: &'static Params, engine: &Engine, seeds: &[[u8; SEED_BYTES]], spare: &mut [Job]) -> Buffer<i16> {
    let kernels = engine.kernels;
    let mut search = Search::new(p, seeds);
    let mut draws: Vec<Draw> = Vec::new();
    let mut round = |search: &mut Search, threads: usize, spare: &mut [Job]| {
        // Spare jobs are certain to be needed, so they get a lane before any guess does.
        let lanes = kernels.lanes() - usize::from(!spare.iter().all(Job::is_done));
        let per_thread = (lanes >> (p.n() / CHUNK).ilog2()).max(1);
        draws.resize_with(draws.len().max(threads * per_thread), || Draw::new(p));
        let draws = &mut draws[..threads * per_thread];
        search.guess(draws);
        match threads {
            1 => make_draws(p, kernels, seeds, draws, spare),
            _ => engine.for_each(draws.chunks_mut(per_thread), |some| make_draws(p, kernels, seeds, some, &mut [])),
        }
        search.keep(draws);
    };

    if engine.threads() > 1 {
        // The spare jobs take about as long as two draws.
        let two_rounds = || {
            (0..2).for_each(|_| {
                if !search.is_done() {
                    round(&mut search, 1, &mut [])
                }
            })
        };
        engine.join(two_rounds, || lanes::run(kernels, spare));
    }
    while !search.is_done() {
        round(&mut search, engine.threads(), spare);
    }
    lanes::run(kernels, spare);
    search.s_and_e
}

/// Which polynomial is drawn (k stands for s), and with which counter.
#[derive(Clone, Copy, PartialEq)]
struct Turn {
    index: usize,
    counter: usize,
}

impl Turn {
    fn next(self, passed: bool) -> Self {
        Self { index: self.index + usize::from(passed), counter: self.counter + 1 }
    }
}

struct Draw {
    turn: Turn,
    stream: Buffer<u8>,
    values: Buffer<i16>,
    /// `None` if the draw was abandoned.
    passed: Option<bool>,
}

impl Draw {
    fn new(p: &Params) -> Self {
        let stream = Buffer::new(p.n() * p.gaussian.sample_bytes());
        Self { turn: Turn { index: 0, counter: 0 }, stream, values: Buffer::new(p.n()), passed: None }
    }
}

/// Gauss and check for `draws`, until one shows that the guess after it was wrong.
fn make_draws(p: &Params, kernels: Kernels, seeds: &[[u8; SEED_BYTES]], draws: &mut [Draw], spare: &mut [Job]) {
    let mut jobs = Vec::with_capacity(draws.len() * p.n() / CHUNK);
    for Draw { turn, stream, .. } in draws.iter_mut() {
        for (chunk, stream) in stream.chunks_mut(CHUNK * p.gaussian.sample_bytes()).enumerate() {
            jobs.push(Job::cshake(p.xof, (256 * turn.counter + chunk) as u16, &seeds[turn.index], stream));
        }
    }
    lanes::run_with_spare(kernels, &mut jobs, spare);
    drop(jobs);

    let mut turn = draws[0].turn;
    for draw in draws {
        if draw.turn != turn {
            break;
        }
        kernels.gaussian(&draw.stream, p.gaussian, &mut draw.values);
        let bound = if turn.index == p.k { p.l_s } else { p.l_e };
        // A draw that fails is thrown away, and every key's polynomials pass.
        let passed = check(p, kernels, &draw.values, bound).declassify_none();
        (draw.passed, turn) = (Some(passed), turn.next(passed));
    }
}

struct Search {
    params: &'static Params,
    turn: Turn,
    s_and_e: Buffer<i16>,
}

impl Search {
    fn new(params: &'static Params, seeds: &[[u8; SEED_BYTES]]) -> Self {
        Self { params, turn: Turn { index: 0, counter: 1 }, s_and_e: Buffer::new(seeds.len() * params.n()) }
    }

    fn is_done(&self) -> bool {
        self.turn.index > self.params.k
    }

    /// Gives the first draw the real next turn, and the others the likeliest ones after it.
    fn guess(&self, draws: &mut [Draw]) {
        let mut turn = self.turn;
        for draw in draws {
            (draw.turn, draw.passed) = (turn, None);
            turn = turn.next(self.params.draws_usually_pass && turn.index < self.params.k);
        }
    }

    fn keep(&mut self, draws: &[Draw]) {
        let Params { k, ring, .. } = *self.params;
        for draw in draws {
            let Some(passed) = draw.passed.filter(|_| draw.turn == self.turn) else { break };
            if passed {
                let place = if draw.turn.index == k { 0 } else { draw.turn.index + 1 };
                self.s_and_e[place * ring.n..][..ring.n].copy_from_slice(&draw.values);
            }
            self.turn = self.turn.next(passed);
        }
    }
}
