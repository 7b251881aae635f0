//! Protecting a secret with a passphrase: Argon2id, then ChaCha20-Poly1305.

use chacha20poly1305::{AeadInOut, ChaCha20Poly1305, KeyInit};
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;
use zeroize::Zeroizing;

use crate::encoding::fields::Reader;
use crate::error::Cause;
use crate::keys::fresh_bytes;
use crate::secret::{Buffer, leaving_no_trace, wipe};
use crate::{Engine, Error, Result};

pub(super) const TAG_BYTES: usize = 16;
/// The salt is new at every write, so a key never meets this nonce twice.
const NONCE: [u8; 12] = [0; 12];

/// How a passphrase becomes the cipher's key.
pub(super) struct Protection {
    cost: argon2::Params,
    salt: [u8; 16],
}

impl Protection {
    pub(super) fn fresh() -> Result<Self> {
        Self::new(65536, 3, 4, *fresh_bytes()?)
    }

    fn new(memory_kib: u32, passes: u32, lanes: u32, salt: [u8; 16]) -> Result<Self> {
        let costs =
            [(memory_kib, 1 << 20, "KiB of memory", "1 GiB"), (passes, 16, "passes", "16"), (lanes, 16, "lanes", "16")];
        if let Some((value, _, unit, limit)) = costs.into_iter().find(|(value, most, ..)| value > most) {
            return Err(Error::past_limit(&format!("the key's Argon2id cost of {value} {unit}"), limit));
        }
        let invalid = |error| Error::malformed(format!("the key's Argon2id costs are invalid: {error}"));
        Ok(Self { cost: argon2::Params::new(memory_kib, passes, lanes, Some(32)).map_err(invalid)?, salt })
    }

    pub(super) fn read(reader: &mut Reader) -> Result<Self> {
        Self::new(reader.u32("memory cost")?, reader.u32("passes")?, reader.u32("lanes")?, reader.array("salt")?)
    }

    pub(super) fn write(&self, body: &mut Vec<u8>) {
        for cost in [self.cost.m_cost(), self.cost.t_cost(), self.cost.p_cost()] {
            body.extend(cost.to_be_bytes());
        }
        body.extend(self.salt);
    }

    /// The ciphertext and its tag, which also covers `header`.
    pub(super) fn seal(&self, passphrase: &str, header: &[u8], secret: &[u8]) -> Result<Buffer<u8>> {
        let mut sealed = Buffer::new(secret.len() + TAG_BYTES);
        let (text, tag) = sealed.split_at_mut(secret.len());
        text.copy_from_slice(secret);
        let computed =
            self.with_cipher(passphrase, |cipher| cipher.encrypt_inout_detached(&NONCE.into(), header, text.into()))?;
        tag.copy_from_slice(&computed.expect("a key is far shorter than the cipher's limit"));
        Ok(sealed)
    }

    /// Systems differ in whether they type é as one character or two, so both forms are tried too.
    pub(super) fn open(&self, passphrase: &str, header: &[u8], sealed: &[u8]) -> Result<Buffer<u8>> {
        let mut opened = self.open_with(passphrase, header, sealed);
        if opened.is_ok() {
            return opened;
        }
        for form in [collected(|| passphrase.nfc()), collected(|| passphrase.nfd())] {
            if *form != passphrase && opened.as_ref().is_err_and(Error::is_wrong_passphrase) {
                opened = self.open_with(&form, header, sealed);
            }
        }
        opened
    }

    fn open_with(&self, passphrase: &str, header: &[u8], sealed: &[u8]) -> Result<Buffer<u8>> {
        let (text, tag) = sealed.split_last_chunk::<TAG_BYTES>().ok_or_else(wrong_passphrase)?;
        let mut secret = Buffer::copy_of(text);
        let opened = self.with_cipher(passphrase, |cipher| {
            cipher.decrypt_inout_detached(&NONCE.into(), header, (&mut *secret).into(), tag.into())
        })?;
        opened.map(|()| secret).map_err(|_| wrong_passphrase())
    }

    fn with_cipher<T>(&self, passphrase: &str, work: impl FnOnce(&ChaCha20Poly1305) -> T) -> Result<T> {
        leaving_no_trace(|| Ok(work(&self.cipher(passphrase)?)))
    }

    fn cipher(&self, passphrase: &str) -> Result<ChaCha20Poly1305> {
        if passphrase.is_empty() {
            return Err(Error::malformed("the passphrase is empty"));
        }
        let blocks = self.cost.block_count(); // public division
        let mut memory = Vec::new();
        memory.try_reserve_exact(blocks).map_err(|_| {
            let cause = format!("the {} KiB of memory that Argon2id needs are not available", self.cost.m_cost());
            std::io::Error::new(std::io::ErrorKind::OutOfMemory, cause)
        })?;

        let mut key = Zeroizing::new([0; 32]);
        let argon2 = argon2::Argon2::new(argon2::Algorithm::Argon2id, argon2::Version::V0x13, self.cost.clone());
        let hashed = Engine::current().lend_to_rayon(self.cost.p_cost() as usize, || {
            // Taking this much memory and wiping it are slow too, so the threads share those as well.
            memory.par_extend(rayon::iter::repeat_n(argon2::Block::new(), blocks));
            let hashed =
                argon2.hash_password_into_with_memory(passphrase.as_bytes(), &self.salt, &mut *key, &mut memory); // Argon2id's division
            memory.par_iter_mut().for_each(|block| wipe(block.as_mut()));
            hashed
        });
        hashed.map_err(|error| Error::malformed(format!("the passphrase cannot be used: {error}")))?;
        Ok(ChaCha20Poly1305::new((&*key).into()))
    }
}

pub(crate) fn wrong_passphrase() -> Error {
    Error::new(Cause::WrongPassphrase, "wrong passphrase, or the key was altered")
}

/// It has its room from the start, so that it leaves no copy behind.
fn collected<I: Iterator<Item = char>>(characters: impl Fn() -> I) -> Zeroizing<String> {
    let mut text = Zeroizing::new(String::with_capacity(characters().map(char::len_utf8).sum()));
    text.extend(characters());
    text
}
