//! Writing to standard output and standard error.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use super::progress;
use super::text::escaped;
use crate::Code;
use crate::cli::failure::{Failure, Outcome, Status};

/// Writes bytes to standard output as they are.
pub fn result(bytes: &[u8]) -> Outcome {
    let written = progress::hidden(|| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()));
    written.map_err(|error| Failure::new(Code::Unwritable, error).about("standard output"))
}

/// One line of standard output.
pub fn line(text: impl Display) -> Outcome {
    result((escaped(text) + "\n").as_bytes())
}

/// One line of standard error. If that fails, there is nowhere left to say so.
pub fn note(text: impl Display) {
    let _ = progress::hidden(|| io::stderr().write_all((escaped(text) + "\n").as_bytes()));
}

/// Says what was done, to a person. A script's clean run stays silent.
pub fn on_terminal(text: impl Display) {
    if io::stderr().is_terminal() {
        note(text);
    }
}

pub fn warning(text: impl Display) {
    note(format_args!("qtesla: warning: {text}"));
}

pub fn hint(text: impl Display) {
    note(format_args!("qtesla: hint: {text}"));
}

/// Prints a failure's message and hints, unless that was done before.
pub fn failure(failure: &Failure) -> Status {
    if !failure.message.is_empty() {
        note(format_args!("qtesla: {}", failure.message));
        failure.hints.iter().for_each(hint);
    }
    failure.status()
}
