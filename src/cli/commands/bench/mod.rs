mod baseline;
mod candidates;
mod clock;
mod compact;
mod counter;
mod csv;
mod grid;
mod inputs;
mod kernels;
mod machine;
mod method;
mod noise;
mod operations;
mod options;
mod plot;
mod results;
mod rounds;
mod scale;
mod sets;
mod side_file;
mod table;
mod turns;

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::cli::context::Context;
use crate::cli::failure::Outcome;
use crate::cli::terminal::{print, progress, text};
use crate::{Backend, Engine};
use baseline::Baseline;
use candidates::Candidate;
use inputs::Inputs;
pub use options::Bench;
use results::Report;
use side_file::{PLOT, SAMPLES};
use turns::Sample;

impl Bench {
    pub fn run(self, context: &Context) -> Outcome {
        self.check()?;
        let baseline = self.baseline.as_deref().map(|path| Baseline::read(path, &self)).transpose()?;
        let seed = match self.seed.or(baseline.as_ref().map(|baseline| baseline.seed)) {
            Some(seed) => seed,
            None => getrandom::u32().map_err(io::Error::from)?,
        };
        let inputs = Inputs { seed, message_bytes: self.message_bytes as usize };
        let engines = match context.wants_every_backend {
            true => Backend::all().filter_map(Engine::new).collect(),
            false => vec![context.engine.clone()],
        };
        let threads = context.threads.unwrap_or(NonZeroUsize::MIN);
        if self.kernels && threads.get() > 1 {
            print::warning("--threads has no effect with --kernels, because each step runs on one thread");
        }
        let engines: Vec<_> = engines.into_iter().map(|engine| engine.with_threads(threads)).collect();

        let (mut report, samples) = self.measure(inputs, &engines)?;
        if let Some(baseline) = baseline {
            baseline.compare(&mut report);
        }
        self.lines(&report).iter().try_for_each(print::line)?;
        if let Some(path) = &self.plot {
            PLOT.write(path, &plot::draw(&report))?;
        }
        if let Some(path) = &self.samples {
            SAMPLES.write(path, &csv::of_samples(&report, &samples))?;
        }
        Ok(())
    }

    fn candidates(&self, inputs: Inputs, engines: &[Engine], counter_hz: u64) -> Outcome<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for set in self.sets() {
            if self.kernels {
                candidates.extend(kernels::candidates(set, inputs, engines, counter_hz));
            } else {
                candidates.extend(candidates::of_operations(set, inputs, engines));
            }
        }
        self.select_operations(candidates)
    }

    fn measure(&self, inputs: Inputs, engines: &[Engine]) -> Outcome<(Report, Vec<Vec<Sample>>)> {
        let counter_hz = machine::counter_hz();
        let candidates = self.candidates(inputs, engines, counter_hz)?;
        let timed: Vec<_> = candidates.iter().map(|candidate| (candidate.operation, &candidate.iteration)).collect();

        let watch = noise::Watch::start();
        let after_turn = || {
            let cycles_per_tick = clock::cycles_per_tick();
            watch.probe(cycles_per_tick);
            cycles_per_tick
        };
        let rounds = AtomicU64::new(0);
        let count_round = || _ = rounds.fetch_add(1, Relaxed);
        let measure = || turns::measure(&timed, self.iterations, after_turn, count_round);
        let samples = progress::of_steps(turns::ROUNDS.into(), || rounds.load(Relaxed), measure);
        let has_enough_processors = candidates.iter().all(|it| it.threads <= machine::processors());
        let sign = watch.stop(has_enough_processors);

        let mut report = Report::of(candidates, &samples, inputs, self.clock, counter_hz);
        if !has_enough_processors {
            print::warning(format_args!("this run had {}, so they waited for each other", method::threads(&report)));
        }
        report.disturbed = sign.or_else(|| noise::in_results(&report.results));
        if let Some(sign) = &report.disturbed {
            print::warning(format_args!("other work disturbed this run, so its figures are noisy: {sign}"));
        }
        Ok((report, samples))
    }

    fn lines(&self, report: &Report) -> Vec<String> {
        if self.json {
            vec![text::json(report)]
        } else if self.csv {
            csv::lines(report)
        } else if self.markdown {
            compact::as_markdown(report)
        } else if !io::stdout().is_terminal() {
            table::for_pipe(report)
        } else if self.long {
            table::for_terminal(report)
        } else {
            compact::for_terminal(report)
        }
    }
}
