//! Signature files: one block for each signer.

use super::Claims;
use super::block::{armor_of, blocks_of, read_header, read_public, skipping_newer};
use crate::encoding::fields::{Reader, header, put_field};
use crate::error::Cause;
use crate::files::hashing::FileDigest;
use crate::keys::FILE_SIGNATURE_PREFIX;
use crate::{Algorithm, Error, Fingerprint, Kind, Result};

const MOST_SIGNATURES: usize = 64;

/// The content of a `.qsig` file: the signatures of one file, parsed but not verified.
#[derive(Clone, Debug)]
pub struct SignatureFile {
    blocks: Vec<SignatureBlock>,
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
        let document = read_public(text.as_ref())?;
        let found = blocks_of(Kind::Signature, &document)?;
        check_count(found.len())?;
        let mut blocks = Vec::new();
        for block in &found {
            let body = document.decode(block)?;
            blocks.push(match Unverified::from_body(&body) {
                Err(error) if error.cause() == Cause::NewerFormat => SignatureBlock::Newer(body.to_vec()),
                other => SignatureBlock::Known(other?),
            });
        }
        Ok(Self { blocks })
    }

    /// Whether `text` contains only signature blocks, valid or not, and white space. Overwriting such a
    /// file destroys nothing but signatures.
    pub fn is_all_of(text: impl AsRef<[u8]>) -> bool {
        let only_blocks =
            |document| blocks_of(Kind::Signature, &document).is_ok_and(|blocks| document.holds_only(&blocks));
        read_public(text.as_ref()).is_ok_and(only_blocks)
    }

    /// Returns the text of the `.qsig` file.
    pub fn to_armor(&self) -> String {
        let armor = |block: &SignatureBlock| match block {
            SignatureBlock::Known(signature) => armor_of(Kind::Signature, &signature.body()),
            SignatureBlock::Newer(body) => armor_of(Kind::Signature, body),
        };
        self.blocks.iter().map(armor).collect()
    }

    /// Returns the key that each signature claims to be from, or `None` for a signature in a newer format.
    pub fn claimed_signers(&self) -> impl Iterator<Item = Option<Fingerprint>> {
        self.blocks.iter().map(SignatureBlock::signer)
    }

    /// Adds the signatures of `newer`, which replace any by the same keys, and sorts all by fingerprint.
    pub fn merged_with(mut self, newer: Self) -> Result<Self> {
        let is_replaced = |signer| newer.claimed_signers().any(|other| other == Some(signer));
        self.blocks.retain(|block| !block.signer().is_some_and(is_replaced));
        self.blocks.extend(newer.blocks);
        self.blocks.sort_by_key(SignatureBlock::signer);
        check_count(self.blocks.len())?;
        Ok(self)
    }

    pub(crate) fn of(signature: Unverified) -> Self {
        Self { blocks: vec![SignatureBlock::Known(signature)] }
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
