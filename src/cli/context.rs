//! The options that every command takes.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use crate::{Backend, Engine};
use clap::Args;
use clap::builder::{PossibleValue, PossibleValuesParser};

use super::failure::{Failure, Outcome};

#[derive(Args)]
#[command(next_help_heading = "Global options")]
pub struct Global {
    /// Read the passphrase from the first line of this file, instead of QTESLA_PASSPHRASE or a prompt
    #[arg(long, global = true, value_name = "FILE", hide_short_help = true)]
    passphrase_file: Option<PathBuf>,

    /// CPU implementation to use. All give identical results. The value all is only for bench
    #[arg(
        long,
        global = true,
        env = "QTESLA_BACKEND",
        hide_env_values = true,
        hide_short_help = true,
        ignore_case = true,
        default_value = AUTO,
        value_parser = backend_names()
    )]
    backend: String,

    /// Use at most N threads [default: one per core, more to sign many files, and 1 for bench]
    #[arg(long, global = true, value_name = "N", hide_short_help = true)]
    threads: Option<NonZeroUsize>,
}

const AUTO: &str = "auto";
const ALL: &str = "all";

fn backend_names() -> PossibleValuesParser {
    // A variable that is set but empty counts as unset.
    let auto = PossibleValue::new(AUTO).alias("");
    PossibleValuesParser::new(
        std::iter::once(auto).chain(Backend::all().map(|backend| backend.name().into())).chain([ALL.into()]),
    )
}

fn engine_named(name: &str) -> Outcome<Engine> {
    let Some(backend) = Backend::all().find(|backend| backend.name().eq_ignore_ascii_case(name)) else {
        return Ok(Engine::default());
    };
    Engine::new(backend).ok_or_else(|| {
        let usable: Vec<_> = Backend::all().filter(|&other| Engine::new(other).is_some()).map(Backend::name).collect();
        Failure::usage(format_args!("this processor cannot run the {backend} back end"))
            .with_hint(format_args!("use --backend {AUTO} or {}", usable.join(" or ")))
    })
}

/// The global options, ready to use.
pub struct Context {
    /// One thread on the chosen back end.
    pub engine: Engine,
    /// For work that is worth every thread.
    pub wide_engine: Engine,
    pub wants_every_backend: bool,
    pub threads: Option<NonZeroUsize>,
    pub passphrase_file: Option<PathBuf>,
}

impl Context {
    /// For writing many small files. Each waits for the disk, and further threads keep the cores busy meanwhile.
    pub fn engine_for_many_writes(&self) -> Engine {
        const MOST_WAITING: usize = 16;
        if self.threads.is_some() {
            return self.wide_engine.clone();
        }
        let cores = self.wide_engine.threads();
        let threads = NonZeroUsize::new(cores + (3 * cores).min(MOST_WAITING)).unwrap_or(NonZeroUsize::MIN);
        self.engine.clone().with_threads(threads.min(most_at_once()))
    }
}

impl Global {
    pub fn context(self) -> Outcome<Context> {
        let engine = engine_named(&self.backend)?;
        let wide_engine = match self.threads {
            Some(threads) => engine.clone().with_threads(threads.min(most_at_once())),
            None => engine.clone().with_cores(most_at_once()),
        };
        Ok(Context {
            engine,
            wide_engine,
            wants_every_backend: self.backend.eq_ignore_ascii_case(ALL),
            threads: self.threads,
            passphrase_file: self.passphrase_file,
        })
    }
}

/// Work on one file has up to three open. Half of the system's limit is left for whatever the
/// process has inherited.
fn most_at_once() -> NonZeroUsize {
    #[cfg(unix)]
    if let Some(limit) = rustix::process::getrlimit(rustix::process::Resource::Nofile).current {
        return NonZeroUsize::new(usize::try_from(limit / 2 / 3).unwrap_or(usize::MAX)).unwrap_or(NonZeroUsize::MIN);
    }
    NonZeroUsize::MAX
}
