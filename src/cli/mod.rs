//! The command line: arguments, environment, prompts, paths, printing and exit status.

#[cfg(any(target_env = "musl", all(test, unix)))]
mod allocator;
mod arguments;
mod batch;
mod caution;
mod commands;
mod context;
mod failure;
mod file_id;
mod file_kind;
mod folders;
mod input;
mod key_format;
#[cfg(test)]
mod manual;
mod output;
mod passphrase;
mod paths;
mod print;
mod progress;
mod prompt;
mod secret_key;
mod signals;
mod tally;
mod text;
mod trusted_keys;
mod wiped;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use arguments::Arguments;
use failure::{Failure, Outcome, Status};

pub fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => ExitCode::from(print::failure(failure) as u8),
    }
}

fn run() -> Outcome {
    signals::survive_size_limit();
    // On Windows this expands patterns, as no shell there does.
    let words: Vec<_> = wild::args_os().collect();
    // Before clap sees them, because its messages quote arguments.
    secret_key::refuse_in_arguments(&words)?;
    match Arguments::try_parse_from(words) {
        Ok(Arguments { command, global }) => {
            let _watch = command.writes_files().then(signals::watch);
            command.run(&global.context()?, Arguments::command)
        }
        Err(help) if !help.use_stderr() => print::result(help.render().to_string().as_bytes()),
        Err(error) => {
            arguments::usage_message(error).lines().for_each(print::note);
            Err(Failure::reported(Status::Usage))
        }
    }
}
