//! A file's digest, from pieces that the caller is handed.

use std::{fmt, io};

use super::FileDigest;
use crate::Engine;
use crate::core::backend::Kernels;
use crate::core::xof::kt256::{self, LEAF_BYTES, Root};

/// Enough leaves to fill every back end's lanes.
const STRETCH_BYTES: usize = 16 * LEAF_BYTES;

/// Computes a [`FileDigest`] piece by piece, in constant memory. Pass the result to
/// [`VerifiedEntry::check_digest`](crate::files::VerifiedEntry::check_digest) or
/// [`TrustedKeys::verify`](crate::files::TrustedKeys::verify).
///
/// ```
/// use qtesla::files::{Digester, FileDigest};
///
/// let mut digester = Digester::new();
/// std::io::copy(&mut &b"the release"[..], &mut digester)?;
/// assert_eq!(digester.finish(), FileDigest::of_bytes(b"the release"));
/// # Ok::<(), std::io::Error>(())
/// ```
pub struct Digester {
    kernels: Kernels,
    /// Once the first leaf is whole.
    root: Option<Root>,
    pending: Vec<u8>,
}

impl Digester {
    /// Starts with no content.
    pub fn new() -> Self {
        Self { kernels: Engine::current().kernels, root: None, pending: Vec::new() }
    }

    /// Appends `bytes` to the content.
    pub fn update(&mut self, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let wanted = if self.root.is_some() { STRETCH_BYTES } else { LEAF_BYTES };
            let (piece, rest) = bytes.split_at(bytes.len().min(wanted - self.pending.len()));
            self.pending.extend(piece);
            bytes = rest;
            if self.pending.len() == wanted {
                match &mut self.root {
                    Some(root) => root.add(&kt256::hash_stretch(self.kernels, &self.pending, false)),
                    None => self.root = self.pending.first_chunk().map(|head| Root::new(self.kernels, head)),
                }
                self.pending.clear();
            }
        }
    }

    /// Returns the digest of all the content.
    pub fn finish(self) -> FileDigest {
        let Some(mut root) = self.root else { return FileDigest(kt256::of_short(self.kernels, &self.pending)) };
        root.add(&kt256::hash_stretch(self.kernels, &self.pending, true));
        FileDigest(root.finish())
    }
}

impl Default for Digester {
    fn default() -> Self {
        Self::new()
    }
}

impl io::Write for Digester {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for Digester {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Digester").finish_non_exhaustive()
    }
}
