//! The short name of a public key.

use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// SHA3-256 of a public key's file body. It prints as 64 lower-case hexadecimal digits, and parses
/// from all 64 in either case.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub(crate) [u8; 32]);

impl Fingerprint {
    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&hex::encode(self.0))
    }
}

impl fmt::Debug for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Fingerprint {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let wrong = |_| Error::InvalidArgument("a fingerprint is all 64 hexadecimal digits".into());
        hex::FromHex::from_hex(text.trim()).map(Self).map_err(wrong)
    }
}
