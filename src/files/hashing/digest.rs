//! The KT256 digest of a file, from pieces that threads read and hash in any order.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::reading::{At, OnPiece, fill};
use super::schedule;
use super::workers::lock;
use crate::core::xof::kt256::{self, ChainingValue, LEAF_BYTES, Root};
use crate::files::disk::{FileStamp, Input, Stamped, changed_while_read};
use crate::{Engine, Result};

/// The 64-byte KT256 hash (RFC 9861) of a file's content. Signatures and manifests cover this digest.
///
/// Hashing uses constant memory, and several threads if the current [`Engine`] has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileDigest(pub(crate) kt256::Digest);

impl FileDigest {
    /// Hashes content that is in memory.
    pub fn of_bytes(content: &[u8]) -> Self {
        let read_at = |offset, buffer: &mut [u8]| Ok(fill(&mut &content[offset as usize..], buffer)?);
        hash_at_offsets(content.len() as u64, &|_, _| Ok(()), read_at).expect("reading a slice cannot fail")
    }

    /// Hashes everything that `reader` returns. `progress` is called with the size of each piece.
    pub fn of_reader(reader: impl Read + Send, progress: impl Fn(u64) + Sync) -> Result<Self> {
        Self::of_stream(reader, &counting(progress))
    }

    /// Hashes a file that was just opened. `progress` is called with the size of each piece. Fails if the
    /// file changes while it is read.
    pub fn of_file(file: &File, progress: impl Fn(u64) + Sync) -> Result<Self> {
        match FileStamp::of(&file.metadata()?) {
            Some(stamp) => Self::of_regular(file, &stamp.with_attributes_of(file), &counting(progress)),
            None => Self::of_reader(file, progress),
        }
    }

    /// Of a stream, it reads no more than `most` bytes.
    pub(crate) fn of_input(input: &mut Input, most: u64, on_piece: OnPiece) -> Result<Self> {
        match input.regular_file() {
            Some((file, stamp)) => Self::of_regular(file, stamp, on_piece),
            None => Self::of_stream(input.take(most), on_piece),
        }
    }

    fn of_stream(reader: impl Read + Send, on_piece: OnPiece) -> Result<Self> {
        // `None` once it has ended or failed.
        let stream = Mutex::new(Some((reader, 0)));
        hash(None, on_piece, &|buffer| {
            let mut stream = lock(&stream);
            let Some((mut reader, offset)) = stream.take() else { return Ok(None) };
            let length = fill(&mut reader, buffer)?;
            *stream = (length == buffer.len()).then_some((reader, offset + length as u64));
            Ok(Some(Piece { offset, length }))
        })
    }

    /// Pieces are read at offsets and not mapped: a mapped file that shrinks kills the process.
    pub(crate) fn of_regular(file: &File, stamp: &FileStamp, on_piece: OnPiece) -> Result<Self> {
        let size = stamp.size();
        let read_at = |offset, buffer: &mut [u8]| {
            let length = fill(&mut At { file, offset }, buffer)?;
            if length as u64 != (size - offset).min(buffer.len() as u64) {
                // It fails, and says why.
                let _ = stamp.check(file, offset + length as u64)?;
            }
            Ok(length)
        };
        let digest = hash_at_offsets(size, on_piece, read_at)?;
        match stamp.check(file, size)? {
            Stamped::InDoubt if hash_at_offsets(size, &|_, _| Ok(()), read_at)? != digest => Err(changed_while_read()),
            _ => Ok(digest),
        }
    }

    /// The bytes of the digest.
    pub fn as_bytes(&self) -> &[u8; 64] {
        &self.0
    }
}

fn counting(progress: impl Fn(u64) + Sync) -> impl Fn(u64, &[u8]) -> Result<()> + Sync {
    move |_, piece| {
        progress(piece.len() as u64);
        Ok(())
    }
}

struct Piece {
    offset: u64,
    length: usize,
}

/// Fills a buffer with the next piece, if there is one. A piece that does not fill it is the last.
type NextPiece<'a> = &'a (dyn Fn(&mut [u8]) -> Result<Option<Piece>> + Sync);

/// For content that threads can read at the same time. `read_at` gets no offset beyond `size`.
fn hash_at_offsets(
    size: u64,
    on_piece: OnPiece,
    read_at: impl Fn(u64, &mut [u8]) -> Result<usize> + Sync,
) -> Result<FileDigest> {
    let next_offset = AtomicU64::new(0);
    hash(Some(size), on_piece, &|buffer| {
        let offset = next_offset.fetch_add(buffer.len() as u64, Relaxed);
        if offset > size {
            return Ok(None);
        }
        Ok(Some(Piece { offset, length: read_at(offset, buffer)? }))
    })
}

fn hash(size: Option<u64>, on_piece: OnPiece, next_piece: NextPiece) -> Result<FileDigest> {
    let kernels = Engine::current().kernels;
    let mut head = [0; LEAF_BYTES];
    let length = next_piece(&mut head)?.map_or(0, |piece| piece.length);
    on_piece(0, &head[..length])?;
    if length < LEAF_BYTES {
        return Ok(FileDigest(kt256::of_short(kernels, &head[..length])));
    }

    let tree = Mutex::new(Tree { root: Root::new(kernels, &head), waiting: BTreeMap::new(), due: LEAF_BYTES as u64 });
    let hash_next = |buffer: &mut [u8]| {
        let Some(Piece { offset, length }) = next_piece(buffer)? else { return Ok(ControlFlow::Break(())) };
        let is_last = length < buffer.len();
        let values = kt256::hash_stretch(kernels, &buffer[..length], is_last);
        lock(&tree).add(offset, values);
        on_piece(offset, &buffer[..length])?;
        Ok(if is_last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    };
    let first_error = OnceLock::new();
    schedule::for_each_buffer(size.map(|size| size - LEAF_BYTES as u64), |buffer| {
        hash_next(buffer).unwrap_or_else(|error| {
            first_error.get_or_init(|| error);
            ControlFlow::Break(())
        })
    });
    match first_error.into_inner() {
        Some(error) => Err(error),
        None => Ok(FileDigest(tree.into_inner().unwrap_or_else(PoisonError::into_inner).root.finish())),
    }
}

/// Puts the chaining values of the pieces in order.
struct Tree {
    root: Root,
    /// Pieces that were hashed before an earlier one, by their offsets.
    waiting: BTreeMap<u64, Vec<ChainingValue>>,
    /// The offset of the piece that the root needs next.
    due: u64,
}

impl Tree {
    fn add(&mut self, offset: u64, values: Vec<ChainingValue>) {
        self.waiting.insert(offset, values);
        while let Some(values) = self.waiting.remove(&self.due) {
            self.root.add(&values);
            self.due += (values.len() * LEAF_BYTES) as u64;
        }
    }
}
