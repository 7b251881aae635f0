//! Sign and verify files and folders, as the `qtesla` command does.
//!
//! Verifying starts with [`TrustedKeys`], and signing with [`FileSigner`].
//!
//! | To do this | In one call | With every option |
//! |---|---|---|
//! | Verify a file or folder | [`TrustedKeys::verify_path`] | [`PathVerifier`] |
//! | Verify a downloaded file against a signed manifest | [`TrustedKeys::verify_download`] | [`PathVerifier::manifest`] |
//! | Verify a download while it arrives | [`TrustedKeys::verify_manifest`], then [`VerifiedEntry::check`] | |
//! | Sign a file or folder | [`FileSigner::sign_path`] | [`PathSigner`] |
//! | Sign with a key in a hardware token or a key service | [`FileSigner::external`] | |
//!
//! Most programs need only the types on this page. [`parts`] has digests, key files and unverified lists, and
//! [`plumbing`] has the command's file handling. `docs/formats.md` describes the file formats.
//!
//! Content that is not on disk is signed and verified by its digest. A digest has no file name, so
//! the policy must say which name to expect:
//!
//! ```
//! use qtesla::files::{Claims, ExpectedName, FileDigest, FileSigner, Policy, SignatureFile, TrustedKeys};
//! use qtesla::{Algorithm, Randomness, SigningKey};
//!
//! let key = SigningKey::generate(Algorithm::default().with_ed25519()?)?;
//! let digest = FileDigest::of_bytes(b"the release");
//! let claims = Claims::at(1_700_000_000)?.with_name(b"app.tar.gz")?.with_comment("version 1.0")?;
//! let qsig = FileSigner::new(&key, Randomness::Fresh).sign(&digest, &claims)?.to_armor();
//!
//! let mut trusted = TrustedKeys::new();
//! trusted.add_armor(key.verifying_key().to_armor())?;
//! let policy = Policy::new(ExpectedName::OfFile(b"app.tar.gz"));
//! let verified = trusted.verify(&SignatureFile::parse(qsig)?, &digest, &policy)?;
//! assert_eq!(verified[0].claims().comment(), Some("version 1.0"));
//! # Ok::<(), qtesla::Error>(())
//! ```

mod disk;
pub(crate) mod folder;
pub(crate) mod format;
mod hashing;
pub(crate) mod lists;
pub(crate) mod sign;
pub(crate) mod trust;
pub(crate) mod verify;
mod warning;

pub use folder::Folder;
pub use format::Claims;
#[doc(no_inline)]
pub use parts::*;
#[doc(no_inline)]
pub use plumbing::*;
pub use sign::{FileSigner, PathSigner, Signed};
pub use trust::{Policy, TrustedKeys, Verified};
pub use verify::{PathVerifier, Verdict, VerifiedEntry, VerifiedList};
pub use warning::Warnings;

/// The parts that signing and verifying are built from: digests, key and signature files, lists, and the
/// details of a result.
///
/// Parsing a file here does not verify it. Each item is also available directly in [`files`](crate::files).
pub mod parts {
    pub use crate::error::Difference;
    pub use crate::files::format::{MAX_FILE_BYTES, PublicKeyFile, SecretKeyFile, SignatureFile, Summary, inspect};
    pub use crate::files::hashing::{Digester, FileDigest};
    pub use crate::files::lists::{ChecksumEntry, ChecksumList, ListedFile, Listing, MAX_LIST_BYTES, Manifest, Merger};
    pub use crate::files::trust::ExpectedName;
    pub use crate::files::verify::VerifiedManifest;
    pub use crate::files::warning::{Concern, Warning};
}

/// Low-level file handling: pipes and standard streams, atomic writes, progress, and work on many files.
///
/// You need this only to build a tool like the `qtesla` command. Each item is also available directly in
/// [`files`](crate::files).
pub mod plumbing {
    pub use crate::files::disk::{Companion, Contents, FileStamp, Limit, Notice, Output, Place, Writer, pause_writing};
    pub use crate::files::hashing::schedule::{Sharing, for_each_file};
    pub use crate::files::hashing::{Progress, Progress as FolderProgress};
}
