//! Messages, whole or in pieces, and the line between raw and file signatures.

use std::borrow::Cow;
use std::{fmt, io};

use crate::core::backend::Kernels;
use crate::core::scheme::Prehash;
use crate::core::xof::{self, Sponge};
use crate::{Algorithm, Engine, Error, Result};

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
            true => Err(Error::ReservedMessage),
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

/// A raw message that arrives in pieces, in constant memory. Its signatures are those of the
/// whole message. It also implements [`io::Write`].
///
/// ```
/// use qtesla::{Algorithm, MessageStream, Randomness, SigningKey};
///
/// let key = SigningKey::generate(Algorithm::default())?;
/// let mut message = MessageStream::new(key.algorithm())?;
/// message.update(b"one piece, ");
/// std::io::copy(&mut &b"then another"[..], &mut message)?;
///
/// let signature = key.prepare().sign_stream(message, Randomness::Fresh)?;
/// key.verifying_key().verify(b"one piece, then another", &signature)?;
/// # Ok::<(), qtesla::Error>(())
/// ```
#[derive(Clone)]
pub struct MessageStream {
    algorithm: Algorithm,
    prehash: Prehash,
    sponge: Sponge,
    /// What the next bytes would have to be for the message to be reserved.
    rest_of_prefix: Option<&'static [u8]>,
}

impl MessageStream {
    /// Starts an empty message. It fails unless [`Algorithm::can_stream`].
    pub fn new(algorithm: Algorithm) -> Result<Self> {
        let Some(prehash) = algorithm.scheme().prehash().filter(|_| algorithm.can_stream()) else {
            return Err(Error::Unsupported(format!(
                "{algorithm} has no raw mode; only qTESLA sets without Ed25519 do"
            )));
        };
        let sponge = Sponge::shake(Engine::current().kernels, prehash.strength);
        Ok(Self { algorithm, prehash, sponge, rest_of_prefix: Some(FILE_SIGNATURE_PREFIX) })
    }

    /// Appends `bytes` to the message.
    pub fn update(&mut self, bytes: &[u8]) {
        self.rest_of_prefix =
            self.rest_of_prefix.and_then(|rest| rest.strip_prefix(&bytes[..rest.len().min(bytes.len())]));
        self.sponge.absorb(bytes);
    }

    pub(super) fn finish(mut self, algorithm: Algorithm) -> Result<Message<'static>> {
        if algorithm != self.algorithm {
            return Err(Error::InvalidArgument(format!(
                "a stream for {} does not suit a {algorithm} key",
                self.algorithm
            )));
        }
        if self.rest_of_prefix == Some(&[]) {
            return Err(Error::ReservedMessage);
        }
        let mut digest = vec![0; self.prehash.bytes];
        self.sponge.squeeze(&mut digest);
        Ok(Message { for_scheme: Cow::Owned(digest), whole: &[] })
    }
}

impl io::Write for MessageStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl fmt::Debug for MessageStream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("MessageStream").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}
