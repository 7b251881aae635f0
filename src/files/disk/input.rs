//! Reading files, pipes and standard input.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, ErrorKind, Read};

use super::place::PlaceKind;
use super::{Contents, FileStamp, Place, pipe};
use crate::error::InFile;
use crate::{Error, Result};

/// The largest size allowed for a file that is read into memory, and the name that error messages give such
/// a file.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limit {
    bytes: usize,
    what: &'static str,
}

impl Limit {
    /// The limit for key and signature files, 16 MiB.
    pub(crate) const KEY_OR_SIGNATURE: Self = Self::new(16 << 20, "a key or signature file");
    pub(crate) const CHECKSUM_LIST: Self = Self::new(256 << 20, "a checksum list");
    pub(crate) const MANIFEST: Self = Self::new(Self::CHECKSUM_LIST.bytes, "a manifest");

    /// Creates a limit. `what` completes a message such as "exceeds the limit of 64 KiB for a passphrase
    /// file".
    pub(crate) const fn new(bytes: usize, what: &'static str) -> Self {
        Self { bytes, what }
    }

    pub(crate) const fn bytes(self) -> usize {
        self.bytes
    }

    /// Reads public bytes, of which there are about `expected`.
    pub(crate) fn read(self, mut source: impl Read, expected: u64) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.check(expected)?;
        bytes.try_reserve_exact(expected as usize).map_err(io::Error::from)?;
        source.by_ref().take(self.bytes as u64).read_to_end(&mut bytes)?;
        self.check((bytes.len() + source.read(&mut [0])?) as u64)?;
        Ok(bytes)
    }

    pub(crate) fn check(self, size: u64) -> Result<()> {
        if size <= self.bytes as u64 {
            return Ok(());
        }
        let (count, unit) = if self.bytes < 1 << 20 { (self.bytes >> 10, "KiB") } else { (self.bytes >> 20, "MiB") };
        Err(Error::past_limit("the size", format_args!("{count} {unit} for {}", self.what)))
    }
}

impl Place {
    /// Reads the whole file into memory that is wiped afterwards. Fails if the file changes while it is
    /// read.
    pub(crate) fn read(&self, limit: Limit) -> Result<Contents> {
        self.open()?.read_secret(limit).in_file(self.path())
    }

    /// Every key, signature, list and signed file is opened here, but for the files within a folder.
    pub(crate) fn open(&self) -> Result<Input> {
        let path = self.path();
        let opened = match self.kind {
            PlaceKind::StandardStream => {
                pipe::widen(io::stdin());
                return Ok(Input { file: None, stamp: None, bytes_read: 0, peeked: VecDeque::new() });
            }
            // Windows refuses to open a directory, and does not say why.
            PlaceKind::AnyFile => {
                File::open(path).map_err(|error| if path.is_dir() { is_a_directory() } else { error })
            }
            PlaceKind::RegularFile => self.open_regular(),
        };
        let input = opened.and_then(Input::of_file).in_file(path)?;
        if self.kind == PlaceKind::RegularFile && input.is_stream() {
            return Err(not_regular()).in_file(path);
        }
        Ok(input)
    }

    /// Opens the file again if it may no longer be the one that had this `stamp`. A stream has none.
    pub(crate) fn open_if_changed(&self, stamp: Option<&FileStamp>) -> Result<Option<Input>> {
        let Some(before) = stamp else { return Ok(None) };
        // Opening it makes a network client ask the server.
        let input = Self::from(self.path()).open()?;
        let is_untouched = input.stamp.as_ref().is_some_and(|now| now.is_identical_to(before));
        Ok((!is_untouched).then_some(input))
    }

    fn open_regular(&self) -> io::Result<File> {
        // Opening a device can already do something.
        let metadata = self.path().metadata()?;
        if !metadata.is_file() {
            return Err(if metadata.is_dir() { is_a_directory() } else { not_regular() });
        }
        let mut options = File::options();
        // In case that a pipe has just taken its place.
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::custom_flags(&mut options, libc::O_NONBLOCK | libc::O_NOCTTY);
        options.read(true).open(self.path())
    }
}

fn is_a_directory() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "this is a folder, but a file is needed")
}

pub(super) fn not_regular() -> io::Error {
    io::Error::other("this is not a regular file")
}

/// An open file, pipe or standard input.
pub(crate) struct Input {
    /// `None` for standard input.
    file: Option<File>,
    /// Of a regular file. Anything else is a stream.
    stamp: Option<FileStamp>,
    bytes_read: u64,
    /// What was taken from a stream to look at, and is still to be read.
    peeked: VecDeque<u8>,
}

impl Input {
    pub(super) fn of_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(is_a_directory());
        }
        let stamp = FileStamp::of(&metadata).map(|stamp| stamp.with_attributes_of(&file));
        if stamp.is_none() {
            pipe::widen(&file);
        }
        Ok(Self { file: Some(file), stamp, bytes_read: 0, peeked: VecDeque::new() })
    }

    pub(crate) fn regular_file(&self) -> Option<(&File, &FileStamp)> {
        self.file.as_ref().zip(self.stamp.as_ref())
    }

    pub(crate) fn is_stream(&self) -> bool {
        self.stamp.is_none()
    }

    pub(crate) fn size(&self) -> Option<u64> {
        self.stamp.as_ref().map(FileStamp::size)
    }

    /// For a stream, this is known once it has been read.
    pub(crate) fn length(&self) -> u64 {
        self.size().unwrap_or(self.bytes_read)
    }

    /// The last component of its path, unless it is a stream.
    pub(crate) fn name<'a>(&self, place: &'a Place) -> Option<&'a [u8]> {
        place.path().file_name().filter(|_| !self.is_stream()).map(|name| name.as_encoded_bytes())
    }

    /// Goes back to the start of a regular file.
    pub(crate) fn rewind(&mut self) -> io::Result<()> {
        self.bytes_read = 0;
        io::Seek::rewind(&mut self.regular_file().ok_or_else(not_regular)?.0)
    }

    /// Lets `look` read from the start, and then goes back there. What it reads of a stream stays in memory.
    pub(crate) fn peek<T>(&mut self, look: impl FnOnce(&mut dyn Read) -> T) -> io::Result<T> {
        if !self.is_stream() {
            let seen = look(self);
            return self.rewind().map(|()| seen);
        }
        let mut recorder = Recorder { input: self, recorded: VecDeque::new() };
        let (seen, mut recorded) = (look(&mut recorder), recorder.recorded);
        recorded.append(&mut self.peeked);
        (self.peeked, self.bytes_read) = (recorded, 0);
        Ok(seen)
    }

    /// Closes it, and returns the stamp of a regular file.
    pub(crate) fn close(self) -> Option<FileStamp> {
        self.stamp
    }

    pub(crate) fn read_public(&mut self, limit: Limit) -> Result<Vec<u8>> {
        let size = self.size().unwrap_or(0);
        limit.read(self, size)
    }

    /// What is returned is wiped, and left no copy behind as it grew.
    pub(crate) fn read_secret(&mut self, limit: Limit) -> Result<Contents> {
        let expected = self.size().unwrap_or(1 << 14);
        limit.check(self.size().unwrap_or(0))?;
        let (mut bytes, mut filled) = (Contents::zeros(expected as usize + 1)?, 0);
        loop {
            match self.read(&mut bytes.0[filled..])? {
                0 => break,
                length => filled += length,
            }
            limit.check(filled as u64)?;
            if filled == bytes.len() {
                let mut larger = Contents::zeros((4 * filled).min(limit.bytes.saturating_add(1)))?;
                larger.0[..filled].copy_from_slice(&bytes);
                bytes = larger;
            }
        }
        bytes.truncate(filled);
        Ok(bytes)
    }
}

/// Reading a regular file fails if it has changed since it was opened.
impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = loop {
            let result = match &mut self.file {
                _ if !self.peeked.is_empty() => self.peeked.read(buffer),
                Some(file) => file.read(buffer),
                None => io::stdin().read(buffer),
            };
            match result {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                other => break other?,
            }
        };
        self.bytes_read += length as u64;
        if let Some((file, stamp)) = self.regular_file()
            && (length == 0 || self.bytes_read > stamp.size())
        {
            // A doubt is harmless here. These very bytes are verified or parsed, and a signer reads them again.
            let _ = stamp.check(file, self.bytes_read).map_err(io::Error::from)?;
        }
        Ok(length)
    }
}

struct Recorder<'a> {
    input: &'a mut Input,
    recorded: VecDeque<u8>,
}

impl Read for Recorder<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.recorded.try_reserve(buffer.len())?;
        let length = self.input.read(buffer)?;
        self.recorded.extend(&buffer[..length]);
        Ok(length)
    }
}
