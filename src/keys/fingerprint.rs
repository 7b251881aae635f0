//! The short names of a public key.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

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

/// A key as messages show it: its signer and label, if it has them, beside the start of its fingerprint.
/// `{:#}` prints the whole fingerprint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KeyName {
    pub(crate) fingerprint: Fingerprint,
    pub(crate) label: Option<Arc<str>>,
    pub(crate) signer: Option<Arc<str>>,
}

impl KeyName {
    /// The key's fingerprint.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// What the verifier's own files call the key. It never comes from a signature.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The [named signer](crate::files::TrustedKeys::add_signer) whose key it is.
    pub fn signer(&self) -> Option<&str> {
        self.signer.as_deref()
    }
}

impl fmt::Display for KeyName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = if f.alternate() { 64 } else { 16 };
        write!(f, "{:.digits$}", self.fingerprint)?;
        match (&self.signer, &self.label) {
            (Some(signer), Some(label)) => write!(f, " ({signer}, {label})"),
            (Some(name), None) | (None, Some(name)) => write!(f, " ({name})"),
            (None, None) => Ok(()),
        }
    }
}
