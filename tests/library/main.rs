//! The public API, as a Rust program uses it.

mod engine;
#[cfg(unix)]
mod folders;
mod keys;
mod ml_dsa;
mod properties;
#[cfg(feature = "policy")]
mod signers;
mod threads;
mod trust;
#[cfg(feature = "policy")]
mod updating;

use qtesla::SigningKey;

fn key(set: &str, seed: u8) -> SigningKey {
    SigningKey::from_seed(set.parse().unwrap(), &[seed; 32])
}
