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
            return Err(Error::past_limit("the list of entries", "256 MiB for a manifest"));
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

#[cfg(test)]
mod tests {
    use std::io::Read;

    use super::*;
    use crate::files::lists::Manifest;

    #[test]
    fn each_limit_can_be_reached_and_not_passed() {
        for (entries, bytes) in [(2_000_000, 0), (256, 1 << 20)] {
            let mut budget = Budget::default();
            assert!((0..entries).all(|_| budget.spend(bytes).is_ok()));
            assert!(budget.spend(1).is_err());
        }
    }

    #[test]
    fn stream_may_have_256_mib() {
        let text = b"qtesla manifest 1\nname -> target\n#";
        let read = |size: u64| Manifest::from_reader(text.chain(std::io::repeat(b'.')).take(size));
        assert!(read(256 << 20).is_ok());
        assert!(read((256 << 20) + 1).unwrap_err().to_string().contains("256 MiB"));
    }

    #[test]
    fn fewest_bytes_are_those_of_the_shortest_line() {
        for line in [format!("name 0 {:0128}\n", 0), "name -> target\n".into()] {
            let entry = &Manifest::parse(format!("qtesla manifest 1\n{line}")).unwrap().entries[0];
            assert_eq!(Budget::fewest_bytes(&entry.path, entry.content.target()), line.len());
        }
    }
}
