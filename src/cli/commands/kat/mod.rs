mod generator;

use clap::Args;
use qtesla::Algorithm;

use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::print;

/// Print the NIST known-answer file of a qTESLA set
///
/// With 100 cases it is the authors' own file, byte for byte; docs/schemes.md lists the digests.
/// Its secret keys come from a seed that everybody knows.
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
            Failure::usage(format_args!(
                "only the qTESLA sets without Ed25519 have such a file, not {}",
                self.algorithm
            ))
        };
        let pieces = generator::pieces(self.algorithm).ok_or_else(no_file)?;
        pieces.take(1 + self.count as usize).try_for_each(|piece| print::result(piece?.as_bytes()))
    }
}
