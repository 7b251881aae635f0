//! `qtesla sign`.

mod advice;
mod basics;
mod contents;
mod manifests;
mod other_signers;
mod outputs;
mod require;
pub mod signer;
