//! A manifest's limits.

use crate::files::disk::Limit;
use crate::{Error, Result};

/// More files than this are past the limit in bytes anyway. Links are not, and would take more memory.
const MOST_ENTRIES: usize = 2_000_000;

/// Counts entries toward a manifest's limits while they are gathered, before they fill the memory.
#[derive(Debug, Default)]
pub(crate) struct Budget {
    entries: usize,
    bytes: usize,
}

impl Budget {
    /// `bytes` are the fewest that the entry's line can have, or none if it needs no new line.
    pub(crate) fn spend(&mut self, bytes: usize) -> Result<()> {
        (self.entries, self.bytes) = (self.entries + 1, self.bytes + bytes);
        check_count(self.entries)?;
        if self.bytes > Limit::MANIFEST.bytes() {
            return Err(Error::past_limit("the list of its entries", "256 MiB for a manifest"));
        }
        Ok(())
    }

    /// `target` is that of a link.
    pub(crate) fn fewest_bytes(path: &[u8], target: Option<&[u8]>) -> usize {
        path.len() + target.map_or(" 0 \n".len() + 128, |target| " -> \n".len() + target.len())
    }
}

pub(super) fn check_count(entries: usize) -> Result<()> {
    if entries <= MOST_ENTRIES { Ok(()) } else { Err(Error::past_limit("the number of entries", MOST_ENTRIES)) }
}
