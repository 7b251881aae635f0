//! The outcome of work on several files, where one failure does not stop the rest.

use std::fmt::Display;

use super::print;
use crate::cli::failure::{Failure, Outcome};

#[derive(Default)]
pub struct Tally {
    worst: Option<Failure>,
    stdout_failed: bool,
}

impl Tally {
    pub fn record(&mut self, outcome: Outcome) {
        let Err(failure) = outcome else { return };
        let status = print::failure(&failure);
        if self.worst.as_ref().is_none_or(|worst| status < worst.status()) {
            self.worst = Some(Failure { message: String::new(), ..failure });
        }
    }

    /// Prints a result, unless standard output has already failed.
    pub fn print(&mut self, line: impl Display) {
        if !self.stdout_failed {
            let outcome = print::line(line);
            self.stdout_failed = outcome.is_err();
            self.record(outcome);
        }
    }

    pub fn outcome(self) -> Outcome {
        self.worst.map_or(Ok(()), Err)
    }
}
