//! Public key files.

use std::sync::Arc;

use super::block::{armor_of, blocks_of, only_block_of, read_header, read_public, skipping_newer};
use crate::encoding::armor::{Block, Document};
use crate::encoding::fields::Reader;
use crate::{Algorithm, Kind, Result, VerifyingKey};

/// The keys in a public key file.
#[derive(Clone, Debug)]
pub(crate) struct PublicKeyFile {
    /// With their labels.
    pub(crate) keys: Vec<(VerifyingKey, Option<Arc<str>>)>,
}

impl PublicKeyFile {
    /// Parses a public key file, by the rules of
    /// [`TrustedKeys::add_armor`](crate::files::TrustedKeys::add_armor).
    pub(crate) fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        let document = read_public(text.as_ref())?;
        let blocks = match document.has_commented_out(Kind::PublicKey.label()) {
            true => document.blocks(Kind::PublicKey.label())?,
            false => blocks_of(Kind::PublicKey, &document)?,
        };
        let read =
            |block| Ok((VerifyingKey::from_block(&document, block)?, document.comment_above(block).map(Arc::from)));
        Ok(Self { keys: skipping_newer(blocks.iter().map(read))? })
    }

    /// Gives this label, such as the file's name, to the keys that have none.
    #[must_use]
    pub(crate) fn with_label(mut self, label: &str) -> Self {
        for (_, own) in &mut self.keys {
            own.get_or_insert_with(|| label.into());
        }
        self
    }
}

impl VerifyingKey {
    /// Parses a public key file that contains exactly one key. For several, use
    /// [`TrustedKeys`](crate::files::TrustedKeys).
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let document = read_public(text.as_ref())?;
        Self::from_block(&document, &only_block_of(Kind::PublicKey, &document)?)
    }

    /// Returns the text of the key's `.pub` file.
    pub fn to_armor(&self) -> String {
        armor_of(Kind::PublicKey, &self.body())
    }

    pub(super) fn from_block(document: &Document, block: &Block) -> Result<Self> {
        Self::from_body(&document.decode(block)?)
    }

    pub(super) fn from_body(body: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(body);
        let algorithm = read_header(&mut reader, Algorithm::from_exact_name)?;
        Self::from_bytes(algorithm, reader.last_field("public key", algorithm.public_key_len())?)
    }
}
