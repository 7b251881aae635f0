//! Bytes and text: bit packing, length-prefixed fields, base64 and armor.

pub(crate) mod armor;
mod base64;
pub(crate) mod bits;
mod escapes;
pub(crate) mod fields;
pub(crate) mod form;
pub(crate) mod text;

/// Why some bytes or text could not be read. It never quotes anything that may be secret.
#[derive(Debug)]
pub(crate) struct Malformed(pub(crate) String);

/// Whether content must be handled in constant time.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Secrecy {
    Public,
    Secret,
}
