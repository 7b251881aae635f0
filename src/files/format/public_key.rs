//! Public key files.

use super::block::{armor_of, only_block_of, read_header, read_public};
use crate::encoding::armor::{Block, Document};
use crate::encoding::fields::Reader;
use crate::{Algorithm, Kind, Result, VerifyingKey};

impl VerifyingKey {
    /// Reads a file that holds one public key. [`TrustedKeys`](crate::files::TrustedKeys) reads several.
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let document = read_public(text.as_ref())?;
        Self::from_block(&document, &only_block_of(Kind::PublicKey, &document)?)
    }

    /// The text of the public key file.
    pub fn to_armor(&self) -> String {
        armor_of(Kind::PublicKey, &[&self.body_before_key(), self.as_bytes()].concat())
    }

    pub(crate) fn from_block(document: &Document, block: &Block) -> Result<Self> {
        let body = document.decode(block)?;
        let mut reader = Reader::new(&body);
        let algorithm = read_header(&mut reader, Algorithm::from_exact_name)?;
        Self::from_bytes(algorithm, reader.last_field("public key", algorithm.public_key_len())?)
    }
}
