//! The KT256 digest of a file, read in pieces by as many threads as the engine has.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::reading::{At, OnPiece, fill};
use crate::core::backend::Kernels;
use crate::core::xof::kt256::{self, ChainingValue, LEAF_BYTES, Root};
use crate::files::disk::{FileStamp, Input};
use crate::secret::Buffer;
use crate::{Engine, Result};

/// Small enough to stay in a core's own cache between reading and hashing. The system reads
/// smaller pieces more slowly.
const PIECE_BYTES: usize = 64 * LEAF_BYTES;
/// Threads meet after this many pieces, which bounds the results that wait for a slow one.
const PIECES_IN_A_ROUND: isize = 512;
/// An input starts with this many smaller pieces on one thread, so that a short one costs little.
const FIRST_PIECES: isize = 8;
const FIRST_PIECE_BYTES: usize = 16 * LEAF_BYTES;

/// The 64 bytes of KT256 (RFC 9861) that stand for a file's content in its signature.
///
/// Memory does not grow with the content. An [`Engine`] with threads spreads the work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FileDigest(pub(crate) kt256::Digest);

impl FileDigest {
    /// The digest of content in memory.
    pub fn of_bytes(content: &[u8]) -> Self {
        Self::of_reader(content, |_| ()).expect("reading a slice cannot fail")
    }

    /// The digest of all that `reader` gives. `progress` is told the size of each piece.
    pub fn of_reader(reader: impl Read + Send, progress: impl Fn(u64) + Sync) -> Result<Self> {
        Self::of_stream(reader, &counting(progress))
    }

    /// The digest of a file that was just opened, as [`of_reader`](Self::of_reader) gives it.
    /// A regular file that changes meanwhile is an error, as far as a [`FileStamp`] can tell.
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
        let stream = Mutex::new(Some((reader, 0, 0)));
        hash(on_piece, &|buffer| {
            let mut stream = lock(&stream);
            let Some((mut reader, index, offset)) = stream.take() else { return Ok(None) };
            let length = fill(&mut reader, buffer)?;
            *stream = (length == buffer.len()).then_some((reader, index + 1, offset + length as u64));
            Ok(Some(Piece { index, offset, length }))
        })
    }

    /// Pieces are read at offsets and not mapped: a mapped file that shrinks kills the process.
    pub(crate) fn of_regular(file: &File, stamp: &FileStamp, on_piece: OnPiece) -> Result<Self> {
        let (size, next) = (stamp.size(), Mutex::new((0, 0)));
        let digest = hash(on_piece, &|buffer| {
            let (index, offset) = {
                let mut next = lock(&next);
                let (index, offset) = *next;
                *next = (index + 1, offset + buffer.len() as u64);
                (index, offset)
            };
            let Some(left) = size.checked_sub(offset) else { return Ok(None) };
            let length = fill(&mut At { file, offset }, buffer)?;
            if length as u64 != left.min(buffer.len() as u64) {
                stamp.check(file, offset + length as u64)?;
            }
            Ok(Some(Piece { index, offset, length }))
        })?;
        stamp.check(file, size).map(|()| digest)
    }

    /// The digest itself.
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
    index: u64,
    offset: u64,
    length: usize,
}

/// Fills a buffer with the next piece. A short piece is the last.
type NextPiece<'a> = &'a (dyn Fn(&mut [u8]) -> Result<Option<Piece>> + Sync);

fn hash(on_piece: OnPiece, next_piece: NextPiece) -> Result<FileDigest> {
    let engine = Engine::current();
    let mut head = [0; LEAF_BYTES];
    let length = next_piece(&mut head)?.map_or(0, |piece| piece.length);
    on_piece(0, &head[..length])?;
    if length < LEAF_BYTES {
        return Ok(FileDigest(kt256::of_short(engine.kernels, &head[..length])));
    }

    let tree = Tree { root: Root::new(engine.kernels, &head), waiting: BTreeMap::new(), due: 1, outcome: None };
    let shared =
        Shared { kernels: engine.kernels, next_piece, on_piece, tree: Mutex::new(tree), budget: FIRST_PIECES.into() };
    // On a cache line: some AMD processors copy from the page cache several times slower otherwise.
    shared.work(&mut Buffer::new(FIRST_PIECE_BYTES));
    let mut buffers = Vec::new();
    while lock(&shared.tree).outcome.is_none() {
        buffers.resize_with(engine.threads(), || Buffer::new(PIECE_BYTES));
        shared.budget.store(PIECES_IN_A_ROUND, Ordering::Relaxed);
        engine.for_each(&mut buffers, |buffer| shared.work(buffer));
    }
    let tree = shared.tree.into_inner().unwrap_or_else(PoisonError::into_inner);
    tree.outcome.transpose()?;
    Ok(FileDigest(tree.root.finish()))
}

struct Shared<'a> {
    kernels: Kernels,
    next_piece: NextPiece<'a>,
    on_piece: OnPiece<'a>,
    tree: Mutex<Tree>,
    /// The pieces left in this round.
    budget: AtomicIsize,
}

struct Tree {
    root: Root,
    /// Pieces that were hashed before an earlier one.
    waiting: BTreeMap<u64, Vec<ChainingValue>>,
    due: u64,
    /// Set when the input has ended or failed. Pieces in other hands still arrive within the round.
    outcome: Option<Result<()>>,
}

impl Shared<'_> {
    fn work(&self, buffer: &mut [u8]) {
        while self.budget.fetch_sub(1, Ordering::Relaxed) > 0 {
            match self.hash_next(buffer) {
                Ok(true) => {}
                Ok(false) => {
                    lock(&self.tree).outcome.get_or_insert(Ok(()));
                    return;
                }
                Err(error) => {
                    lock(&self.tree).outcome = Some(Err(error));
                    self.budget.store(0, Ordering::Relaxed);
                }
            }
        }
    }

    /// Whether there was a piece left.
    fn hash_next(&self, buffer: &mut [u8]) -> Result<bool> {
        let Some(Piece { index, offset, length }) = (self.next_piece)(buffer)? else { return Ok(false) };
        let values = kt256::hash_stretch(self.kernels, &buffer[..length], length < buffer.len());
        lock(&self.tree).add(index, values);
        (self.on_piece)(offset, &buffer[..length]).map(|()| true)
    }
}

impl Tree {
    fn add(&mut self, index: u64, values: Vec<ChainingValue>) {
        self.waiting.insert(index, values);
        while let Some(values) = self.waiting.remove(&self.due) {
            self.root.add(&values);
            self.due += 1;
        }
    }
}

/// A panic in another thread reaches the caller anyway, when the threads are joined.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
