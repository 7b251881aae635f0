//! The command line: arguments, environment, prompts, paths, printing and exit status.

mod arguments;
mod commands;
mod context;
mod disk;
mod failure;
mod help;
#[cfg(test)]
mod manual;
mod secrets;
mod terminal;

use std::mem::ManuallyDrop;
use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use arguments::Arguments;
use failure::{Failure, Outcome};
use secrets::pasted;
use terminal::{print, signals};

/// Runs the `qtesla` command.
pub fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(print::failure(&failure) as u8),
    }
}

fn run() -> Outcome {
    signals::survive_size_limit();
    let words: Vec<_> = std::env::args_os().collect();
    // Before clap sees them, because its messages quote arguments.
    pasted::refuse_in_arguments(&words)?;
    #[cfg(windows)]
    let words = disk::wildcards::expand(words, <Arguments as clap::CommandFactory>::command())?;
    match Arguments::try_parse_from(&words) {
        Ok(Arguments { command, global }) => {
            let _watch = command.writes_files().then(signals::watch);
            // Its threads end sooner with the process than by being woken and told.
            let context = ManuallyDrop::new(global.context()?);
            command.run(&context, help::described)
        }
        Err(version) if version.kind() == ErrorKind::DisplayVersion => print::result(version.to_string().as_bytes()),
        Err(error) => {
            let error = help::described().try_get_matches_from(&words).err().unwrap_or(error);
            if !error.use_stderr() {
                return print::result(error.render().to_string().as_bytes());
            }
            pasted::refuse_among_unexpected(&words, &error)?;
            if let Some(failure) = arguments::on_secret_key_option(&error, &words) {
                return Err(failure);
            }
            arguments::usage_message(error).lines().for_each(print::note);
            Err(Failure::usage(""))
        }
    }
}
