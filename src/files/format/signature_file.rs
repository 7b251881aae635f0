//! Signature files: one block for each signer, and then the signers' keys.

use std::sync::Arc;

use super::Claims;
use super::block::{armor_of, blocks_of, read_header, read_public, skipping_newer};
use super::signer_key::{self, SignerKey};
use crate::encoding::armor::Document;
use crate::encoding::fields::{Reader, header, put_field};
use crate::error::Cause;
use crate::files::hashing::FileDigest;
use crate::keys::FILE_SIGNATURE_PREFIX;
use crate::{Algorithm, Error, Fingerprint, Kind, Result};

const MOST_SIGNATURES: usize = 64;

/// The content of a `.qsig` file: the signatures of one file and their keys, parsed but not verified.
#[derive(Clone, Debug)]
pub struct SignatureFile {
    blocks: Vec<SignatureBlock>,
    keys: Vec<Arc<SignerKey>>,
    /// What is wrong with a key's block. It matters only to someone who needs that key.
    damage: Option<String>,
}

#[derive(Clone, Debug)]
enum SignatureBlock {
    Known(Unverified),
    /// In a newer format. It counts for nothing, but it is somebody's signature and is kept.
    Newer(Vec<u8>),
}

impl SignatureFile {
    /// Parses a `.qsig` file.
    pub fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        Self::parse_for(text.as_ref(), |_| true)
    }

    /// Reads the keys only if a signature claims to be from a key that `needs_key`.
    pub(crate) fn parse_for(text: &[u8], needs_key: impl Fn(Fingerprint) -> bool) -> Result<Self> {
        Self::from_document(&read_public(text)?, needs_key)
    }

    /// For a file that is to be written anew. It is `None` if the file has anything but its own kinds of
    /// block and white space, since that would be lost.
    pub(crate) fn parse_whole(text: &[u8]) -> Result<Option<Self>> {
        let document = read_public(text)?;
        if !has_only_own_labels(&document) || !document.has_markers() {
            return Ok(None);
        }
        let file = Self::from_document(&document, |_| true)?;
        file.damage().map_or(Ok(has_no_other_text(&document).then_some(file)), Err)
    }

    /// Whether overwriting `text` destroys nothing but signatures and their keys, valid or not. With
    /// `ignoring_text`, only blocks of another kind count as a loss.
    pub(crate) fn is_all_of(text: &[u8], ignoring_text: bool) -> bool {
        read_public(text).is_ok_and(|it| has_only_own_labels(&it) && (ignoring_text || has_no_other_text(&it)))
    }

    pub(crate) fn has_blocks(text: &[u8]) -> bool {
        read_public(text).is_ok_and(|document| document.has_markers())
    }

    fn from_document(document: &Document, needs_key: impl Fn(Fingerprint) -> bool) -> Result<Self> {
        let found = blocks_of(Kind::Signature, document)?;
        check_count(found.len())?;
        let mut blocks = Vec::new();
        for block in &found {
            let body = document.decode(block)?;
            blocks.push(match Unverified::from_body(&body) {
                Err(error) if error.cause() == Cause::NewerFormat => SignatureBlock::Newer(body.to_vec()),
                other => SignatureBlock::Known(other?),
            });
        }
        let mut file = Self { blocks, keys: Vec::new(), damage: None };
        if file.claimed_signers().any(|signer| signer.is_none_or(&needs_key)) {
            file.read_keys(document);
        }
        Ok(file)
    }

    fn read_keys(&mut self, document: &Document) {
        let blocks = document.blocks(signer_key::LABEL).map_err(|damage| self.damage = Some(damage.0));
        for block in blocks.unwrap_or_default() {
            match document.decode(&block) {
                Ok(body) => self.keys.push(SignerKey::from_body(body.to_vec()).into()),
                // Finding a line's number takes a pass over the text, so only the first is looked for.
                Err(damage) => return self.damage = Some(damage.0),
            }
        }
    }

    /// Returns the text of the `.qsig` file.
    pub fn to_armor(&self) -> String {
        let armor = |block: &SignatureBlock| match block {
            SignatureBlock::Known(signature) => armor_of(Kind::Signature, &signature.body()),
            SignatureBlock::Newer(body) => armor_of(Kind::Signature, body),
        };
        let mut text: String = self.blocks.iter().map(armor).collect();
        text.extend(self.keys.iter().map(|key| key.armor()));
        text
    }

    /// Returns the key that each signature claims to be from, or `None` for a signature in a newer format.
    pub fn claimed_signers(&self) -> impl Iterator<Item = Option<Fingerprint>> {
        self.blocks.iter().map(SignatureBlock::signer)
    }

    /// Adds the signatures of `newer`, which replace any by the same keys, and sorts all by fingerprint. A
    /// public key stays as long as its signature does.
    pub fn merged_with(mut self, newer: Self) -> Result<Self> {
        let is_replaced = |signer| newer.claimed_signers().any(|other| other == Some(signer));
        self.blocks.retain(|block| !block.signer().is_some_and(is_replaced));
        let signers = Vec::from_iter(self.claimed_signers().flatten());
        // A key that `newer` carries too need not be hashed to find that out.
        self.keys.retain(|key| !newer.keys.iter().any(|same| same.is_same_as(key)));
        self.keys.retain(|key| key.is_in_newer_format() || signers.contains(&key.fingerprint()));

        self.blocks.extend(newer.blocks);
        self.blocks.sort_by_key(SignatureBlock::signer);
        self.keys.extend(newer.keys);
        self.keys.sort_by_key(|key| key.fingerprint());
        self.keys.dedup_by_key(|key| key.fingerprint());
        check_count(self.blocks.len())?;
        Ok(self)
    }

    pub(crate) fn of(signature: Unverified, key: Option<Arc<SignerKey>>) -> Self {
        Self { blocks: vec![SignatureBlock::Known(signature)], keys: Vec::from_iter(key), damage: None }
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = &SignerKey> {
        self.keys.iter().map(Arc::as_ref)
    }

    pub(crate) fn damage(&self) -> Option<Error> {
        self.damage.clone().map(Error::malformed)
    }

    /// Returns the signers of the blocks that went.
    pub(crate) fn remove_if(&mut self, goes: impl Fn(&Unverified) -> bool) -> Vec<Fingerprint> {
        let removed = self.blocks.extract_if(.., |block| matches!(block, SignatureBlock::Known(known) if goes(known)));
        removed.filter_map(|block| block.signer()).collect()
    }

    /// The signatures that this release can read.
    pub(crate) fn known(&self) -> Result<Vec<&Unverified>> {
        skipping_newer(self.blocks.iter().map(|block| match block {
            SignatureBlock::Known(signature) => Ok(signature),
            SignatureBlock::Newer(body) => Err(Unverified::from_body(body).expect_err("it is in a newer format")),
        }))
    }
}

impl SignatureBlock {
    fn signer(&self) -> Option<Fingerprint> {
        match self {
            Self::Known(signature) => Some(signature.signer),
            Self::Newer(_) => None,
        }
    }
}

fn has_only_own_labels(document: &Document) -> bool {
    document.has_only_labels(&[Kind::Signature.label(), signer_key::LABEL])
}

fn has_no_other_text(document: &Document) -> bool {
    let (Ok(mut blocks), Ok(keys)) = (document.blocks(Kind::Signature.label()), document.blocks(signer_key::LABEL))
    else {
        return false;
    };
    blocks.extend(keys);
    blocks.sort_by_key(|block| block.span.start);
    document.holds_only(&blocks)
}

pub(crate) fn check_count(signatures: usize) -> Result<()> {
    match signatures {
        ..=MOST_SIGNATURES => Ok(()),
        _ => Err(Error::past_limit("the number of signatures", format_args!("{MOST_SIGNATURES} in a file"))),
    }
}

/// The body of a signature block. Anyone could have written it.
#[derive(Clone, Debug)]
pub(crate) struct Unverified {
    pub(crate) algorithm: Algorithm,
    pub(crate) signer: Fingerprint,
    pub(crate) claims: Claims,
    pub(crate) packed: Vec<u8>,
}

impl Unverified {
    pub(crate) fn from_body(body: &[u8]) -> Result<Self> {
        let mut reader = Reader::new(body);
        let algorithm = read_header(&mut reader, Algorithm::from_exact_name)?;
        let signer = Fingerprint(reader.array("fingerprint")?);
        let claims = Claims::read(&mut reader)?;
        let packed = reader.last_field("signature", algorithm.signature_len())?.to_vec();
        Ok(Self { algorithm, signer, claims, packed })
    }

    /// What the scheme signs.
    pub(crate) fn message(&self, digest: &FileDigest) -> Vec<u8> {
        [FILE_SIGNATURE_PREFIX, &self.before_last_field(), digest.as_bytes()].concat()
    }

    fn body(&self) -> Vec<u8> {
        let mut body = self.before_last_field();
        put_field(&mut body, &self.packed);
        body
    }

    /// A body has one encoding, so this gives back the bytes that were read.
    fn before_last_field(&self) -> Vec<u8> {
        let mut body = header(self.algorithm, 0);
        body.extend(self.signer.0);
        self.claims.write(&mut body);
        body
    }
}
