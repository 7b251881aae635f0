//! Signatures with the lattice-based qTESLA scheme, the rest of its family, and ML-DSA.
//!
//! qTESLA is **no standard**, three of its parameter sets were withdrawn, and this code has not
//! been audited. [`Algorithm::with_ed25519`] pairs it with a signature that is established, and
//! `ML-DSA-44`, `ML-DSA-65` and `ML-DSA-87` are its standardized relative.
//!
//! A program that updates itself checks a download, be it a file or a folder, in one call:
//!
//! ```
//! use qtesla::files::{Policy, TrustedKeys};
//!
//! # let release_key = include_str!("../tests/fixtures/v1/hybrid.pub");
//! # let (download, built_at) = ("tests/fixtures/v1/message.txt", 1_600_000_000);
//! let trusted = TrustedKeys::from_armor(release_key)?;
//! match trusted.verify_path(download, &Policy::default().with_since(built_at)) {
//!     Ok(signatures) => println!("installing {:?}", signatures[0].claims().comment()),
//!     Err(error) if error.code() == "time" => println!("the mirror offers an older release"),
//!     Err(error) => return Err(error),
//! }
//! # Ok::<(), qtesla::Error>(())
//! ```
//!
//! Keys also sign bare messages:
//!
//! ```
//! use qtesla::{Algorithm, SigningKey, VerifyingKey};
//!
//! let key = SigningKey::generate(Algorithm::default())?;
//! let signature = key.sign(b"version 1.0")?;
//!
//! let public = VerifyingKey::from_armor(key.verifying_key().to_armor())?;
//! assert!(public.verify(b"version 1.0", &signature).is_ok());
//! assert!(public.verify(b"version 6.6", &signature).is_err());
//! # Ok::<(), qtesla::Error>(())
//! ```
//!
//! | For | See |
//! |---|---|
//! | many messages with one key | [`SigningKey::prepare`], [`VerifyingKey::prepare`] |
//! | a message in pieces | [`MessageStream`] |
//! | signing files and folders as the `qtesla` command does | [`files::FileSigner::sign_path`], [`files`] |
//! | one download, against a signed manifest | [`files::TrustedKeys::verify_download`] |
//! | a download as it arrives | [`files::Digester`], [`files::VerifiedList`] |
//! | NewHope key exchange | [`kex`] |
//! | threads, or another back end | [`Engine`] |
//!
//! The keys also implement the traits of the [`signature`] crate.
//!
//! In an optimized build, a thread needs a stack of 128 KiB for qTESLA, TESLA and TESLA#, and of
//! 512 KiB for ML-DSA. Rust's own threads have 2 MiB; one that C or Java starts may have less.

mod core;
mod encoding;
mod error;
pub mod files;
#[doc(hidden)]
pub mod internal;
pub mod kex;
mod keys;
mod kind;
mod secret;
mod sets;

pub use signature;
pub use zeroize::Zeroizing;

pub use crate::core::backend::Backend;
pub use crate::core::engine::Engine;
pub use crate::core::scheme::Status;
pub use crate::error::{Code, Error, Result};
pub use crate::keys::{
    Algorithm, Fingerprint, KeyName, MessageStream, PreparedSigningKey, PreparedVerifyingKey, Randomness, Signature,
    SigningKey, VerifyingKey,
};
pub use crate::kind::Kind;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
