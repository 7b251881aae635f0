//! Public key files.

use sha3::{Digest, Sha3_256};

use super::block::{header, read_document, read_header};
use crate::encoding::armor::{Block, Document};
use crate::encoding::fields::{Reader, put_field};
use crate::{Algorithm, Fingerprint, Kind, Result, VerifyingKey};

impl VerifyingKey {
    /// Reads a file that holds one public key. [`TrustedKeys`](super::TrustedKeys) reads several.
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let document = read_document(text.as_ref())?;
        Self::from_block(&document, &Kind::PublicKey.only_block_in(&document)?)
    }

    /// The text of the public key file.
    pub fn to_armor(&self) -> String {
        Kind::PublicKey.armor(&self.body())
    }

    /// Computes the fingerprint.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(Sha3_256::digest(self.body()).into())
    }

    pub(super) fn from_block(document: &Document, block: &Block) -> Result<Self> {
        let body = Kind::PublicKey.decode(document, block)?;
        let mut reader = Reader::new(&body);
        let algorithm = read_header(&mut reader, Algorithm::from_exact_name)?;
        Self::from_bytes(algorithm, reader.last_field("public key", algorithm.public_key_len())?)
    }

    fn body(&self) -> Vec<u8> {
        let mut body = header(self.algorithm(), 4 + self.as_bytes().len());
        put_field(&mut body, self.as_bytes());
        body
    }
}
