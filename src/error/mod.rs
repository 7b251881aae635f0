//! What can go wrong.

mod code;
mod wording;

use std::fmt;
use std::path::{Path, PathBuf};

pub use code::Code;
use wording::{account, after_semicolon, date, entries_fail, list, naming, objection, shortfall, whole};

use crate::encoding::Malformed;
use crate::{Fingerprint, KeyName, Kind};

/// The result of this library's operations.
pub type Result<T> = std::result::Result<T, Error>;

const UNKNOWN_NAME: &str =
    "none, as a digest has no name: give one with Policy::new(ExpectedName::OfFile(name)), or use verify_path";

/// Why an operation failed. The wording of messages may change; no message holds a secret.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The signature is not this key's signature of this content.
    #[error("the signature does not match")]
    InvalidSignature,

    /// No trusted key makes raw signatures as long as this one.
    #[error("no trusted key makes raw signatures of this length, {0} bytes")]
    SignatureLength(usize),

    /// A raw message starts as the messages of file signatures do.
    #[error("a raw message may not start with \"qtesla file signature\" and a zero byte, which mark file signatures")]
    ReservedMessage,

    /// None of the signers is trusted.
    #[error("signed by {}, but the trusted keys are: {}", list(signers), list(&whole(names)))]
    #[non_exhaustive]
    UntrustedSigner {
        /// The keys that the signatures claim to be from.
        signers: Vec<Fingerprint>,
        /// The keys that would count.
        trusted: Vec<Fingerprint>,
        /// The same, with their labels.
        names: Vec<KeyName>,
    },

    /// The signer's key is revoked.
    #[error("the key {signer} is revoked{}", reason.as_ref().map_or(String::new(), |reason| format!(": {reason}")))]
    #[non_exhaustive]
    Revoked {
        /// The key that the signature claims to be from.
        signer: KeyName,
        /// What the list of revoked keys says.
        reason: Option<String>,
    },

    /// A signature is valid, but was made for another name.
    #[error(
        "signed {}, but expected {}",
        naming(signed, "with no name"),
        naming(expected, if *is_unknown { UNKNOWN_NAME } else { "none, as a stream has no name" })
    )]
    #[non_exhaustive]
    WrongName {
        /// The name in the signature.
        signed: Option<Vec<u8>>,
        /// The name that was asked for, or `None` for a stream.
        expected: Option<Vec<u8>>,
        /// Whether the policy asked for a file's own name, where only a digest was given.
        is_unknown: bool,
    },

    /// A signature is valid, but has another comment.
    #[error("signed with the comment {signed:?}, but expected {expected:?}")]
    #[non_exhaustive]
    WrongComment {
        /// The comment in the signature, which may be empty.
        signed: String,
        /// The comment that was asked for.
        expected: String,
    },

    /// A signature is valid, but too old, or from more than a day in the future.
    #[error("signed at {}, which is {}", date(*signed), objection(*signed, *since))]
    #[non_exhaustive]
    WrongTime {
        /// The time in the signature, in seconds since 1970.
        signed: u64,
        /// The earliest time that counts.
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
        /// Only earlier signatures count.
        until: u64,
    },

    /// Some signatures count, but there are too few, or a required signer's is not among them.
    #[error("{}: {}", shortfall(*found, *needed, missing, *is_within_reach), account(counted, refused))]
    #[non_exhaustive]
    TooFewSigners {
        /// The distinct trusted keys with a valid signature.
        found: usize,
        /// The threshold.
        needed: usize,
        /// The required signers without a signature that counts.
        missing: Vec<String>,
        /// Whose signatures counted.
        counted: Vec<KeyName>,
        /// The other trusted or revoked signers, and why theirs did not.
        refused: Vec<(KeyName, Error)>,
        /// Whether there are as many trusted keys as are needed, each counted once and none revoked.
        is_within_reach: bool,
    },

    /// No trusted key has a pinned fingerprint.
    #[error("no key has a pinned fingerprint; the keys are: {}", list(&whole(names)))]
    #[non_exhaustive]
    NoPinnedKey {
        /// The keys that there are.
        keys: Vec<Fingerprint>,
        /// The same, with their labels.
        names: Vec<KeyName>,
    },

    /// A key has the lattice half of another, whose signature has counted.
    #[error("it is the same lattice key as one that counted")]
    SameKey,

    /// A key belongs to a signer whose signature with another key has counted.
    #[error("its signer has already been counted with another key")]
    SameSigner,

    /// A colleague's signature is required before signing, and only the signer's own is there.
    #[error("it is signed only by the key that you are signing with, which does not count")]
    OnlyOwnSignature,

    /// A file's checksum is not the listed one.
    #[error("its checksum differs from the signed list's")]
    ChecksumMismatch,

    /// A file's size is not the listed one.
    #[error("it has {}, but the manifest says {listed}", found.map_or("more bytes".into(), |size| format!("{size} bytes")))]
    #[non_exhaustive]
    WrongSize {
        /// Its size, or `None` for a stream that was not read to its end.
        found: Option<u64>,
        /// The size in the manifest.
        listed: u64,
    },

    /// An entry is another kind of thing than the manifest says, or a link to somewhere else.
    #[error("{0}")]
    WrongEntry(String),

    /// A folder has an entry that its manifest lacks.
    #[error("it was added: the manifest does not list it")]
    Added,

    /// A folder lacks an entry of its manifest.
    #[error("it was removed: the manifest lists it")]
    Removed,

    /// A signed list has no entry for a file.
    #[error("it is not listed")]
    Unlisted,

    /// Several entries of a signed list could be meant. These are their paths, or the first hundred.
    #[error("it could be any of the entries {}", list(&.0.iter().map(|path| String::from_utf8_lossy(path)).collect::<Vec<_>>()))]
    AmbiguousEntry(Vec<Vec<u8>>),

    /// Another error, and the file that it is about.
    #[error("{}: {cause}{}", path.display(), after_semicolon(hint))]
    #[non_exhaustive]
    InFile {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        #[source]
        cause: Box<Error>,
        /// The likely slip behind it.
        hint: Option<String>,
    },

    /// Another error, and the line of a policy that it is about.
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

    /// The algorithm does not offer what was asked for.
    #[error("{0}")]
    Unsupported(String),

    /// A packed key has the wrong length, or values that no honest key has.
    #[error("{0}")]
    InvalidKey(String),

    /// A name, comment, time or passphrase cannot be used.
    #[error("{0}")]
    InvalidArgument(String),

    /// A file or message does not follow its format.
    #[error("{0}")]
    Malformed(String),

    /// A file holds one kind of thing where another is needed.
    #[error("this is a {found}, but a {needed} is needed")]
    #[non_exhaustive]
    WrongKind {
        /// What the file holds.
        found: Kind,
        /// What was asked for.
        needed: Kind,
    },

    /// A file's format version or algorithm is unknown to this release.
    #[error("{0} is unknown here; a newer release of qtesla may read it")]
    NewerFormat(String),

    /// An input is past one of the limits of `docs/formats.md`.
    #[error("{0}")]
    PastLimit(String),

    /// The secret key is protected, and no passphrase was given.
    #[error("the secret key needs its passphrase")]
    PassphraseRequired,

    /// The secret key did not decrypt.
    #[error("wrong passphrase, or the key was altered")]
    WrongPassphrase,

    /// A new signature did not verify, which points to a fault in the machine.
    #[error("the new signature failed its own check and was discarded; this machine may be faulty")]
    Fault,

    /// A regular file grew or shrank while it was read.
    #[error("its size changed while it was being read")]
    SizeChanged,

    /// A regular file was written to while it was read, and kept its size.
    #[error("it was changed while it was being read")]
    ContentChanged,

    /// A file got other content between being read and its signature being written.
    #[error("it was changed while it was being signed, so the signature was not written")]
    ChangedWhileSigning,

    /// The source of random bytes failed.
    #[error("no random bytes are to be had: {0}")]
    Randomness(String),

    /// Reading failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),

    /// Writing failed, or was refused because something would be lost.
    #[error(transparent)]
    Unwritable(std::io::Error),

    /// A folder is not as its manifest says.
    #[error("{} against {}", entries_fail(differences.len()), manifest.display())]
    #[non_exhaustive]
    Differs {
        /// Where the manifest is.
        manifest: PathBuf,
        /// Each entry that fails, in the order of their paths.
        differences: Vec<Difference>,
    },

    /// An [external](crate::files::FileSigner::external) signer failed, now or before, or gave no valid signature.
    #[error("{0}")]
    Signer(String),
}

/// An entry of a folder that is not as the manifest says, or that could not be read.
#[derive(Debug)]
#[non_exhaustive]
pub struct Difference {
    /// Its path within the folder, with `/` between the components.
    pub path: Vec<u8>,
    /// What is wrong with it.
    pub cause: Error,
    /// The likely slip behind it.
    pub hint: Option<String>,
}

impl Difference {
    /// The position of the first rejection, or else of the first of all.
    pub(crate) fn worst(all: &[Self]) -> Option<usize> {
        (0..all.len()).min_by_key(|&position| !all[position].cause.is_rejection())
    }
}

impl Error {
    /// Whether everything could be read, and the verdict is that it does not verify.
    pub fn is_rejection(&self) -> bool {
        Code::of(self).is_rejection()
    }

    /// The [word](Code::word) of its [`Code`], such as `changed` or `missing`. Later releases may add words.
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
        Self::PastLimit(format!("{what} is past the limit of {limit}"))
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
