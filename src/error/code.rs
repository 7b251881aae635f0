//! The causes that programs can tell apart.

use std::fmt;
use std::io::ErrorKind;

use super::Error;

/// The cause of an [`Error`], which stays the same when a message's wording changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// The content is not what was signed.
    Changed,
    /// A folder has an entry that its manifest lacks.
    Added,
    /// A folder lacks an entry of its manifest.
    Removed,
    /// A signed list has no entry for a file, or several.
    Unlisted,
    /// No signer is trusted.
    Untrusted,
    /// No trusted key has a pinned fingerprint.
    Unpinned,
    /// The signer's key is revoked.
    Revoked,
    /// It was signed under another name.
    Name,
    /// It was signed with another comment.
    Comment,
    /// It was signed too long ago, or in the future.
    Time,
    /// Some signatures counted, but too few.
    Threshold,
    /// A file is not there.
    Missing,
    /// A file could not be read or unlocked.
    Unreadable,
    /// A file could not be written, or something would be lost by it.
    Unwritable,
    /// An input does not follow its format.
    Malformed,
    /// An input is past a limit.
    Limit,
    /// An external signer failed, or gave no valid signature.
    Signer,
}

impl Code {
    /// The code of `error`.
    pub fn of(error: &Error) -> Self {
        use Error::*;
        match error {
            InvalidSignature | SignatureLength(_) | ChecksumMismatch | WrongSize { .. } | WrongEntry(_) => {
                Self::Changed
            }
            Added => Self::Added,
            Removed => Self::Removed,
            Unlisted | AmbiguousEntry(_) => Self::Unlisted,
            UntrustedSigner { .. } | OnlyOwnSignature => Self::Untrusted,
            NoPinnedKey { .. } => Self::Unpinned,
            Revoked { .. } => Self::Revoked,
            WrongName { .. } => Self::Name,
            WrongComment { .. } => Self::Comment,
            WrongTime { .. } | Retired { .. } => Self::Time,
            TooFewSigners { .. } | SameKey | SameSigner => Self::Threshold,
            InFile { cause, .. } | AtLine { cause, .. } => Self::of(cause),
            Differs { differences, .. } => {
                super::Difference::worst(differences).map_or(Self::Changed, |worst| Self::of(&differences[worst].cause))
            }
            Io(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Self::Missing,
            Io(error) if error.kind() == ErrorKind::OutOfMemory => Self::Limit,
            PastLimit(_) => Self::Limit,
            Io(_) | SizeChanged | ContentChanged | PassphraseRequired | WrongPassphrase | Fault | Randomness(_) => {
                Self::Unreadable
            }
            ChangedWhileSigning => Self::Unreadable,
            Unwritable(_) => Self::Unwritable,
            Signer(_) => Self::Signer,
            ReservedMessage | UnknownAlgorithm(_) | Unsupported(_) | InvalidKey(_) | InvalidArgument(_) => {
                Self::Malformed
            }
            Malformed(_) | WrongKind { .. } | NewerFormat(_) => Self::Malformed,
        }
    }

    /// Whether everything could be read, and the verdict is that it does not verify.
    pub fn is_rejection(self) -> bool {
        use Code::*;
        match self {
            Changed | Added | Removed | Unlisted | Untrusted | Unpinned | Revoked | Name | Comment | Time
            | Threshold => true,
            Missing | Unreadable | Unwritable | Malformed | Limit | Signer => false,
        }
    }

    /// Its name in lower case, as the command's JSON has it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Changed => "changed",
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Unlisted => "unlisted",
            Self::Untrusted => "untrusted",
            Self::Unpinned => "unpinned",
            Self::Revoked => "revoked",
            Self::Name => "name",
            Self::Comment => "comment",
            Self::Time => "time",
            Self::Threshold => "threshold",
            Self::Missing => "missing",
            Self::Unreadable => "unreadable",
            Self::Unwritable => "unwritable",
            Self::Malformed => "malformed",
            Self::Limit => "limit",
            Self::Signer => "signer",
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.word())
    }
}
