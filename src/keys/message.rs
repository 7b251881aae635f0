//! Messages, and the line between raw and file signatures.

use std::borrow::Cow;

use crate::core::backend::Kernels;
use crate::core::xof;
use crate::error::Cause;
use crate::{Algorithm, Error, Result};

/// What the message of every file signature starts with, and no raw message may.
pub(crate) const FILE_SIGNATURE_PREFIX: &[u8] = b"qtesla file signature\0";

/// A message that may be signed or verified.
pub(crate) struct Message<'a> {
    /// What the lattice scheme is given: the message or its hash.
    pub(super) for_scheme: Cow<'a, [u8]>,
    /// The message, for Ed25519. Hybrids do not stream, so they always have it.
    pub(super) whole: &'a [u8],
}

impl<'a> Message<'a> {
    pub(super) fn raw(algorithm: Algorithm, kernels: Kernels, message: &'a [u8]) -> Result<Self> {
        match message.starts_with(FILE_SIGNATURE_PREFIX) {
            true => Err(reserved()),
            false => Ok(Self::any(algorithm, kernels, message)),
        }
    }

    pub(crate) fn any(algorithm: Algorithm, kernels: Kernels, whole: &'a [u8]) -> Self {
        let for_scheme = algorithm.scheme().prehash().map_or(Cow::Borrowed(whole), |prehash| {
            let mut digest = vec![0; prehash.bytes];
            xof::shake(kernels, prehash.strength, &[whole], &mut digest);
            Cow::Owned(digest)
        });
        Self { for_scheme, whole }
    }
}

pub(super) fn reserved() -> Error {
    let problem =
        "a raw message may not start with \"qtesla file signature\" and a zero byte, a prefix reserved for files";
    Error::new(Cause::ReservedMessage, problem)
}
