//! The causes that programs can tell apart.

use std::fmt;
use std::io::ErrorKind;

use super::Error;

/// The cause of an [`Error`], for programs to match on. Unlike the wording of a message, it is stable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// The content is not what was signed.
    Changed,
    /// A folder contains an entry that is not in its manifest.
    Added,
    /// An entry of the manifest is missing from the folder.
    Removed,
    /// A signed list has no entry for a file, or has several that could match.
    Unlisted,
    /// None of the signatures is from a trusted key.
    Untrusted,
    /// No trusted key has a pinned fingerprint.
    Unpinned,
    /// The signer's key is revoked.
    Revoked,
    /// The file was signed under a different name.
    Name,
    /// The file was signed with a different comment.
    Comment,
    /// The signature is too old, is dated in the future, or was made after its key was retired.
    Time,
    /// Too few signers have signed, or a required signer has not.
    Threshold,
    /// A file does not exist.
    Missing,
    /// A file could not be read or unlocked.
    Unreadable,
    /// A file could not be written, or writing it would have destroyed other data.
    Unwritable,
    /// An input is not in the expected format.
    Malformed,
    /// An input exceeds a limit.
    Limit,
    /// An external signer failed, or did not return a valid signature.
    Signer,
}

impl Code {
    /// Returns the code of `error`.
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

    /// Whether this means that verification ran and failed. Other codes mean that something prevented the
    /// check.
    pub fn is_rejection(self) -> bool {
        use Code::*;
        match self {
            Changed | Added | Removed | Unlisted | Untrusted | Unpinned | Revoked | Name | Comment | Time
            | Threshold => true,
            Missing | Unreadable | Unwritable | Malformed | Limit | Signer => false,
        }
    }

    /// The code's name in lower case, as it appears in the command's JSON.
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
