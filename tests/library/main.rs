//! The public API, as a Rust program uses it.

mod engine;

mod keys;
mod ml_dsa;
#[cfg(unix)]
mod paths;
mod properties;
#[cfg(feature = "policy")]
mod signers;

mod trust;
#[cfg(feature = "policy")]
mod updating;

use qtesla::SigningKey;

fn key(set: &str, seed: u8) -> SigningKey {
    SigningKey::from_seed(set.parse().unwrap(), &[seed; 32])
}
