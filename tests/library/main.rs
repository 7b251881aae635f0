//! The public API, as a Rust program uses it.

mod engine;
#[cfg(unix)]
mod folders;
mod keys;
mod ml_dsa;
mod properties;
mod threads;
mod trust;

use qtesla::SigningKey;

fn key(set: &str, seed: u8) -> SigningKey {
    SigningKey::from_seed(set.parse().unwrap(), &[seed; 32])
}
