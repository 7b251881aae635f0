//! The command line: arguments, environment, prompts, paths, printing and exit status.

mod arguments;
mod batch;
mod commands;
mod failure;
mod file_id;
mod input;
#[cfg(test)]
mod manual;
mod output;
mod passphrase;
mod print;
mod progress;
mod secret_key;

use std::process::ExitCode;

use clap::Parser;

use arguments::Arguments;
use failure::{Failure, Outcome};

pub fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(failure.report().status as u8),
    }
}

fn run() -> Outcome {
    let words: Vec<_> = std::env::args_os().collect();
    // Before clap sees them, because its messages quote arguments.
    secret_key::refuse_in_arguments(&words)?;
    match Arguments::try_parse_from(words) {
        Ok(arguments) => arguments.command.run(&arguments.global.context()?),
        Err(help) if !help.use_stderr() => print::result(help.render().to_string().as_bytes()),
        Err(error) => {
            print::usage_error(&error.render().to_string());
            Err(Failure::usage(""))
        }
    }
}
