//! Bodies made of big-endian integers and of fields, which are a 4-byte length and that many bytes.

use std::fmt::Display;

use super::Malformed;
use crate::secret::declassify_bytes;

/// The format version that every body starts with.
pub(crate) const VERSION: u8 = 1;

/// The start of a body, with room for `more` bytes, so that a secret is never moved.
pub(crate) fn header(algorithm: impl Display, more: usize) -> Vec<u8> {
    let name = algorithm.to_string();
    let mut body = Vec::with_capacity(5 + name.len() + more);
    body.push(VERSION);
    put_field(&mut body, name.as_bytes());
    body
}

/// What comes before `field`.
pub(crate) fn length_of(field: &[u8]) -> [u8; 4] {
    u32::try_from(field.len()).expect("no field comes near 4 GiB").to_be_bytes()
}

pub(crate) fn put_field(body: &mut Vec<u8>, field: &[u8]) {
    body.extend_from_slice(&length_of(field));
    body.extend_from_slice(field);
}

/// Reads a body from its start. Only the content of the last field may be secret.
pub(crate) struct Reader<'a> {
    body: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub(crate) fn new(body: &'a [u8]) -> Self {
        Self { body, at: 0 }
    }

    /// The number of bytes read so far.
    pub(crate) fn position(&self) -> usize {
        self.at
    }

    pub(crate) fn array<const N: usize>(&mut self, what: &str) -> Result<[u8; N], Malformed> {
        Ok(*self.public(N, what)?.first_chunk().expect("N bytes were taken"))
    }

    pub(crate) fn u8(&mut self, what: &str) -> Result<u8, Malformed> {
        self.array(what).map(u8::from_be_bytes)
    }

    pub(crate) fn u32(&mut self, what: &str) -> Result<u32, Malformed> {
        self.array(what).map(u32::from_be_bytes)
    }

    pub(crate) fn field(&mut self, what: &str) -> Result<&'a [u8], Malformed> {
        let length = self.u32(what)?;
        self.public(length as usize, what)
    }

    /// The field that ends the body, which must have `length` bytes.
    pub(crate) fn last_field(mut self, what: &str, length: usize) -> Result<&'a [u8], Malformed> {
        if self.u32(what)? as usize != length {
            return Err(Malformed(format!("the block is damaged: its {what} is not {length} bytes long")));
        }
        let field = self.take(length, what)?;
        match self.body.len() - self.at {
            0 => Ok(field),
            _ => Err(Malformed(format!("the block is damaged: bytes are left over after its {what}"))),
        }
    }

    fn public(&mut self, length: usize, what: &str) -> Result<&'a [u8], Malformed> {
        // Everything before the last field's content is a public header.
        self.take(length, what).inspect(|bytes| declassify_bytes(bytes))
    }

    fn take(&mut self, length: usize, what: &str) -> Result<&'a [u8], Malformed> {
        let missing = || Malformed(format!("the block has bytes missing: it ends in the middle of its {what}"));
        let bytes = self.body[self.at..].get(..length).ok_or_else(missing)?;
        self.at += length;
        Ok(bytes)
    }
}
