//! The subcommands, one to a file.

mod bench;
mod completions;
mod export;
mod import;
mod inspect;
mod kex;
mod key_pair;
mod keygen;
mod params;
mod passwd;
mod pubkey;
mod sign;
mod verify;

use clap::Subcommand;

use super::arguments::Context;
use super::failure::Outcome;

#[derive(Subcommand)]
pub enum Command {
    Keygen(keygen::Keygen),
    Sign(sign::Sign),
    Verify(verify::Verify),
    Pubkey(pubkey::Pubkey),
    Inspect(inspect::Inspect),
    Passwd(passwd::Passwd),
    Import(import::Import),
    Export(export::Export),
    Params(params::Params),
    Bench(bench::Bench),
    Kex(kex::Kex),
    Completions(completions::Completions),
}

impl Command {
    pub fn run(self, context: &Context) -> Outcome {
        context.engine.run(|| match self {
            Self::Keygen(command) => command.run(context),
            Self::Sign(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Pubkey(command) => command.run(context),
            Self::Inspect(command) => command.run(),
            Self::Passwd(command) => command.run(context),
            Self::Import(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Params(command) => command.run(),
            Self::Bench(command) => command.run(context),
            Self::Kex(command) => command.run(),
            Self::Completions(command) => command.run(),
        })
    }
}
