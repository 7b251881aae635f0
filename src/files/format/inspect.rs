//! Describing a file without trusting or unlocking it.

use super::Claims;
use super::block::{no_block, read_secret, skipping_newer};
use super::secret_key::LockedKey;
use super::signature_file::{Unverified, check_count};
use crate::encoding::armor::{Block, Document};
use crate::{Algorithm, Fingerprint, Kind, Result, VerifyingKey};

/// An unverified description of one key or signature, as [`inspect`] returns it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub(crate) struct Summary {
    /// Whether it is a public key, a secret key or a signature.
    pub kind: Kind,
    /// The algorithm of the key or signature.
    pub algorithm: Algorithm,
    /// The key's fingerprint. For a signature, the fingerprint of the key that it claims to be from.
    pub fingerprint: Fingerprint,
    /// Whether it is a secret key that needs a passphrase.
    pub protected: bool,
    /// A signature's time, name and comment. Anyone could have written them.
    pub unverified_claims: Option<Claims>,
}

/// Describes each key and signature in a file, in order. It verifies nothing, and needs no passphrase.
pub(crate) fn inspect(text: impl AsRef<[u8]>) -> Result<Vec<Summary>> {
    let document = read_secret(text.as_ref())?;
    let mut blocks = Vec::new();
    for kind in [Kind::PublicKey, Kind::SecretKey, Kind::Signature] {
        blocks.extend(document.blocks(kind.label())?.into_iter().map(|block| (kind, block)));
    }
    if blocks.is_empty() {
        return Err(no_block(&document, "QTESLA …"));
    }
    check_count(blocks.iter().filter(|(kind, _)| *kind == Kind::Signature).count())?;
    blocks.sort_by_key(|(_, block)| block.span.start);
    skipping_newer(blocks.iter().map(|(kind, block)| summarize(*kind, &document, block)))
}

fn summarize(kind: Kind, document: &Document, block: &Block) -> Result<Summary> {
    let summary =
        |algorithm, fingerprint| Summary { kind, algorithm, fingerprint, protected: false, unverified_claims: None };
    Ok(match kind {
        Kind::PublicKey => {
            let key = VerifyingKey::from_block(document, block)?;
            summary(key.algorithm(), key.fingerprint())
        }
        Kind::SecretKey => {
            let key = LockedKey::from_block(document, block)?;
            Summary { protected: key.protection.is_some(), ..summary(key.algorithm, key.fingerprint) }
        }
        _ => {
            let signature = Unverified::from_body(&document.decode(block)?)?;
            Summary { unverified_claims: Some(signature.claims), ..summary(signature.algorithm, signature.signer) }
        }
    })
}
