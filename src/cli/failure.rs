//! Errors as the user sees them: a message, hints and an exit status.

use std::fmt::Display;
use std::io;
use std::path::Path;

use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::Difference;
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
        let failure = match error.cause() {
            Cause::WrongName => {
                failure.with_hint("if you renamed the file, give its signed name with --name, or use --any-name")
            }
            Cause::AmbiguousEntry => failure.with_hint("choose one with --entry"),
            _ => failure,
        };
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

/// An entry in which a folder differs from its manifest.
pub struct FailedEntry<'a> {
    /// With the folder's path before it.
    pub path: Vec<u8>,
    pub difference: &'a Difference,
    pub failure: Failure,
}

/// There are none unless `error` is about a folder that differs from its manifest.
pub fn of_entries(error: &Error) -> impl Iterator<Item = FailedEntry<'_>> {
    let folder = error.path().map_or(&[][..], |folder| folder.components().as_path().as_os_str().as_encoded_bytes());
    error.differences().iter().map(move |difference| {
        let path = [folder, if folder.ends_with(b"/") { b"" } else { b"/" }, &difference.path].concat();
        let failure = Failure::from(&difference.cause).about(Shown(&path[..]));
        FailedEntry { path, difference, failure }
    })
}
