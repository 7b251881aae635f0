//! What a valid signature must also say in order to count.

use std::num::NonZeroUsize;
use std::time::SystemTime;

use super::signers::Rules;
use crate::files::format::Claims;
use crate::{Error, Result};

/// How far the signer's clock may be ahead of ours.
const DAY: u64 = 24 * 60 * 60;

/// The name that a signature must have been made for. Without that check, an old release could
/// pass as a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ExpectedName<'a> {
    /// The last component of the file's path. A signature without a name fits too.
    OfFile(&'a [u8]),
    /// This name and no other. A signature without a name fails.
    Exactly(&'a [u8]),
    /// The content is a stream, so only a signature without a name fits.
    OfStream,
    /// Any name, or none.
    Any,
    /// For [`verify_path`](crate::files::TrustedKeys::verify_path), `OfFile` with the name of the
    /// file or manifest. Elsewhere no name is known, and it is `OfStream`.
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
        let is_unknown = self == Self::Own;
        Err(Error::WrongName { signed: signed.map(Vec::from), expected: expected.map(Vec::from), is_unknown })
    }
}

/// What a file's signatures must satisfy.
#[derive(Clone, Copy, Debug)]
pub struct Policy<'a> {
    name: ExpectedName<'a>,
    pub(super) threshold: NonZeroUsize,
    comment: Option<&'a str>,
    since: Option<u64>,
}

impl<'a> Policy<'a> {
    /// One trusted key must have signed, under this name.
    pub fn new(name: ExpectedName<'a>) -> Self {
        Self { name, threshold: NonZeroUsize::MIN, comment: None, since: None }
    }

    /// Requires signatures by this many different signers. All keys of a named signer count as one,
    /// and so do a key and its hybrid form.
    #[must_use]
    pub fn with_threshold(self, threshold: NonZeroUsize) -> Self {
        Self { threshold, ..self }
    }

    /// Only signatures with exactly this comment count.
    #[must_use]
    pub fn with_comment(self, comment: &'a str) -> Self {
        Self { comment: Some(comment), ..self }
    }

    /// Only signatures count whose time is this, in seconds since 1970, or later, and at most a day
    /// ahead of the clock. It keeps a mirror from serving an old release.
    #[must_use]
    pub fn with_since(self, time: u64) -> Self {
        Self { since: Some(time), ..self }
    }

    /// For content whose own name has become known, or that is a stream.
    pub(in crate::files) fn for_content(self, own_name: Option<&'a [u8]>) -> Self {
        let name = own_name.map_or(ExpectedName::OfStream, ExpectedName::OfFile);
        if self.name == ExpectedName::Own { Self { name, ..self } } else { self }
    }

    /// The stricter of this and the rules that came with the keys.
    pub(super) fn at_least(self, rules: &Rules) -> Self {
        let threshold = self.threshold.max(rules.threshold.unwrap_or(NonZeroUsize::MIN));
        Self { threshold, since: self.since.max(rules.since), ..self }
    }

    /// A raw signature is by one key, and says nothing about a name, a time or a comment.
    pub(in crate::files) fn check_suits_raw(&self) -> Result<()> {
        let demands = [
            (self.threshold.get() > 1, "a threshold above 1"),
            (self.since.is_some(), "a time"),
            (self.comment.is_some(), "a comment"),
            (matches!(self.name, ExpectedName::Exactly(_)), "a name"),
        ];
        match demands.into_iter().find(|(is_made, _)| *is_made) {
            Some((_, demand)) => {
                Err(Error::InvalidArgument(format!("the policy requires {demand}, which a raw signature cannot have")))
            }
            None => Ok(()),
        }
    }

    pub(super) fn check(&self, claims: &Claims) -> Result<()> {
        self.name.check(claims.name())?;
        let (comment, time) = (claims.comment().unwrap_or_default(), claims.time());
        if let Some(expected) = self.comment.filter(|&expected| expected != comment) {
            return Err(Error::WrongComment { signed: comment.into(), expected: expected.into() });
        }
        let Some(since) = self.since else { return Ok(()) };
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        if (since..=now + DAY).contains(&time) { Ok(()) } else { Err(Error::WrongTime { signed: time, since }) }
    }
}

/// One trusted key must have signed the file under its [own name](ExpectedName::Own).
///
/// That suits the calls that take a path. [`TrustedKeys::verify`](super::TrustedKeys::verify) takes
/// a digest, and needs [`Policy::new`] to learn the name.
impl Default for Policy<'_> {
    fn default() -> Self {
        Self::new(ExpectedName::Own)
    }
}
