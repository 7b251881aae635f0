//! The subcommands, one to a file.

mod bench;
mod completions;
mod export;
mod import;
mod inspect;
mod kat;
mod kex;
mod key_pair;
mod keygen;
mod manifest;
mod params;
mod passwd;
mod pubkey;
mod sign;
mod verify;

use clap::Subcommand;

use super::context::Context;
use super::failure::{Failure, Outcome};

// Only the chosen command builds its options, so the summaries for `qtesla --help` stand here too.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Generate a key pair, and print its fingerprint
    Keygen(keygen::Keygen),
    /// Sign files and folders
    Sign(sign::Sign),
    /// Verify files and folders against trusted public keys
    Verify(verify::Verify),
    /// Create an unsigned manifest of a folder, or merge manifests
    Manifest(manifest::List),
    /// Print the public key of a secret key
    Pubkey(pubkey::Pubkey),
    /// Show what a key, signature, manifest or policy contains
    Inspect(inspect::Inspect),
    /// Set, change or remove a secret key's passphrase
    Passwd(passwd::Passwd),
    /// Convert another program's key into qtesla key files
    Import(import::Import),
    /// Convert a key into a format that other programs read
    Export(export::Export),
    /// List the parameter sets for signing, with their sizes and status
    Params(params::Params),
    /// Measure the median and average cycles of each operation
    Bench(bench::Bench),
    /// Print the NIST known-answer tests of a qTESLA set
    Kat(kat::Kat),
    /// Agree on a shared key with NewHope or JarJar
    Kex(kex::Kex),
    /// Print a shell completion script
    Completions(completions::Completions),
}

impl Command {
    /// Whether a signal could find it with a file half-written, or at a prompt.
    pub fn writes_files(&self) -> bool {
        match self {
            Self::Verify(command) => command.writes_files(),
            Self::Inspect(_) | Self::Params(_) | Self::Kat(_) | Self::Completions(_) => false,
            _ => true,
        }
    }

    /// `definition` gives that of the whole command line.
    pub fn run(self, context: &Context, definition: fn() -> clap::Command) -> Outcome {
        if context.wants_every_backend && !matches!(self, Self::Bench(_)) {
            return Err(Failure::usage("--backend all works only with bench"));
        }
        context.engine.run(|| match self {
            Self::Keygen(command) => command.run(context),
            Self::Sign(command) => command.run(context),
            Self::Verify(command) => command.run(context),
            Self::Manifest(command) => command.run(context),
            Self::Pubkey(command) => command.run(context),
            Self::Inspect(command) => command.run(),
            Self::Passwd(command) => context.wide_engine.run(|| command.run(context)),
            Self::Import(command) => command.run(context),
            Self::Export(command) => command.run(context),
            Self::Params(command) => command.run(),
            Self::Bench(command) => command.run(context),
            Self::Kat(command) => command.run(),
            Self::Kex(command) => command.run(),
            Self::Completions(command) => command.run(definition()),
        })
    }
}
