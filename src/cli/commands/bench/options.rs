//! The options of `bench`, and the checks that are made before anything is timed.

use std::path::PathBuf;

use clap::Args;

use super::candidates::Candidate;
use super::clock::{CAN_MEASURE_CORE, Clock};
use super::inputs::Inputs;
use super::results::distinct;
use super::sets::{Set, Sets};
use super::side_file::{PLOT, SAMPLES};
use crate::cli::disk::outputs;
use crate::cli::disk::paths::place;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::print;
use crate::encoding::text::Shown;
use crate::keys::loosely;

/// Measure the median and average cycles of each operation
///
/// sign and verify start from raw keys and keep nothing between calls, as in the qTESLA paper. The
/// -prepared operations reuse a key that was expanded once. Compare those with the TESLA paper, which
/// stores its matrix A. Signing retries a random number of times, so its average is more useful than its
/// median. It runs until that average has a standard error of 1%, or for 0.7 s.
///
/// To compare with a paper, use --clock core. The qTESLA paper's p-I and p-III are the -2019 sets here. The
/// operations take turns for 25 rounds. Each run draws a seed for its keys and messages, and reports it.
///
/// A terminal gets a compact table, and a pipe gets the long one. In the long table, the spread is half the
/// distance between the quartiles, microseconds is the median, and per_second comes from the average.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla bench
  qtesla bench -a qTESLA,ML-DSA --operation keygen,sign,verify --markdown --plot speed.svg
  qtesla bench -a NewHope --kernels --backend all --clock core --markdown
  qtesla bench --backend all --json > before.json
  qtesla bench --backend all --baseline before.json")]
pub struct Bench {
    /// Parameter sets, separated by commas [default: qTESLA]
    ///
    /// qTESLA, ML-DSA, TESLA and TESLA# each stand for all sets of that scheme. Ed25519 and all are accepted
    /// too. This option can be repeated.
    #[arg(short, long, value_name = "SET", value_delimiter = ',', value_parser = Sets::parse)]
    algorithm: Vec<Sets>,

    /// Time only these operations or steps, such as keygen,sign,verify
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    operation: Vec<String>,

    /// Measure steps such as the NTT, instead of whole operations
    ///
    /// The output says what one call of each step covers. Steps run on one thread, and short ones are
    /// timed in batches. ML-DSA and Ed25519 come from other crates, and have no steps here.
    #[arg(long)]
    pub kernels: bool,

    /// Whose cycles to count: counter (the default), or core as papers do
    ///
    /// The counter ticks at a fixed rate, but the core usually runs faster. Papers turn off Turbo
    /// Boost, so their cycles are the core's. The core's clock is measured in every round.
    #[arg(long, value_enum, ignore_case = true, default_value = "counter", hide_default_value = true)]
    #[arg(hide_possible_values = true)]
    pub clock: Clock,

    /// Time each operation N times
    ///
    /// By default it is as many as fit in 0.2 s, and more for signing.
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000_000))]
    pub iterations: Option<u32>,

    /// Use the keys and messages of an earlier run
    ///
    /// The default is the baseline's seed, or else a random one.
    #[arg(long, value_name = "N")]
    pub seed: Option<u32>,

    /// The size of each signed message
    #[arg(long, value_name = "N", default_value_t = Inputs::USUAL_MESSAGE_BYTES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=1 << 28))]
    pub message_bytes: u32,

    /// Print one row for each operation (the default in a pipe)
    #[arg(long, group = "format")]
    pub long: bool,

    /// Print the compact table as Markdown, with the machine and the method
    #[arg(long, group = "format")]
    pub markdown: bool,

    /// Print one JSON object
    #[arg(long, group = "format")]
    pub json: bool,

    /// Print the results as CSV, with the same field names as --json
    #[arg(long, group = "format")]
    pub csv: bool,

    /// Show speedups over this earlier --json output, and mark noise
    ///
    /// A speedup is within noise if the range from speedup_low to speedup_high includes 1. That range
    /// comes from the spread between the rounds of both runs.
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,

    /// Write an SVG chart of the results
    #[arg(long, value_name = "FILE.svg")]
    pub plot: Option<PathBuf>,

    /// Write every single timing to this CSV file
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub samples: Option<PathBuf>,
}

impl Bench {
    /// The chosen sets, each once.
    pub(super) fn sets(&self) -> Vec<Set> {
        if self.algorithm.is_empty() {
            return Sets::of_qtesla().0;
        }
        distinct(self.algorithm.iter().flat_map(|sets| sets.0.iter().copied()))
    }

    /// Those that `--operation` names.
    pub(super) fn select_operations(&self, mut candidates: Vec<Candidate>) -> Outcome<Vec<Candidate>> {
        let names = distinct(candidates.iter().map(|candidate| candidate.operation.name));
        let mut chosen = Vec::new();
        for typed in &self.operation {
            let unknown = || {
                Failure::usage(format_args!("none of these sets has the operation {typed:?}"))
                    .with_hint(format_args!("choose from {}", names.join(", ")))
            };
            chosen.push(*names.iter().find(|name| loosely(name) == loosely(typed)).ok_or_else(unknown)?);
        }
        candidates.retain(|candidate| chosen.is_empty() || chosen.contains(&candidate.operation.name));
        Ok(candidates)
    }

    pub(super) fn check(&self) -> Outcome {
        if self.clock == Clock::Core && !CAN_MEASURE_CORE {
            return Err(Failure::usage("--clock core works only on x86-64 and 64-bit ARM"));
        }
        if self.kernels && self.sets().iter().all(|set| set.facts().provider.is_some()) {
            return Err(Failure::usage(
                "--kernels cannot time the steps of ML-DSA or Ed25519, which come from other crates",
            )
            .with_hint("choose another set with -a"));
        }
        let mut all = vec![("the results", place("-"))];
        all.extend(self.plot.iter().map(|path| ("the plot", place(path))));
        all.extend(self.samples.iter().map(|path| ("the samples", place(path))));
        outputs::check_differ(&all)?;
        if let Some(path) = &self.samples {
            SAMPLES.check(path)?;
        }
        if let Some(path) = self.plot.as_deref() {
            PLOT.check(path)?;
            if path.extension().is_some_and(|it| !it.eq_ignore_ascii_case("svg")) {
                let path = Shown(path);
                print::warning(format_args!("{path} will contain SVG, despite its extension"));
                print::hint("rsvg-convert can convert it to PNG or PDF");
            }
        }
        if self.kernels && self.message_bytes as usize != Inputs::USUAL_MESSAGE_BYTES {
            print::warning("--message-bytes has no effect with --kernels, because no step reads a message");
        } else if self.message_bytes < 2 {
            print::warning(
                "there are so few messages of this length that they repeat, which skews the average of signing",
            );
        }
        Ok(())
    }
}
