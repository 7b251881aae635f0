//! Signing and verifying files and folders as the `qtesla` command does. `docs/formats.md` has the bytes.
//!
//! | For | In one call | With every option |
//! |---|---|---|
//! | signing a file or folder | [`FileSigner::sign_path`] | [`PathSigner`] |
//! | verifying one | [`TrustedKeys::verify_path`] | [`PathVerifier`] |
//! | one download, against a signed manifest | [`TrustedKeys::verify_download`] | [`VerifiedList`] |
//! | listing a folder without a key | [`Folder::manifest`] | [`Writer::write_manifest_of`], [`Merger`] |
//! | signing with a key that is elsewhere | [`FileSigner::external`] | |
//!
//! Content that is not on a disk goes by its digest. A digest has no name, so the policy gives it:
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

pub use disk::{Companion, Contents, FileStamp, Limit, Notice, Output, Place, Writer, pause_writing};
pub use folder::Folder;
pub use format::{Claims, MAX_FILE_BYTES, PublicKeyFile, SecretKeyFile, SignatureFile, Summary, inspect};
pub use hashing::schedule::{Sharing, for_each_file};
pub use hashing::{Digester, FileDigest, Progress, Progress as FolderProgress};
pub use lists::{ChecksumEntry, ChecksumList, ListedFile, Listing, MAX_LIST_BYTES, Manifest, Merger};
pub use sign::{FileSigner, PathSigner, Signed};
pub use trust::{ExpectedName, Policy, TrustedKeys, Verified};
pub use verify::{PathVerifier, Verdict, VerifiedEntry, VerifiedList, VerifiedManifest};
pub use warning::{Concern, Warning, Warnings};

pub use crate::error::Difference;
