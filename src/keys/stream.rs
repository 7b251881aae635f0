//! Messages that arrive in pieces.

use std::borrow::Cow;
use std::sync::Arc;
use std::{fmt, io};

use super::message::reserved;
use super::{FILE_SIGNATURE_PREFIX, Message};
use crate::core::scheme::Streaming;
use crate::core::xof::Sponge;
use crate::{Algorithm, Engine, Error, Result};

const MOST_KEPT_BYTES: usize = 256 << 20;

/// A raw message that arrives in pieces. Its signature is the same as for the whole message. It implements
/// [`io::Write`].
///
/// For qTESLA it uses constant memory. For ML-DSA it keeps the whole message, up to a limit of 256 MiB.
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
    content: Content,
    /// What the next bytes would have to be for the message to be reserved.
    rest_of_prefix: Option<&'static [u8]>,
}

#[derive(Clone)]
enum Content {
    Hashed {
        sponge: Box<Sponge>,
        digest_bytes: usize,
    },
    /// Clones share it.
    Kept(Arc<Vec<u8>>),
    TooLong,
}

impl MessageStream {
    /// Starts an empty message. Fails unless the algorithm [can stream](Algorithm::can_stream).
    pub fn new(algorithm: Algorithm) -> Result<Self> {
        let content = match algorithm.scheme().streaming().filter(|_| algorithm.can_stream()) {
            Some(Streaming::Hashed(prehash)) => {
                let sponge = Sponge::shake(Engine::current().kernels, prehash.strength).into();
                Content::Hashed { sponge, digest_bytes: prehash.bytes }
            }
            Some(Streaming::InMemory) => Content::Kept(Arc::default()),
            None => {
                let cause = format!("{algorithm} has no raw mode");
                return Err(Error::malformed(cause).with_hint("use a qTESLA or ML-DSA key without Ed25519"));
            }
        };
        Ok(Self { algorithm, content, rest_of_prefix: Some(FILE_SIGNATURE_PREFIX) })
    }

    /// Appends `bytes` to the message. If that makes it too long, signing or verifying it fails.
    pub fn update(&mut self, bytes: &[u8]) {
        self.rest_of_prefix =
            self.rest_of_prefix.and_then(|rest| rest.strip_prefix(&bytes[..rest.len().min(bytes.len())]));
        match &mut self.content {
            Content::Hashed { sponge, .. } => sponge.absorb(bytes),
            Content::Kept(kept) => {
                let kept = Arc::make_mut(kept);
                if kept.len() + bytes.len() <= MOST_KEPT_BYTES && kept.try_reserve(bytes.len()).is_ok() {
                    kept.extend(bytes);
                } else {
                    self.content = Content::TooLong;
                }
            }
            Content::TooLong => {}
        }
    }

    pub(crate) fn check_length(&self) -> Result<()> {
        if matches!(self.content, Content::TooLong) { Err(self.too_long()) } else { Ok(()) }
    }

    pub(super) fn finish(&self, algorithm: Algorithm) -> Result<Message<'_>> {
        if algorithm != self.algorithm {
            return Err(Error::malformed(format!(
                "a stream for {} cannot be used with a key for {algorithm}",
                self.algorithm
            ))
            .with_hint("use a qTESLA or ML-DSA key without Ed25519"));
        }
        if self.rest_of_prefix == Some(&[]) {
            return Err(reserved());
        }
        let for_scheme = match &self.content {
            Content::Hashed { sponge, digest_bytes } => {
                let mut digest = vec![0; *digest_bytes];
                sponge.clone().squeeze(&mut digest);
                Cow::Owned(digest)
            }
            Content::Kept(kept) => Cow::Borrowed(&kept[..]),
            Content::TooLong => return Err(self.too_long()),
        };
        Ok(Message { for_scheme, whole: &[] })
    }

    fn too_long(&self) -> Error {
        let what = format!("a raw {} message is held in memory, and this one", self.algorithm);
        Error::past_limit(&what, "256 MiB, or the available memory")
    }
}

impl io::Write for MessageStream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.update(bytes);
        self.check_length().map(|()| bytes.len()).map_err(io::Error::from)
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
