mod baseline;
mod candidates;
mod counter;
mod machine;
mod noise;
mod operations;
mod plot;
mod results;
mod table;
mod turns;

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use clap::Args;
use qtesla::files::{Limit, Output};
use qtesla::{Backend, Engine};

use crate::cli::context::Context;
use crate::cli::disk::paths::{NO_INPUTS, place, writer};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::{print, progress, text};
use baseline::Baseline;
use candidates::Sets;
use results::Report;

/// Measure the median and average cycles of each operation
///
/// sign and verify start from packed keys and keep nothing between calls, as the papers measure.
/// The -prepared operations use a key that was expanded once. Signing retries at random, so its
/// average says more than its median. The spread is half the distance between the quartiles.
///
/// Messages have 59 bytes. Candidates take turns, and every run has the same seeds, messages and
/// randomness. The paper's p-I and p-III are the -2019 sets here.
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

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Print the results as CSV, under the JSON's names
    #[arg(long, conflicts_with = "json")]
    csv: bool,

    /// Add each result's speedup over an earlier --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,

    /// Also draw the medians and quartiles, in the place of an earlier plot
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

impl Bench {
    pub fn run(self, context: &Context) -> Outcome {
        self.plot.as_deref().map_or(Ok(()), check_plot)?;
        let baseline = self.baseline.as_deref().map(Baseline::read).transpose()?;
        let engines = match context.wants_every_backend {
            true => Backend::all().filter_map(Engine::new).collect(),
            false => vec![context.engine.clone()],
        };
        let threads = context.threads.unwrap_or(NonZeroUsize::MIN);
        let engines: Vec<_> = engines.into_iter().map(|engine| engine.with_threads(threads)).collect();

        let mut report = self.measure(&engines);
        if let Some(baseline) = baseline {
            baseline.compare(&mut report);
        }
        self.print(&report)?;
        let Some(path) = &self.plot else { return Ok(()) };
        writer(NO_INPUTS).replace(&Output::public(place(path)), plot::draw(&report).as_bytes(), may_replace)?;
        Ok(())
    }

    fn measure(&self, engines: &[Engine]) -> Report {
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
        let candidates: Vec<_> = sets.into_iter().flat_map(|set| set.candidates(engines)).collect();

        let watch = noise::Watch::start();
        let iterations: Vec<_> = candidates.iter().map(|candidate| &candidate.iteration).collect();
        let rounds = AtomicU64::new(0);
        let measure = || turns::measure(&iterations, self.iterations, || _ = rounds.fetch_add(1, Relaxed));
        let times = progress::of_steps(turns::ROUNDS.into(), || rounds.load(Relaxed), measure);
        let waiting = watch.stop();
        let mut report = Report::of(candidates, times, machine::counter_hz());
        report.disturbed = waiting.or_else(|| noise::in_results(&report.results));
        if let Some(sign) = &report.disturbed {
            print::warning(format_args!("other work disturbed this run, so its figures are noisy: {sign}"));
        }
        report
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

/// Fails now, and not after the whole run.
fn check_plot(path: &Path) -> Outcome {
    if place(path).is_standard_output() {
        return Err(Failure::usage("the results go to standard output, so --plot must name a file"));
    }
    path.with_file_name(".").read_dir().about(path)?;
    if path.extension().is_some_and(|ending| !ending.eq_ignore_ascii_case("svg")) {
        print::warning(format_args!(
            "{} will hold SVG, whatever its name; rsvg-convert makes PNG and PDF of that",
            text::Shown(path)
        ));
    }
    if path.exists() && !place(path).is_stream() {
        may_replace(&place(path).read(Limit::new(1 << 24, "a plot"))?).map_err(Failure::trouble).about(path)
    } else {
        Ok(())
    }
}

fn may_replace(old: &[u8]) -> Result<(), &'static str> {
    let is_plot = old.is_empty() || old.starts_with(plot::START.as_bytes());
    is_plot.then_some(()).ok_or("it is not an earlier plot, and would be lost; remove it or choose another name")
}
