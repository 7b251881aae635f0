//! What a valid signature must also say in order to count.

use std::num::NonZeroUsize;

use crate::encoding::text::{Shown, date};
use crate::error::Cause;
use crate::files::format::Claims;
use crate::files::lists::hints;
use crate::{Error, Result};

/// How many signers must sign, and how recently. A call, a policy file and an option can each set them.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Minimum {
    pub(crate) threshold: Option<NonZeroUsize>,
    pub(crate) since: Option<u64>,
}

impl Minimum {
    pub(crate) fn stricter(self, other: Self) -> Self {
        Self { threshold: self.threshold.max(other.threshold), since: self.since.max(other.since) }
    }

    pub(crate) fn signers(self) -> usize {
        self.threshold.map_or(1, NonZeroUsize::get)
    }
}

/// The file name that a signature must have been made for. Without this check, an old release could be
/// renamed to pass as a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExpectedName<'a> {
    /// This file name, without any folder. A signature without a name is accepted too.
    OfFile(&'a [u8]),
    /// Exactly this name. A signature without a name is rejected.
    Exactly(&'a [u8]),
    /// The content is a stream, so only a signature without a name is accepted.
    OfStream,
    /// Any name, or none.
    Any,
    /// The name of the file or manifest that is being verified. This is the default. Where no name is
    /// known, it works like `OfStream`.
    Own,
}

impl ExpectedName<'_> {
    fn check(self, signed: Option<&[u8]>) -> Result<()> {
        let expected = match (self, signed) {
            (Self::Any, _) | (Self::OfFile(_) | Self::OfStream | Self::Own, None) => return Ok(()),
            (Self::OfFile(name) | Self::Exactly(name), _) => Some(name),
            (Self::OfStream | Self::Own, Some(_)) => None,
        };
        if signed == expected {
            return Ok(());
        }
        let how = signed.map_or("without a name".into(), |name| format!("under the name \"{}\"", Shown(name)));
        let wrong = |objection: &str| Error::new(Cause::WrongName, format!("signed {how}, but {objection}"));
        Err(match expected {
            Some(expected) => wrong(&format!("the expected name is \"{}\"", Shown(expected)))
                .explained(|_| hints::in_names(signed?, expected)),
            None if self == Self::Own => wrong("no name was given to compare with")
                .with_hint("use Policy::new(ExpectedName::OfFile(name)), or call verify_path"),
            None => wrong("a stream has no name to compare with"),
        })
    }
}

/// What one verification requires of the signatures, such as a comment or a recent time.
///
/// `Policy::default()` suits most uses. Rules that hold for every file, like those in a policy file, belong
/// to [`TrustedKeys`](super::TrustedKeys). Where both set a rule, the stricter one applies.
#[derive(Clone, Copy, Debug)]
pub struct Policy<'a> {
    name: ExpectedName<'a>,
    comment: Option<&'a str>,
    minimum: Minimum,
}

impl<'a> Policy<'a> {
    /// Requires one valid signature by a trusted key, made under this name.
    pub fn new(name: ExpectedName<'a>) -> Self {
        Self { name, comment: None, minimum: Minimum::default() }
    }

    /// Requires signatures by this many different signers. All keys of a named signer count as one,
    /// and so do a key and its hybrid form.
    #[must_use]
    pub fn with_threshold(self, threshold: NonZeroUsize) -> Self {
        Self { minimum: Minimum { threshold: Some(threshold), ..self.minimum }, ..self }
    }

    /// Requires exactly this signed comment, such as a version number.
    #[must_use]
    pub fn with_comment(self, comment: &'a str) -> Self {
        Self { comment: Some(comment), ..self }
    }

    /// Requires a signing time of `time` or later, in seconds since 1970. This keeps a mirror from serving
    /// an old release. It also rejects a time more than a day in the future.
    #[must_use]
    pub fn with_since(self, time: u64) -> Self {
        Self { minimum: Minimum { since: Some(time), ..self.minimum }, ..self }
    }

    /// For content whose own name has become known, or that is a stream.
    pub(in crate::files) fn for_content(self, own_name: Option<&'a [u8]>) -> Self {
        let name = own_name.map_or(ExpectedName::OfStream, ExpectedName::OfFile);
        if self.name == ExpectedName::Own { Self { name, ..self } } else { self }
    }

    /// The stricter of this and the rules that came with the keys.
    pub(super) fn at_least(self, minimum: Minimum) -> Self {
        Self { minimum: self.minimum.stricter(minimum), ..self }
    }

    pub(super) fn minimum(&self) -> Minimum {
        self.minimum
    }

    pub(super) fn has_comment(&self) -> bool {
        self.comment.is_some()
    }

    pub(super) fn has_exact_name(&self) -> bool {
        matches!(self.name, ExpectedName::Exactly(_))
    }

    pub(super) fn check(&self, claims: &Claims) -> Result<()> {
        self.name.check(claims.name())?;
        let (comment, time) = (claims.comment().unwrap_or_default(), claims.time());
        if let Some(expected) = self.comment.filter(|&expected| expected != comment) {
            return Err(wrong_comment(comment, expected));
        }
        let Some(since) = self.minimum.since else { return Ok(()) };

        let objection = match time {
            _ if time < since => format!("before {}", date(since)),
            _ if claims.is_over_a_day_ahead() => "more than a day ahead of this machine's clock".into(),
            _ => return Ok(()),
        };
        Err(Error::new(Cause::WrongTime, format!("signed at {}, which is {objection}", date(time))))
    }
}

/// Requires one valid signature by a trusted key, made under the file's [own name](ExpectedName::Own).
///
/// To verify a digest with [`TrustedKeys::verify`](super::TrustedKeys::verify), use [`Policy::new`] and
/// give the name.
impl Default for Policy<'_> {
    fn default() -> Self {
        Self::new(ExpectedName::Own)
    }
}

pub(crate) fn wrong_comment(signed: &str, expected: &str) -> Error {
    Error::new(
        Cause::WrongComment,
        format!("signed with the comment {signed:?}, but the expected comment is {expected:?}"),
    )
}
