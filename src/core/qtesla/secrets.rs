//! Drawing e_1, …, e_k and s from the Gaussian, each until it passes its check, as in the paper's
//! Algorithm 3.
//!
//! One counter runs through all draws, so each depends on how those before it fared. To fill lanes
//! and threads, a round makes the draws that are likeliest to be needed next. Only those that really
//! are needed count, so the result is that of drawing one at a time.

use super::params::{Params, SEED_BYTES};
use crate::core::backend::Kernels;
use crate::core::engine::Engine;
use crate::core::xof::lanes::{self, Job};
use crate::secret::{Buffer, Flaws};

/// Each run of this many coefficients has its own stream.
const CHUNK: usize = 512;

type Seeds = [[u8; SEED_BYTES]];

/// Algorithms 1 and 2: flawed if the h largest coefficients sum to more than `bound`.
pub(crate) fn check(p: &Params, kernels: Kernels, f: &[i16], bound: u32) -> Flaws {
    kernels.largest_exceed(f, p.h, bound)
}

/// Returns s, e_1, …, e_k, from seeds in the order e_1, …, e_k, s. The `spare` jobs use idle
/// lanes or threads, and are finished too.
pub(crate) fn draw(p: &'static Params, engine: &Engine, seeds: &Seeds, spare: &mut [Job]) -> Buffer<i16> {
    let mut search = Search::new(p, seeds);
    if engine.threads() > 1 {
        // The spare jobs take about as long as two rounds.
        let alone = Engine::on(engine.kernels);
        let two_rounds = || {
            search.run(&alone, 2, &mut []);
            search.draws.clear();
        };
        engine.join(|| lanes::run(engine.kernels, spare), two_rounds);
    }
    search.run(engine, usize::MAX, spare);
    lanes::run(engine.kernels, spare);
    search.s_and_e
}

/// Which polynomial is drawn (k stands for s), and with which counter.
#[derive(Clone, Copy, Default, PartialEq)]
struct Turn {
    index: usize,
    counter: usize,
}

impl Turn {
    fn next(self, passed: bool) -> Self {
        Self { index: self.index + usize::from(passed), counter: self.counter + 1 }
    }
}

struct Search<'a> {
    params: &'static Params,
    seeds: &'a Seeds,
    /// The first turn whose outcome is not known.
    turn: Turn,
    /// Those of the current round.
    draws: Vec<Draw>,
    s_and_e: Buffer<i16>,
}

impl<'a> Search<'a> {
    fn new(params: &'static Params, seeds: &'a Seeds) -> Self {
        let s_and_e = Buffer::new(seeds.len() * params.n());
        Self { params, seeds, turn: Turn { index: 0, counter: 1 }, draws: Vec::new(), s_and_e }
    }

    /// Stops when every polynomial is drawn, or after `most_rounds`.
    fn run(&mut self, engine: &Engine, most_rounds: usize, spare: &mut [Job]) {
        let (p, kernels, seeds) = (self.params, engine.kernels, self.seeds);
        for _ in 0..most_rounds {
            if self.turn.index > p.k {
                return;
            }
            let per_thread = draws_per_thread(p, kernels, spare);
            self.guess_turns(per_thread * engine.threads());
            if engine.threads() == 1 {
                hash_streams(p, kernels, seeds, &mut self.draws, spare);
            } else {
                engine.for_each(self.draws.chunks_mut(per_thread), |draws| {
                    hash_streams(p, kernels, seeds, draws, &mut []);
                    for draw in draws {
                        draw.passes(p, kernels);
                        // Each thread keeps its own streams, since moving one between cores is slow.
                        draw.stream = None;
                    }
                });
            }
            self.keep_right_guesses(kernels);
        }
    }

    /// Gives the first draw the real next turn, and the others the likeliest ones after it.
    fn guess_turns(&mut self, count: usize) {
        let p = self.params;
        self.draws.resize_with(count, || Draw::new(p));
        // The turns that can follow those guessed so far, and the chance that each is reached.
        let mut candidates = vec![(self.turn, 1.0_f32)];
        // A draw of s can end the search, so it is worth more than its chance alone.
        let worth = |&(turn, chance): &(Turn, f32)| if turn.index == p.k { 1.6 * chance } else { chance };
        for position in 0..count {
            candidates.sort_by(|a, b| worth(a).total_cmp(&worth(b)));
            let (turn, chance) = candidates.pop().expect("the guess with the highest counter can still fail");
            (self.draws[position].turn, self.draws[position].passed) = (turn, None);

            for (next, rate) in [(turn.next(true), p.draw_pass_rate), (turn.next(false), 1.0 - p.draw_pass_rate)] {
                let is_guessed = self.draws[..position].iter().any(|draw| draw.turn == next);
                match candidates.iter_mut().find(|(other, _)| *other == next) {
                    Some((_, earlier_chance)) => *earlier_chance += chance * rate,
                    None if next.index <= p.k && !is_guessed => candidates.push((next, chance * rate)),
                    None => {}
                }
            }
        }
    }

    fn keep_right_guesses(&mut self, kernels: Kernels) {
        let (p, n) = (self.params, self.params.n());
        while let Some(draw) = self.draws.iter_mut().find(|draw| draw.turn == self.turn) {
            let passed = draw.passes(p, kernels);
            if passed {
                let place = if draw.turn.index == p.k { 0 } else { draw.turn.index + 1 };
                self.s_and_e[place * n..][..n].copy_from_slice(&draw.values);
            }
            self.turn = self.turn.next(passed);
        }
    }
}

/// As many as fill the lanes. Spare jobs are certain to be needed, so they get one before any guess does.
fn draws_per_thread(p: &Params, kernels: Kernels, spare: &[Job]) -> usize {
    let lanes_for_spare = usize::from(!spare.iter().all(Job::is_done));
    let lanes_per_draw = p.n() / CHUNK;
    ((kernels.lanes().cheap - lanes_for_spare) >> lanes_per_draw.ilog2()).max(1)
}

struct Draw {
    turn: Turn,
    stream: Option<Buffer<u8>>,
    values: Buffer<i16>,
    /// `None` until it is checked.
    passed: Option<bool>,
}

impl Draw {
    fn new(p: &Params) -> Self {
        Self { turn: Turn::default(), stream: None, values: Buffer::new(p.n()), passed: None }
    }

    /// Samples its stream and checks the values, the first time that it is asked.
    fn passes(&mut self, p: &Params, kernels: Kernels) -> bool {
        *self.passed.get_or_insert_with(|| {
            kernels.gaussian(self.stream.as_ref().expect("it was hashed"), p.gaussian, &mut self.values);
            let bound = if self.turn.index == p.k { p.l_s } else { p.l_e };
            // A draw that fails is thrown away, and every key's polynomials pass.
            check(p, kernels, &self.values, bound).declassify_none()
        })
    }
}

fn hash_streams(p: &Params, kernels: Kernels, seeds: &Seeds, draws: &mut [Draw], spare: &mut [Job]) {
    let mut jobs = Vec::with_capacity(draws.len() * p.n() / CHUNK);
    for Draw { turn, stream, .. } in draws {
        let stream = stream.get_or_insert_with(|| Buffer::new(p.n() * p.gaussian.sample_bytes()));
        for (chunk, stream) in stream.chunks_mut(CHUNK * p.gaussian.sample_bytes()).enumerate() {
            jobs.push(Job::cshake(kernels, p.xof, (256 * turn.counter + chunk) as u16, &seeds[turn.index], stream));
        }
    }
    lanes::run_with_spare(kernels, &mut jobs, spare);
}
