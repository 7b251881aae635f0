//! Tests of what only the command calls. Those of the public API are in `tests/library/`.

#[cfg(unix)]
mod folders;
mod formats;
mod threads;

use crate::SigningKey;

fn key(set: &str, seed: u8) -> SigningKey {
    SigningKey::from_seed(set.parse().unwrap(), &[seed; 32])
}
