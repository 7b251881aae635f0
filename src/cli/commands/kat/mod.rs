mod generator;

use clap::Args;

use crate::Algorithm;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::print;

/// Print the NIST known-answer tests of a qTESLA set
///
/// With 100 cases, the output is identical to the authors' file. docs/schemes.md lists its checksums. The
/// secret keys in it come from a public seed, so never use them.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla kat -a p-III | sha256sum
  qtesla kat -a p-I --count 2")]
pub struct Kat {
    /// The parameter set
    #[arg(short, long, value_name = "SET")]
    algorithm: Algorithm,

    /// The number of cases
    #[arg(long, value_name = "N", default_value = "100", value_parser = clap::value_parser!(u32).range(1..=100_000))]
    count: u32,
}

impl Kat {
    pub fn run(self) -> Outcome {
        let no_file = || {
            Failure::usage(format_args!("{} has no known-answer file", self.algorithm))
                .with_hint("choose a qTESLA set without Ed25519")
        };
        let pieces = generator::pieces(self.algorithm).ok_or_else(no_file)?;
        pieces.take(1 + self.count as usize).try_for_each(|piece| print::result(piece?.as_bytes()))
    }
}
