//! Errors.
//!
//! A message says what is wrong. If there is a remedy, it follows after a semicolon, and the command prints
//! it as a hint. Where an error is only a string, put any text from outside in double quotes, and none in
//! the remedy.

mod code;
mod wording;

use std::fmt;
use std::path::{Path, PathBuf};

pub use code::Code;
pub use wording::problem_and_hint;
use wording::{
    account, after_semicolon, date, entries_differ, list, list_of_paths, naming, objection, shortfall, size_or_more,
    whole,
};

use crate::encoding::Malformed;
use crate::{Fingerprint, KeyName, Kind};

/// The result of this library's operations.
pub type Result<T> = std::result::Result<T, Error>;

const STREAM_NAME: &str = "a stream has no name to compare with";
const UNKNOWN_NAME: &str =
    "no name was given to compare with; use Policy::new(ExpectedName::OfFile(name)), or call verify_path";

/// Why an operation failed.
///
/// To handle a failure in a program, use [`Code::of`], because the wording of messages may change. The
/// message includes the cause, and never contains a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not valid for this key and this content.
    #[error("the signature does not match")]
    InvalidSignature,

    /// No trusted key makes raw signatures of this length.
    #[error("the raw signature has {0} bytes, which does not match any trusted key's algorithm")]
    SignatureLength(usize),

    /// A raw message starts with the prefix that is reserved for file signatures.
    #[error("a raw message may not start with \"qtesla file signature\" and a zero byte, a prefix reserved for files")]
    ReservedMessage,

    /// None of the signers is trusted.
    #[error("not signed by a trusted key (signed by: {}; trusted: {})", list(signers), list(&whole(names)))]
    #[non_exhaustive]
    UntrustedSigner {
        /// The keys that the signatures claim to be from.
        signers: Vec<Fingerprint>,
        /// The keys that are trusted.
        trusted: Vec<Fingerprint>,
        /// The trusted keys, with their labels.
        names: Vec<KeyName>,
    },

    /// The signer's key is revoked.
    #[error("the key {signer} is revoked{}", reason.as_ref().map_or(String::new(), |reason| format!(": {reason}")))]
    #[non_exhaustive]
    Revoked {
        /// The key that the signature claims to be from.
        signer: KeyName,
        /// The reason that the revocation list gives.
        reason: Option<String>,
    },

    /// A signature is valid, but was made for a different file name.
    #[error(
        "signed {}, but {}",
        naming(signed, "under the name", "without a name"),
        naming(expected, "the expected name is", if *is_unknown { UNKNOWN_NAME } else { STREAM_NAME })
    )]
    #[non_exhaustive]
    WrongName {
        /// The name in the signature.
        signed: Option<Vec<u8>>,
        /// The name that was expected, or `None` for a stream.
        expected: Option<Vec<u8>>,
        /// Whether the policy asked for the file's own name, although only a digest was given.
        is_unknown: bool,
    },

    /// A signature is valid, but has a different comment.
    #[error("signed with the comment {signed:?}, but the expected comment is {expected:?}")]
    #[non_exhaustive]
    WrongComment {
        /// The comment in the signature, which may be empty.
        signed: String,
        /// The comment that was expected.
        expected: String,
    },

    /// A signature is valid, but is too old, or is dated more than a day in the future.
    #[error("signed at {}, which is {}", date(*signed), objection(*signed, *since))]
    #[non_exhaustive]
    WrongTime {
        /// The time in the signature, in seconds since 1970.
        signed: u64,
        /// The earliest time that is accepted.
        since: u64,
    },

    /// A signature is valid, but was made after its key was retired.
    #[error("signed at {}, but the key {signer} was retired at {}", date(*signed), date(*until))]
    #[non_exhaustive]
    Retired {
        /// The key.
        signer: KeyName,
        /// The time in the signature, in seconds since 1970.
        signed: u64,
        /// The time at which the key was retired.
        until: u64,
    },

    /// Some signatures are valid, but too few signers have signed, or a required signer has not.
    #[error("{} ({})", shortfall(*found, *needed, missing, *is_within_reach), account(counted, refused))]
    #[non_exhaustive]
    TooFewSigners {
        /// The number of different trusted signers with a valid signature.
        found: usize,
        /// The threshold.
        needed: usize,
        /// The required signers who have no valid signature.
        missing: Vec<String>,
        /// The keys whose signatures counted.
        counted: Vec<KeyName>,
        /// The other trusted or revoked keys that signed, and why each signature did not count.
        refused: Vec<(KeyName, Error)>,
        /// Whether enough signers are trusted, and not revoked, to meet the threshold at all.
        is_within_reach: bool,
    },

    /// No trusted key has a pinned fingerprint.
    #[error("none of the public keys has a pinned fingerprint (keys: {})", list(&whole(names)))]
    #[non_exhaustive]
    NoPinnedKey {
        /// The keys that were given.
        keys: Vec<Fingerprint>,
        /// The same keys, with their labels.
        names: Vec<KeyName>,
    },

    /// Another form of the same lattice key, such as its hybrid, has already been counted.
    #[error("the same lattice key has already been counted")]
    SameKey,

    /// The key's signer has already been counted with another key.
    #[error("this signer has already been counted with another key")]
    SameSigner,

    /// A colleague's signature is required before signing, and only the signer's own is there.
    #[error("signed only by your own key, which does not count")]
    OnlyOwnSignature,

    /// A file's content does not match its entry in a signed list.
    #[error("the content does not match the signed checksum")]
    ChecksumMismatch,

    /// A file's size does not match its entry in a manifest.
    #[error("the file has {} bytes, but the manifest says {listed}", size_or_more(*found))]
    #[non_exhaustive]
    WrongSize {
        /// The file's size, or `None` if it is a stream that is longer than listed.
        found: Option<u64>,
        /// The size in the manifest.
        listed: u64,
    },

    /// An entry has a different type than the manifest says, or is a symlink with a different target.
    #[error("{0}")]
    WrongEntry(String),

    /// A folder contains an entry that is not in its manifest.
    #[error("not in the manifest (added after signing)")]
    Added,

    /// An entry of the manifest is missing from the folder.
    #[error("in the manifest, but missing (removed after signing)")]
    Removed,

    /// A signed list has no entry for a file.
    #[error("not in the signed list")]
    Unlisted,

    /// Several entries of a signed list could match the file. This holds up to 100 of their paths.
    #[error("several entries match this file: {}", list_of_paths(.0))]
    AmbiguousEntry(Vec<Vec<u8>>),

    /// An error about one file. Most errors from [`files`](crate::files) have this form.
    ///
    /// The message is complete: it includes the cause. [`source`](std::error::Error::source) returns the
    /// cause without the path, so print the error alone rather than its whole chain.
    #[error("{}: {cause}{}", path.display(), after_semicolon(hint))]
    #[non_exhaustive]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        cause: Box<Error>,
        /// The likely reason, or what to do about it.
        hint: Option<String>,
    },

    /// An error on one line of a policy file.
    #[error("line {line}: {cause}")]
    #[non_exhaustive]
    AtLine {
        /// The line, counted from 1.
        line: usize,
        /// What is wrong there.
        cause: Box<Error>,
    },

    /// No parameter set has this name.
    #[error("{0}")]
    UnknownAlgorithm(String),

    /// The algorithm or the input does not support this operation.
    #[error("{0}")]
    Unsupported(String),

    /// A key has the wrong length, or contains values that a correctly generated key cannot have.
    #[error("{0}")]
    InvalidKey(String),

    /// An argument, such as a name, comment, time or passphrase, is not valid.
    #[error("{0}")]
    InvalidArgument(String),

    /// A file or message is not in the expected format.
    #[error("{0}")]
    Malformed(String),

    /// A file contains the wrong kind of block, such as a public key where a secret key is needed.
    #[error("this is a {found}, but a {needed} is needed")]
    #[non_exhaustive]
    WrongKind {
        /// What the file holds.
        found: Kind,
        /// What was asked for.
        needed: Kind,
    },

    /// A file's format version or algorithm is unknown to this release.
    #[error("{0} is not supported; a newer release of qtesla may be able to read it")]
    NewerFormat(String),

    /// An input exceeds one of the limits in `docs/formats.md`.
    #[error("{0}")]
    PastLimit(String),

    /// The secret key is encrypted, and no passphrase was given.
    #[error("the secret key is encrypted, and no passphrase was given")]
    PassphraseRequired,

    /// The secret key could not be decrypted.
    #[error("wrong passphrase, or the key was altered")]
    WrongPassphrase,

    /// A new signature did not verify, which suggests a hardware fault.
    #[error("the new signature failed its own check and was discarded; check this machine for faulty hardware")]
    Fault,

    /// A regular file grew or shrank while it was read.
    #[error("the file's size changed while it was being read")]
    SizeChanged,

    /// A regular file was written to while it was read, and kept its size.
    #[error("the file was changed while it was being read")]
    ContentChanged,

    /// A file was changed after it was read, and before its signature was written.
    #[error("the file was changed while it was being signed, so the signature was not written")]
    ChangedWhileSigning,

    /// The source of random bytes failed.
    #[error("the system's random source failed: {0}")]
    Randomness(String),

    /// Reading failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// Writing failed, or was refused because it would have destroyed other data.
    #[error(transparent)]
    Unwritable(std::io::Error),

    /// A folder does not match its manifest.
    #[error("{} from {}", entries_differ(differences.len()), manifest.display())]
    #[non_exhaustive]
    Differs {
        /// The path of the manifest.
        manifest: PathBuf,
        /// Each entry that differs, sorted by path.
        differences: Vec<Difference>,
    },

    /// An [external](crate::files::FileSigner::external) signer failed, now or earlier, or did not return a
    /// valid signature.
    #[error("{0}")]
    Signer(String),
}

/// An entry of a folder that does not match the manifest, or that could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The entry's path within the folder, with `/` as the separator.
    pub path: Vec<u8>,
    /// What is wrong with it.
    pub cause: Error,
    /// The likely reason, such as changed line endings.
    pub hint: Option<String>,
}

impl Difference {
    /// The position of the first rejection, or else of the first of all.
    pub(crate) fn worst(all: &[Self]) -> Option<usize> {
        (0..all.len()).min_by_key(|&position| !all[position].cause.is_rejection())
    }
}

impl Error {
    /// Whether verification ran and failed. Other errors mean that something prevented the check, such as a
    /// missing file.
    pub fn is_rejection(&self) -> bool {
        Code::of(self).is_rejection()
    }

    /// The name of the error's [`Code`], such as `changed` or `missing`. To match on it, prefer
    /// [`Code::of`].
    pub fn code(&self) -> &'static str {
        Code::of(self).word()
    }

    /// Says which file it is about, unless it does already.
    pub(crate) fn in_file(self, path: impl Into<PathBuf>) -> Self {
        match self {
            Self::InFile { .. } => self,
            _ => Self::InFile { path: path.into(), cause: Box::new(self), hint: None },
        }
    }

    /// The same, with a hint if `explain` finds one for the cause.
    pub(crate) fn explained(self, path: &Path, explain: impl FnOnce(&Self) -> Option<String>) -> Self {
        match self.in_file(path) {
            Self::InFile { path, cause, hint: None } => Self::InFile { path, hint: explain(&cause), cause },
            explained => explained,
        }
    }

    #[cfg(feature = "policy")]
    pub(crate) fn at_line(self, line: Option<usize>) -> Self {
        match line {
            Some(line) => Self::AtLine { line, cause: Box::new(self) },
            None => self,
        }
    }

    pub(crate) fn past_limit(what: &str, limit: impl fmt::Display) -> Self {
        Self::PastLimit(format!("{what} exceeds the limit of {limit}"))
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

impl From<Malformed> for Error {
    fn from(Malformed(cause): Malformed) -> Self {
        Self::Malformed(cause)
    }
}

impl From<Error> for signature::Error {
    fn from(error: Error) -> Self {
        Self::from_source(error)
    }
}
