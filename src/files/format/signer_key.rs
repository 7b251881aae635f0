//! The public keys that a signature file carries. Anyone could have put them there.

use std::sync::OnceLock;

use sha3::{Digest, Sha3_256};

use super::block::read_header;
use crate::encoding::fields::Reader;
use crate::encoding::{Secrecy, armor};
use crate::error::Cause;
use crate::{Algorithm, Fingerprint, Result, VerifyingKey};

/// It differs from a public key's, so that no release takes a signature file for a trusted key.
pub(super) const LABEL: &str = "QTESLA SIGNER KEY";

/// The body of a public key. Nothing is computed from it until that is needed, and then only once.
#[derive(Debug)]
pub(crate) struct SignerKey {
    body: Vec<u8>,
    fingerprint: OnceLock<Fingerprint>,
    armor: OnceLock<String>,
}

impl SignerKey {
    /// TESLA's keys stay behind, since they have megabytes.
    pub(crate) fn can_carry(key: &VerifyingKey) -> bool {
        key.as_bytes().len() < 1 << 20
    }

    pub(crate) fn of(key: &VerifyingKey, fingerprint: Fingerprint) -> Option<Self> {
        Self::can_carry(key).then(|| Self { fingerprint: fingerprint.into(), ..Self::from_body(key.body()) })
    }

    pub(super) fn from_body(body: Vec<u8>) -> Self {
        Self { body, fingerprint: OnceLock::new(), armor: OnceLock::new() }
    }

    pub(crate) fn fingerprint(&self) -> Fingerprint {
        *self.fingerprint.get_or_init(|| Fingerprint(Sha3_256::digest(&self.body).into()))
    }

    pub(crate) fn algorithm(&self) -> Result<Algorithm> {
        read_header(&mut Reader::new(&self.body), Algorithm::from_exact_name)
    }

    pub(crate) fn parse(&self) -> Result<VerifyingKey> {
        VerifyingKey::from_body(&self.body)
    }

    /// Comparing takes a hundredth of the time of hashing.
    pub(crate) fn is(&self, key: &VerifyingKey) -> bool {
        self.body.strip_suffix(key.as_bytes()).is_some_and(|start| start == key.body_before_key())
    }

    pub(super) fn is_same_as(&self, other: &Self) -> bool {
        self.body == other.body
    }

    pub(super) fn is_in_newer_format(&self) -> bool {
        self.algorithm().is_err_and(|error| error.cause() == Cause::NewerFormat)
    }

    pub(super) fn armor(&self) -> &str {
        self.armor.get_or_init(|| armor::encode(LABEL, &self.body, Secrecy::Public))
    }
}
