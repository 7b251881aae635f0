//! Ways to read content in pieces.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};

use crate::Error;

/// Is shown each piece that is read, with its offset. Threads may show it pieces in any order.
pub(crate) type OnPiece<'a> = &'a (dyn Fn(u64, &[u8]) -> crate::Result<()> + Sync);

/// Calls `read` with a reader of `source` that shows each piece to `on_piece`.
pub(crate) fn with_reader<R: Read, F: FnMut(u64, &[u8]) -> crate::Result<()>, T>(
    source: R,
    on_piece: F,
    read: impl FnOnce(&mut Watched<R, F>) -> crate::Result<T>,
) -> crate::Result<T> {
    let mut reader = Watched { source, on_piece, offset: 0, failure: None };
    let result = read(&mut reader);
    reader.failure.map_or(result, Err)
}

pub(crate) struct Watched<R, F> {
    source: R,
    on_piece: F,
    offset: u64,
    /// Of `on_piece`. It is no failure to read.
    failure: Option<Error>,
}

impl<R: Read, F: FnMut(u64, &[u8]) -> crate::Result<()>> Read for Watched<R, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.source.read(buffer)?;
        if let Err(failure) = (self.on_piece)(self.offset, &buffer[..length]) {
            self.failure = Some(failure);
            return Err(io::ErrorKind::Other.into());
        }
        self.offset += length as u64;
        Ok(length)
    }
}

/// Calls `take` with all that `reader` gives.
pub(crate) fn for_each_piece(reader: impl Read, mut take: impl FnMut(&[u8]) -> crate::Result<()>) -> crate::Result<()> {
    let mut reader = BufReader::with_capacity(1 << 16, reader);
    loop {
        match reader.fill_buf() {
            Ok([]) => return Ok(()),
            Ok(piece) => take(piece)?,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error.into()),
        }
        reader.consume(reader.buffer().len());
    }
}

/// Reads until `buffer` is full or the input ends.
pub(super) fn fill(reader: &mut impl Read, buffer: &mut [u8]) -> io::Result<usize> {
    fill_at_least(reader, buffer.len(), buffer)
}

/// Reads until `buffer` has `enough` bytes or the input ends.
pub(crate) fn fill_at_least(reader: &mut impl Read, enough: usize, buffer: &mut [u8]) -> io::Result<usize> {
    let mut filled = 0;
    while filled < enough {
        match reader.read(&mut buffer[filled..]) {
            Ok(0) => break,
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
    Ok(filled)
}

/// Up to `length` bytes from the start of `file`. On Windows this moves its position.
pub(crate) fn read_start(file: &File, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    let filled = fill(&mut At { file, offset: 0 }, &mut bytes)?;
    bytes.truncate(filled);
    Ok(bytes)
}

/// A place in a file that other threads read too.
pub(super) struct At<'a> {
    pub(super) file: &'a File,
    pub(super) offset: u64,
}

impl Read for At<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        #[cfg(unix)]
        let count = std::os::unix::fs::FileExt::read_at(self.file, buffer, self.offset)?;
        #[cfg(windows)]
        let count = std::os::windows::fs::FileExt::seek_read(self.file, buffer, self.offset)?;
        self.offset += count as u64;
        Ok(count)
    }
}
