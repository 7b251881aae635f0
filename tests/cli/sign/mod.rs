//! `qtesla sign`.

mod advice;
mod basics;
mod carried_keys;
mod contents;
mod generated;
mod manifests;
mod other_signers;
mod outputs;
mod require;
pub mod signer;
mod time;
