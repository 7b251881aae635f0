//! The content of a file that may hold a secret.

use std::ops::Deref;
use std::{fmt, io};

use crate::secret::wipe;

/// The bytes that [`Place::read`](super::Place::read) returns. They may be secret, so they are wiped from
/// memory when dropped.
// `Zeroizing` would wipe them one at a time, which for a public key file takes as long as decoding it.
#[derive(Default)]
pub(crate) struct Contents(pub(super) Vec<u8>);

impl Contents {
    pub(super) fn zeros(count: usize) -> io::Result<Self> {
        let mut bytes = Vec::new();
        bytes.try_reserve_exact(count)?;
        bytes.resize(count, 0);
        Ok(Self(bytes))
    }

    pub(super) fn truncate(&mut self, length: usize) {
        wipe(&mut self.0[length..]);
        self.0.truncate(length);
    }
}

impl Drop for Contents {
    fn drop(&mut self) {
        self.truncate(0);
    }
}

impl Deref for Contents {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl fmt::Debug for Contents {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Contents").finish_non_exhaustive()
    }
}

impl AsRef<[u8]> for Contents {
    fn as_ref(&self) -> &[u8] {
        self
    }
}
