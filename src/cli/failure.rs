//! Errors as the user sees them: a message, hints and an exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::{Code, Error};

pub type Outcome<T = ()> = Result<T, Failure>;

#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
pub enum Status {
    // If several apply, the lowest is the exit status.
    Rejected = 1,
    Usage = 2,
    CouldNotRun = 3,
}

#[derive(Clone)]
pub struct Failure {
    /// Wrong usage has none.
    pub code: Option<Code>,
    /// Empty once it has been reported.
    pub message: String,
    /// The likely reasons, and what the user can do.
    pub hints: Vec<String>,
}

impl Failure {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code: Some(code), message: message.to_string(), hints: Vec::new() }
    }

    pub fn usage(message: impl Display) -> Self {
        Self { code: None, message: message.to_string(), hints: Vec::new() }
    }

    pub fn malformed(message: impl Display) -> Self {
        Self::new(Code::Malformed, message)
    }

    pub fn status(&self) -> Status {
        self.code.map_or(Status::Usage, |code| if code.is_rejection() { Status::Rejected } else { Status::CouldNotRun })
    }

    pub fn with_hint(mut self, hint: impl Display) -> Self {
        self.hints.push(hint.to_string());
        self
    }

    pub fn with_hint_if_any(self, hint: Option<impl Display>) -> Self {
        if let Some(hint) = hint { self.with_hint(hint) } else { self }
    }

    /// The message and its hints on one line, for JSON.
    pub fn in_one_line(&self) -> String {
        [std::slice::from_ref(&self.message), &self.hints].concat().join("; ")
    }

    pub fn about(self, subject: impl Display) -> Self {
        Self { message: format!("{subject}: {}", self.message), ..self }
    }
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        let failure = Self::new(error.code(), error.problem()).with_hint_if_any(error.hint());
        let is_usage = matches!(error.cause(), Cause::Usage | Cause::TrustFromInside);
        let failure = if is_usage { Self { code: None, ..failure } } else { failure };
        match error.path() {
            Some(path) => failure.about(Shown(path)),
            None => failure,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::from(&error)
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Error::from(error).into()
    }
}

/// Names the file that an error is about.
pub trait About<T> {
    fn about(self, path: &Path) -> Outcome<T>;
}

impl<T, E: Into<Failure>> About<T> for Result<T, E> {
    fn about(self, path: &Path) -> Outcome<T> {
        self.map_err(|error| error.into().about(Shown(path)))
    }
}
