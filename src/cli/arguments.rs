//! The options that every command takes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, Parser, ValueEnum};
use qtesla::{Backend, Engine};

use super::commands::Command;
use super::failure::{Failure, Outcome};

pub const EXIT_STATUSES: &str = "\
Exit status:
  0  Done. For verify: at least one file was checked, and every one verified.
  1  A file did not verify. This wins over 3.
  2  Wrong usage. Nothing was written.
  3  Something is missing, unreadable, unwritable, malformed or past a limit, or the passphrase is wrong.";

const EXAMPLES: &str = "\
Examples:
  qtesla keygen --hybrid -o release
  qtesla sign -k release.key dist/*.tar.gz
  qtesla verify -p release.pub dist/*.tar.gz";

/// Sign and verify files with the post-quantum qTESLA scheme
///
/// qTESLA is no standard, three of its parameter sets were withdrawn, and this program has not been
/// audited. For real releases use a hybrid key, with which Ed25519 must verify too.
#[derive(Parser)]
#[command(name = "qtesla", version, after_help = format!("{EXAMPLES}\n\n{EXIT_STATUSES}"))]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Take the passphrase from the first line of this file, not from QTESLA_PASSPHRASE or a prompt
    #[arg(long, global = true, value_name = "FILE")]
    passphrase_file: Option<PathBuf>,

    /// The kernels to compute with; they never change a result
    #[arg(
        long,
        global = true,
        env = "QTESLA_BACKEND",
        hide_env_values = true,
        ignore_case = true,
        default_value = "auto"
    )]
    backend: BackendChoice,

    /// Use at most N threads [default: every core, but one for bench]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
}

#[derive(Clone, Copy, ValueEnum)]
enum BackendChoice {
    // A variable that is set but empty counts as unset.
    #[value(alias = "")]
    Auto,
    Avx2,
    Portable,
}

/// What the global options come to.
pub struct Context {
    /// One thread on the chosen back end.
    pub engine: Engine,
    pub threads: Option<NonZeroUsize>,
    pub passphrase_file: Option<PathBuf>,
}

impl Global {
    pub fn context(self) -> Outcome<Context> {
        let engine = match self.backend {
            BackendChoice::Auto => Some(Engine::default()),
            BackendChoice::Avx2 => Engine::new(Backend::Avx2),
            BackendChoice::Portable => Engine::new(Backend::Portable),
        };
        let engine =
            engine.ok_or_else(|| Failure::usage("this processor lacks AVX2; use --backend auto or portable"))?;
        Ok(Context { engine, threads: self.threads, passphrase_file: self.passphrase_file })
    }
}

impl Context {
    /// The engine for work that is worth every thread.
    pub fn wide_engine(&self) -> Engine {
        let threads = self.threads.or_else(|| std::thread::available_parallelism().ok());
        self.engine.clone().with_threads(threads.unwrap_or(NonZeroUsize::MIN))
    }
}
