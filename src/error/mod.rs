//! The library's one error type.

mod code;

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub use code::Code;
pub(crate) use code::{Allowances, Cause};

use crate::encoding::Malformed;
use crate::encoding::text::Shown;

/// The result of this library's operations.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an operation failed.
///
/// It displays as one complete line: the path, what is wrong, and the hint. That line never contains a
/// secret, and its wording may change. To handle a failure in a program, match on its [`code`](Self::code).
pub struct Error(Box<Details>);

struct Details {
    cause: Cause,
    problem: Cow<'static, str>,
    path: Option<PathBuf>,
    hint: Option<String>,
    differences: Vec<Difference>,
}

/// An entry that does not match its manifest or checksum list, or that could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The entry's path within the folder, with `/` as the separator.
    pub path: Vec<u8>,
    /// What is wrong with it. This error's path includes the folder, as in `dist/linux/app`.
    pub cause: Error,
}

impl Error {
    /// The kind of failure.
    pub fn code(&self) -> Code {
        self.0.cause.code()
    }

    /// Whether verification ran and failed. Other errors mean that something prevented the check, such as a
    /// missing file.
    pub fn is_rejection(&self) -> bool {
        self.code().is_rejection()
    }

    /// The file or folder that the error is about.
    pub fn path(&self) -> Option<&Path> {
        self.0.path.as_deref()
    }

    /// The likely reason, or what to do about it.
    pub fn hint(&self) -> Option<&str> {
        self.0.hint.as_deref()
    }

    /// If files do not match their manifest or checksum list, each entry that differs, sorted by path.
    /// The error's own code is that of the first one that was rejected.
    pub fn differences(&self) -> &[Difference] {
        &self.0.differences
    }

    /// Whether a secret key could not be decrypted, so that it makes sense to ask for the passphrase again.
    pub fn is_wrong_passphrase(&self) -> bool {
        self.cause() == Cause::WrongPassphrase
    }

    pub(crate) fn new(cause: Cause, problem: impl Into<Cow<'static, str>>) -> Self {
        Self(Box::new(Details { cause, problem: problem.into(), path: None, hint: None, differences: Vec::new() }))
    }

    pub(crate) fn malformed(problem: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Cause::Malformed, problem)
    }

    pub(crate) fn past_limit(what: &str, limit: impl fmt::Display) -> Self {
        Self::new(Cause::Limit, format!("{what} exceeds the limit of {limit}"))
    }

    pub(crate) fn invalid_signature() -> Self {
        Self::new(Cause::InvalidSignature, "the signature does not match")
    }

    /// For a write that failed.
    pub(crate) fn unwritable(error: io::Error) -> Self {
        let cause = Cause::Unwritable(error.kind());
        Self::from(error).with_cause(cause)
    }

    /// For a write that would destroy other data.
    pub(crate) fn refused_write(problem: impl Into<Cow<'static, str>>) -> Self {
        Self::new(Cause::Unwritable(io::ErrorKind::Other), problem)
    }

    /// It takes the code of its first rejection, or else of its first difference.
    pub(crate) fn of_differences(differences: Vec<Difference>, list: impl fmt::Display) -> Self {
        let worst = differences.iter().min_by_key(|it| !it.cause.is_rejection());
        let cause = Cause::Differs(worst.map_or(Code::Changed, |it| it.cause.code()));
        let mut error = match differences.len() {
            1 => Self::new(cause, format!("1 entry differs from {list}")),
            count => Self::new(cause, format!("{count} entries differ from {list}")),
        };
        error.0.differences = differences;
        error
    }

    pub(crate) fn cause(&self) -> Cause {
        self.0.cause
    }

    /// What is wrong, without the path and the hint.
    pub(crate) fn problem(&self) -> &str {
        &self.0.problem
    }

    pub(crate) fn with_cause(mut self, cause: Cause) -> Self {
        self.0.cause = cause;
        self
    }

    /// Adds a hint, unless there is one from closer to the cause.
    pub(crate) fn with_hint(self, hint: impl Into<String>) -> Self {
        self.explained(|_| Some(hint.into()))
    }

    /// The same for a hint that takes work to find.
    pub(crate) fn explained(mut self, explain: impl FnOnce(&Self) -> Option<String>) -> Self {
        if self.0.hint.is_none() {
            self.0.hint = explain(&self);
        }
        self
    }

    /// Says which file it is about, unless it does already.
    pub(crate) fn in_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.0.path.get_or_insert_with(|| path.into());
        self
    }

    /// Says which line of a policy led to it. Its own path becomes part of the problem.
    pub(crate) fn at_line(mut self, line: usize) -> Self {
        self.0.problem = match self.0.path.take() {
            Some(path) => format!("line {line}: {}: {}", Shown(&*path), self.0.problem).into(),
            None => format!("line {line}: {}", self.0.problem).into(),
        };
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(path) = self.path() {
            write!(f, "{}: ", Shown(path))?;
        }
        f.write_str(self.problem())?;
        self.hint().map_or(Ok(()), |hint| write!(f, "; {hint}"))
    }
}

/// This is what `main` prints when it returns the error.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self} ({})", self.code())
    }
}

impl std::error::Error for Error {}

/// What a parser found wrong, as the rest of a sentence such as "is empty", and the remedy if there is one.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Flaw(pub(crate) &'static str, pub(crate) Option<&'static str>);

impl Flaw {
    pub(crate) fn of(self, subject: impl fmt::Display) -> Error {
        Error::malformed(format!("{subject} {}", self.0)).explained(|_| self.1.map(String::from))
    }
}

impl From<&'static str> for Flaw {
    fn from(problem: &'static str) -> Self {
        Self(problem, None)
    }
}

/// [`Error::in_file`] for a result.
pub(crate) trait InFile<T> {
    fn in_file(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<Error>> InFile<T> for std::result::Result<T, E> {
    fn in_file(self, path: &Path) -> Result<T> {
        self.map_err(|error| error.into().in_file(path))
    }
}

/// For a failed read. If the `io::Error` wraps one of ours, that is returned.
impl From<io::Error> for Error {
    fn from(error: io::Error) -> Self {
        error.downcast().unwrap_or_else(|error: io::Error| Self::new(Cause::Io(error.kind()), error.to_string()))
    }
}

impl From<Error> for io::Error {
    fn from(error: Error) -> Self {
        match error.cause() {
            Cause::Io(kind) | Cause::Unwritable(kind) => Self::new(kind, error),
            _ => Self::other(error),
        }
    }
}

impl From<Malformed> for Error {
    fn from(Malformed(problem): Malformed) -> Self {
        Self::malformed(problem)
    }
}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}
