//! The short names of a public key.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use crate::{Error, Result};

/// The identifier of a public key: the SHA3-256 hash of its algorithm and bytes, as a key file stores them.
///
/// It displays as 64 lower-case hexadecimal digits. Parsing needs all 64, in either case.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(pub(crate) [u8; 32]);

impl Fingerprint {
    /// The bytes of the hash.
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
        let wrong = |_| Error::malformed("a fingerprint must have exactly 64 hexadecimal digits");
        hex::FromHex::from_hex(text.trim()).map(Self).map_err(wrong)
    }
}

/// How messages name a key: the start of its fingerprint, followed by its signer and label if it has them.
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

    /// The key's label. It comes from your own key files, and never from a signature.
    pub fn label(&self) -> Option<&str> {
        self.label.as_deref()
    }

    /// The [named signer](crate::files::TrustedKeys::add_signer) that the key belongs to.
    pub fn signer(&self) -> Option<&str> {
        self.signer.as_deref()
    }
}

impl From<Fingerprint> for KeyName {
    fn from(fingerprint: Fingerprint) -> Self {
        Self { fingerprint, label: None, signer: None }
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
