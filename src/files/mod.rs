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
//! A release tool signs a file or folder, and its users need only the key's fingerprint:
//!
//! ```
//! use qtesla::files::{Claims, FileSigner, Policy, TrustedKeys};
//! use qtesla::{Algorithm, Randomness, SigningKey};
//!
//! # let scratch = tempfile::tempdir()?;
//! # let dist = scratch.path().join("dist");
//! # std::fs::create_dir(&dist)?;
//! # std::fs::write(dist.join("app"), "app")?;
//! // To load the file that `qtesla keygen` wrote, use `SigningKey::from_armor`.
//! let key = SigningKey::generate(Algorithm::default().with_ed25519()?)?;
//! let signer = FileSigner::new(&key, Randomness::Fresh);
//! signer.sign_path(&dist, &Claims::now().with_comment("1.0")?)?;
//!
//! let trusted = TrustedKeys::from_fingerprints([signer.fingerprint()]);
//! trusted.verify_path(&dist, &Policy::default().with_comment("1.0"))?;
//! # Ok::<(), qtesla::Error>(())
//! ```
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
//!
//! `docs/formats.md` describes the file formats.

pub(crate) mod disk;
pub(crate) mod folder;
pub(crate) mod format;
pub(crate) mod hashing;
pub(crate) mod lists;
pub(crate) mod sign;
#[cfg(test)]
mod tests;
pub(crate) mod trust;
pub(crate) mod verify;
pub(crate) mod warning;

pub use folder::Folder;
pub use format::{Claims, SignatureFile};
pub use hashing::{Digester, FileDigest};
pub use lists::MAX_LIST_BYTES;
pub use sign::{FileSigner, PathSigner, Signed};
pub use trust::{ExpectedName, Policy, TrustedKeys, Verified};
pub use verify::{PathVerifier, Verdict, VerifiedEntry, VerifiedList};
pub use warning::{Warning, Warnings};

pub use crate::error::Difference;
