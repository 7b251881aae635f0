//! Sign and verify files, folders and messages with the post-quantum schemes qTESLA and ML-DSA.
//!
//! qTESLA is **not a standard**, three of its parameter sets were withdrawn, and this code has not
//! been audited. [`Algorithm::with_ed25519`] adds an Ed25519 signature, so that a forger has to break
//! both. If you need a standard, use `ML-DSA-44`, `ML-DSA-65` or `ML-DSA-87`.
//!
//! A program that updates itself holds the fingerprint that `qtesla keygen` printed. It verifies a downloaded
//! file, with the `.qsig` next to it, in one call:
//!
//! ```
//! use qtesla::Code;
//! use qtesla::files::{Policy, TrustedKeys};
//!
//! # let folder = tempfile::tempdir()?;
//! # let (download, built_at) = (folder.path().join("app"), 1_600_000_000);
//! # std::fs::write(&download, "app")?;
//! # let signer = qtesla::files::FileSigner::new(&qtesla::SigningKey::generate(Default::default())?, qtesla::Randomness::Fresh);
//! # signer.sign_path(&download, &qtesla::files::Claims::now())?;
//! # let fingerprint = signer.fingerprint().to_string();
//! let trusted = TrustedKeys::from_fingerprints([fingerprint.parse()?]);
//! // `built_at` is when this program was built, in seconds since 1970.
//! match trusted.verify_path(download, &Policy::default().with_since(built_at)) {
//!     Ok(signatures) => println!("installing {:?}", signatures[0].claims().comment()),
//!     Err(error) if error.code() == Code::Time => println!("the mirror offers an older release"),
//!     Err(error) => return Err(error),
//! }
//! # Ok::<(), qtesla::Error>(())
//! ```
//!
//! Keys can also sign messages in memory:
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
//! | To do this | See |
//! |---|---|
//! | Sign and verify files and folders, as the `qtesla` command does | [`files`] |
//! | Check a download against a signed manifest while it arrives | [`files::TrustedKeys::verify_manifest`] |
//! | Require several signers, or load a policy file | [`files::TrustedKeys`] |
//! | Sign or verify many messages with one key | [`SigningKey::prepare`], [`VerifyingKey::prepare`] |
//! | Sign or verify a message that arrives in pieces | [`MessageStream`] |
//! | Exchange a key with NewHope | [`kex`] |
//! | Use threads, or choose the CPU implementation | [`Engine`] |
//!
//! `examples/updater.rs` is a complete updater. The keys also implement the traits of the [`signature`] crate.
//!
//! The Cargo feature `cli`, which is on by default, builds the command. A library user can turn it off,
//! and turn on `policy` to load policy files.
//!
//! In an optimized build, a thread needs a stack of 128 KiB for qTESLA, TESLA and TESLA#, and of
//! 512 KiB for ML-DSA. Rust's own threads have 2 MiB, but one that C or Java starts may have less.

// The build with the command finds dead code. Without it, what only the command calls would count too.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod core;
mod encoding;
mod error;
pub mod files;
#[cfg(feature = "fuzzing")]
#[doc(hidden)]
pub mod fuzzing;
pub mod kex;
mod keys;
mod kind;
mod secret;
#[cfg(feature = "cli")]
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
use crate::kind::Kind;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
