//! The causes that programs can tell apart, and the finer ones that our own code does.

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
    /// The same, if the trusted keys were given by fingerprint. Or `pin` left no key.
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
    /// A file does not exist, a signature file lacks a pinned key, or there was no file to check.
    Missing,
    /// A file could not be read or unlocked.
    Unreadable,
    /// A file could not be written, or writing it would have destroyed other data.
    Unwritable,
    /// An input is not in the expected format, or must not be signed.
    Malformed,
    /// An input exceeds a limit.
    Limit,
    /// An external signer failed, or did not return a valid signature.
    Signer,
}

impl Code {
    /// Returns the code of `error`.
    pub fn of(error: &Error) -> Self {
        error.code()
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

/// A [`Code`], split where other code must tell its cases apart, for example to choose a hint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cause {
    InvalidSignature,
    /// No trusted key makes raw signatures of this length.
    SignatureLength,
    WrongChecksum,
    /// `found` is `None` for a stream that is longer than listed.
    WrongSize {
        found: Option<u64>,
        listed: u64,
    },
    /// An entry has another type, or another target.
    WrongEntry,
    Added,
    Removed,
    /// A folder differs from its manifest.
    Differs(Code),
    Unlisted,
    AmbiguousEntry,
    Untrusted,
    Unpinned,
    Revoked,
    WrongName,
    WrongComment,
    WrongTime,
    TooFewSigners,
    /// So few keys are trusted that no file could meet the threshold.
    TooFewKeys,
    /// Only a list was verified, and no file that it stands for.
    OnlyAList,
    /// What is to be signed must not be released without these allowances, if at all.
    Unfit(Allowances),
    OthersHaveAnotherComment,
    OthersSignedOlderContent,
    NoManifestToCompare,
    /// A manifest would change, and its signature would no longer match.
    SignedManifest,
    /// The signature file that is to be extended is malformed.
    DamagedOutput,
    AnotherFilesSignature,
    /// A signature file does not carry a key that is pinned.
    MissingKey,
    Io(ErrorKind),
    Unreadable,
    WrongPassphrase,
    Unwritable(ErrorKind),
    Malformed,
    /// A file has another kind of block than is needed.
    WrongKind,
    NewerFormat,
    /// Options or arguments that do not go together. The command reports wrong usage.
    Usage,
    /// The folder that is verified holds a file that says whom to trust. That is wrong usage too.
    TrustFromInside,
    /// Another program's key is encrypted.
    EncryptedKey,
    /// A raw message starts like the message of a file signature.
    ReservedMessage,
    Limit,
    Signer,
}

/// What may be signed, although it is rarely meant to be released.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Allowances {
    pub(crate) secret_keys: bool,
    pub(crate) outside_links: bool,
    pub(crate) lfs_pointers: bool,
}

impl Cause {
    pub(super) fn code(self) -> Code {
        use Cause::*;
        match self {
            InvalidSignature | SignatureLength | WrongChecksum | WrongSize { .. } | WrongEntry => Code::Changed,
            OthersSignedOlderContent => Code::Changed,
            Added => Code::Added,
            Removed => Code::Removed,
            Differs(code) => code,
            Unlisted | AmbiguousEntry => Code::Unlisted,
            Untrusted => Code::Untrusted,
            Unpinned => Code::Unpinned,
            Revoked => Code::Revoked,
            WrongName => Code::Name,
            WrongComment | OthersHaveAnotherComment => Code::Comment,
            WrongTime => Code::Time,
            TooFewSigners | TooFewKeys => Code::Threshold,
            Io(ErrorKind::NotFound | ErrorKind::NotADirectory) | MissingKey | OnlyAList | NoManifestToCompare => {
                Code::Missing
            }
            Io(ErrorKind::OutOfMemory) | Limit => Code::Limit,
            Io(_) | Unreadable | WrongPassphrase => Code::Unreadable,
            Unwritable(_) | SignedManifest | AnotherFilesSignature => Code::Unwritable,
            Malformed | WrongKind | NewerFormat | Usage | TrustFromInside | EncryptedKey | ReservedMessage => {
                Code::Malformed
            }
            Unfit(_) | DamagedOutput => Code::Malformed,
            Signer => Code::Signer,
        }
    }
}
