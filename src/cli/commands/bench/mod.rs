mod baseline;
mod candidates;
mod counter;
mod machine;
mod noise;
mod operations;
mod plot;
mod results;
mod scale;
mod side_file;
mod table;
mod turns;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clap::Args;
use qtesla::{Backend, Engine};

use crate::cli::context::Context;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::{print, progress, text};
use baseline::Baseline;
use candidates::Sets;
use operations::Messages;
use results::Report;
use side_file::{PLOT, SAMPLES};
use turns::Sample;

/// Measure the median and average cycles of each operation
///
/// sign and verify start from packed keys and keep nothing between calls, as the papers measure.
/// The -prepared operations use a key that was expanded once. Signing retries at random, so its
/// average says more than its median. The spread is half the distance between the quartiles.
///
/// Candidates take turns, and every run has the same seeds, messages and randomness. The
/// paper's p-I and p-III are the -2019 sets here.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla bench
  qtesla bench -a p-III -a ML-DSA-65 -a Ed25519 --plot speed.svg
  qtesla bench --backend all --json > before.json
  qtesla bench --backend all --baseline before.json")]
pub struct Bench {
    /// A signature or key exchange set, Ed25519, or all; may be repeated [default: the qTESLA sets]
    #[arg(short, long, value_name = "SET", value_parser = Sets::parse)]
    algorithm: Vec<Sets>,

    /// Time each operation N times [default: as often as fits in a quarter of a second]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    iterations: Option<u32>,

    /// The length of each message, which is signed as with --raw
    #[arg(long, value_name = "N", default_value_t = Messages::USUAL_BYTES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1 << 28))]
    message_bytes: u32,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print the results as CSV, under the JSON's names
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Add each result's speedup over an earlier --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Also draw the results, in the place of an earlier plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    /// Also write every timing as CSV, in the place of earlier samples
    #[arg(long, value_name = "FILE")]
    samples: Option<PathBuf>,
}

impl Bench {
    pub fn run(self, context: &Context) -> Outcome {
        self.check()?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let engines = match context.wants_every_backend {
            true => Backend::all().filter_map(Engine::new).collect(),
            false => vec![context.engine.clone()],
        };
        let threads = context.threads.unwrap_or(NonZeroUsize::MIN);
        let engines: Vec<_> = engines.into_iter().map(|engine| engine.with_threads(threads)).collect();

        let (mut report, samples) = self.measure(&engines);
        if let Some(baseline) = baseline {
            baseline.compare(&mut report);
        }
        self.print(&report)?;
        self.plot.iter().try_for_each(|path| PLOT.write(path, &plot::draw(&report)))?;
        self.samples.iter().try_for_each(|path| SAMPLES.write(path, &table::csv_of_samples(&report.results, &samples)))
    }

    fn check(&self) -> Outcome {
        if self.plot.is_some() && self.plot == self.samples {
            return Err(Failure::usage("--plot and --samples name the same file"));
        }
        self.plot.iter().try_for_each(|path| PLOT.check(path))?;
        self.samples.iter().try_for_each(|path| SAMPLES.check(path))?;
        if let Some(path) =
            self.plot.as_deref().filter(|path| path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("svg")))
        {
            let path = text::Shown(path);
            print::warning(format_args!(
                "{path} will hold SVG, whatever its name; rsvg-convert makes PNG and PDF of that"
            ));
        }
        if self.message_bytes < 2 {
            print::warning("so short a message soon repeats itself, and signing then always takes the same attempts");
        }
        Ok(())
    }

    fn measure(&self, engines: &[Engine]) -> (Report, Vec<Vec<Sample>>) {
        let mut sets = Vec::new();
        for set in self
            .algorithm
            .iter()
            .cloned()
            .chain(self.algorithm.is_empty().then(Sets::of_qtesla))
            .flat_map(|sets| sets.0)
        {
            if !sets.contains(&set) {
                sets.push(set);
            }
        }
        let messages = Messages { bytes: self.message_bytes as usize };
        let candidates: Vec<_> = sets.into_iter().flat_map(|set| set.candidates(messages, engines)).collect();

        let watch = noise::Watch::start();
        let iterations: Vec<_> = candidates.iter().map(|candidate| &candidate.iteration).collect();
        let rounds = AtomicU64::new(0);
        let measure = || turns::measure(&iterations, self.iterations, || _ = rounds.fetch_add(1, Relaxed));
        let samples = progress::of_steps(turns::ROUNDS.into(), || rounds.load(Relaxed), measure);
        let waiting = watch.stop();
        let mut report = Report::of(candidates, &samples, messages, machine::counter_hz());
        report.disturbed = waiting.or_else(|| noise::in_results(&report.results));
        if let Some(sign) = &report.disturbed {
            print::warning(format_args!("other work disturbed this run, so its figures are noisy: {sign}"));
        }
        (report, samples)
    }

    fn print(&self, report: &Report) -> Outcome {
        if self.json {
            return print::line(text::json(report));
        }
        if self.csv {
            return table::csv_lines(&report.results).iter().try_for_each(print::line);
        }
        print::line(report.heading())?;
        table::lines(&report.results).iter().try_for_each(print::line)
    }
}
