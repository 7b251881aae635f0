//! Secret key files.

use std::fmt;

use zeroize::Zeroizing;

use super::block::{armor_of, only_block_of, read_header, read_secret};
use super::key_material::check_may_rewrite;
use super::passphrase::{Protection, TAG_BYTES};
use crate::encoding::armor::{Block, Document};
use crate::encoding::fields::{Reader, header, put_field};
use crate::error::Cause;
use crate::secret::Buffer;
use crate::{Algorithm, Error, Fingerprint, Kind, Result, SigningKey};

const SEED_FORM: u8 = 0;
const PACKED_FORM: u8 = 1;

impl SigningKey {
    /// Parses a secret key file. The passphrase is ignored if the key is not encrypted. If it is, and the
    /// passphrase is `None`, the error has [`Code::Unreadable`](crate::Code::Unreadable). For a wrong one,
    /// [`Error::is_wrong_passphrase`] is true as well.
    pub fn from_armor(text: impl AsRef<[u8]>, passphrase: Option<&str>) -> Result<Self> {
        SecretKeyFile::parse(text)?.unlock(passphrase)
    }

    /// Returns the text of the key's `.key` file, encrypted with `passphrase` if you give one.
    pub fn to_armor(&self, passphrase: Option<&str>) -> Result<Zeroizing<String>> {
        let (form, secret) = self.seed().map_or((PACKED_FORM, self.packed()), |seed| (SEED_FORM, seed));
        let mut body = Zeroizing::new(header(self.algorithm(), 128 + secret.len()));
        body.extend(self.fingerprint().0);
        body.extend([form, u8::from(passphrase.is_some())]);
        if let Some(passphrase) = passphrase {
            let protection = Protection::fresh()?;
            protection.write(&mut body);
            let sealed = protection.seal(passphrase, &body, secret)?;
            put_field(&mut body, &sealed);
        } else {
            put_field(&mut body, secret);
        }
        Ok(Zeroizing::new(armor_of(Kind::SecretKey, &body)))
    }
}

/// A secret key file that has been parsed, but not yet decrypted.
pub(crate) struct SecretKeyFile {
    document: Document<'static>,
    block: Block,
    locked: LockedKey,
}

impl SecretKeyFile {
    /// Parses a file that contains exactly one secret key.
    pub(crate) fn parse(text: impl AsRef<[u8]>) -> Result<Self> {
        let document = read_secret(text.as_ref())?;
        let block = only_block_of(Kind::SecretKey, &document)?;
        Ok(Self { locked: LockedKey::from_block(&document, &block)?, document, block })
    }

    /// Whether the key needs a passphrase.
    pub(crate) fn is_protected(&self) -> bool {
        self.locked.protection.is_some()
    }

    /// Decrypts the key if necessary, and checks it against the fingerprint in the file.
    pub(crate) fn unlock(&self, passphrase: Option<&str>) -> Result<SigningKey> {
        self.locked.unlock(passphrase)
    }

    /// Fails if the file has another secret, which rewriting the key would leave as it is.
    pub(crate) fn check_may_be_rewritten(&self) -> Result<()> {
        check_may_rewrite(&self.document, &self.block, self.locked.fingerprint)
    }

    /// Returns this file as UTF-8, with its key replaced by `key`. Any text around the key is kept.
    pub(crate) fn rewritten(&self, key: &SigningKey, passphrase: Option<&str>) -> Result<Zeroizing<Vec<u8>>> {
        self.check_may_be_rewritten()?;
        let (text, span) = (self.document.text(), &self.block.span);
        let block = key.to_armor(passphrase)?;
        Ok(Zeroizing::new([&text[..span.start], block.trim_end().as_bytes(), &text[span.end..]].concat()))
    }
}

impl fmt::Debug for SecretKeyFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("SecretKeyFile").field("fingerprint", &self.locked.fingerprint).finish_non_exhaustive()
    }
}

/// Checks each secret key in `text` that needs no passphrase against its fingerprint.
pub(crate) fn check_unencrypted_keys(text: &[u8]) -> Result<()> {
    let document = read_secret(text)?;
    for block in document.blocks(Kind::SecretKey.label())? {
        // One that cannot be parsed is reported, or skipped as newer, by whoever parses the file.
        if let Ok(key @ LockedKey { protection: None, .. }) = LockedKey::from_block(&document, &block) {
            key.unlock(None)?;
        }
    }
    Ok(())
}

/// The body of a secret key block.
pub(super) struct LockedKey {
    pub(super) algorithm: Algorithm,
    pub(super) fingerprint: Fingerprint,
    form: u8,
    pub(super) protection: Option<Protection>,
    /// Everything before the last field.
    header: Vec<u8>,
    secret: Buffer<u8>,
}

impl LockedKey {
    fn unlock(&self, passphrase: Option<&str>) -> Result<SigningKey> {
        let LockedKey { algorithm, fingerprint, form, protection, header, secret } = self;
        let missing = || Error::new(Cause::Unreadable, "the secret key is encrypted, and no passphrase was given");
        let secret = match protection {
            Some(protection) => &protection.open(passphrase.ok_or_else(missing)?, header, secret)?,
            None => secret,
        };
        let key = match *form {
            SEED_FORM => SigningKey::from_seed(*algorithm, secret.first_chunk().expect("its length was checked")),
            _ => SigningKey::from_bytes(*algorithm, secret)?,
        };
        if key.fingerprint() != *fingerprint {
            return Err(Error::malformed("the secret key is damaged: it does not match its own fingerprint"));
        }
        Ok(key)
    }

    pub(super) fn from_block(document: &Document, block: &Block) -> Result<Self> {
        let body = document.decode(block)?;
        let mut reader = Reader::new(&body);
        let algorithm = read_header(&mut reader, Algorithm::from_exact_name)?;
        let fingerprint = Fingerprint(reader.array("fingerprint")?);
        let form = reader.u8("form")?;
        let length = match form {
            SEED_FORM => algorithm.scheme().about().has_stable_seeds.then_some(32),
            PACKED_FORM => algorithm.secret_key_len().filter(|_| !algorithm.scheme().about().secret_is_seed),
            _ => None,
        };
        let length = length.ok_or_else(|| {
            Error::malformed(format!("the secret key is damaged: {algorithm} keys have no form {form}"))
        })?;
        let (protection, length) = match reader.u8("protection")? {
            0 => (None, length),
            1 => (Some(Protection::read(&mut reader)?), length + TAG_BYTES),
            other => {
                return Err(Error::malformed(format!("the secret key uses the unknown protection method {other}")));
            }
        };
        let header = body[..reader.position()].to_vec();
        let secret = Buffer::copy_of(reader.last_field("secret", length)?);
        Ok(Self { algorithm, fingerprint, form, protection, header, secret })
    }
}
