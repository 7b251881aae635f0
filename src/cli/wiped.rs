//! The content of a file that may hold a secret.

use std::io;
use std::ops::{Deref, DerefMut};

/// Bytes that never move, and are wiped when dropped. `Zeroizing` would wipe them one at a time,
/// which for a public key file takes as long as decoding it.
#[derive(Default)]
pub struct Wiped(Vec<u8>);

impl Wiped {
    pub fn zeros(count: usize) -> io::Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(count)?;
        bytes.resize(count, 0);
        Ok(Self(bytes))
    }

    pub fn truncate(&mut self, length: usize) {
        self.0[length..].fill(0);
        zeroize::optimization_barrier(&self.0[length..]);
        self.0.truncate(length);
    }
}

impl Drop for Wiped {
    fn drop(&mut self) {
        self.truncate(0);
    }
}

impl Deref for Wiped {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl DerefMut for Wiped {
    fn deref_mut(&mut self) -> &mut [u8] {
        &mut self.0
    }
}

impl AsRef<[u8]> for Wiped {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
