//! Reading files, pipes and standard input.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;

use qtesla::Error;
use qtesla::files::{FileDigest, FileStamp, MAX_FILE_BYTES, MAX_LIST_BYTES};

use super::failure::{About, Outcome};
use super::paths::is_dash;
use super::progress::Progress;
use super::wiped::Wiped;

/// The most bytes in a file that is read whole, and how to say so.
#[derive(Clone, Copy)]
pub struct Limit(usize, &'static str);

impl Limit {
    pub const KEY_OR_SIGNATURE: Self = Self(MAX_FILE_BYTES, "16 MiB for a key or signature file");
    pub const CHECKSUM_LIST: Self = Self(MAX_LIST_BYTES, "256 MiB for a checksum list");
    pub const MANIFEST: Self = Self(MAX_LIST_BYTES, "256 MiB for a manifest");
    pub const BASELINE: Self = Self(1 << 24, "16 MiB for a baseline");
    pub const PASSPHRASE: Self = Self(1 << 16, "64 KiB for a passphrase file");
    pub const EXCHANGE: Self = Self(1 << 16, "64 KiB for a file of a key exchange");

    fn check(self, size: u64) -> qtesla::Result<()> {
        let Self(most, limit) = self;
        if size <= most as u64 {
            Ok(())
        } else {
            Err(Error::PastLimit(format!("its size is past the limit of {limit}")))
        }
    }
}

/// All of a file that may be secret.
pub fn read(path: &Path, limit: Limit) -> Outcome<Wiped> {
    Input::open(path)?.read_secret(limit).about(path)
}

/// An open file, pipe or standard input.
pub struct Input {
    /// `None` for standard input.
    file: Option<File>,
    /// Of a regular file. Anything else is a stream.
    stamp: Option<FileStamp>,
    bytes_read: u64,
    /// Where every byte that is read goes too, or why that failed.
    copy: Option<io::Result<File>>,
}

impl Input {
    pub fn open(path: &Path) -> Outcome<Self> {
        if is_dash(path) {
            return Ok(Self { file: None, stamp: None, bytes_read: 0, copy: None });
        }
        // Windows refuses to open a directory, and does not say why.
        let opened = File::open(path).map_err(|error| if path.is_dir() { is_a_directory() } else { error });
        opened.and_then(Self::of_file).about(path)
    }

    pub fn open_regular(path: &Path) -> io::Result<Self> {
        if !path.metadata()?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        Self::of_file(File::open(path)?)
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(is_a_directory());
        }
        Ok(Self { file: Some(file), stamp: FileStamp::of(&metadata), bytes_read: 0, copy: None })
    }

    pub fn is_stream(&self) -> bool {
        self.stamp.is_none()
    }

    /// For a stream, this is known once it has been read.
    pub fn is_empty(&self) -> bool {
        self.size().unwrap_or(self.bytes_read) == 0
    }

    pub fn size(&self) -> Option<u64> {
        self.stamp.as_ref().map(FileStamp::size)
    }

    /// The last component of `path`, unless this is a stream.
    pub fn name<'a>(&self, path: &'a Path) -> Option<&'a [u8]> {
        path.file_name().filter(|_| !self.is_stream()).map(|name| name.as_encoded_bytes())
    }

    pub fn digest(&mut self, progress: &Progress) -> qtesla::Result<FileDigest> {
        match &self.file {
            Some(file) if !self.is_stream() && self.copy.is_none() => {
                FileDigest::of_file(file, |bytes| progress.advance(bytes))
            }
            _ => FileDigest::of_reader(self, |bytes| progress.advance(bytes)),
        }
    }

    /// Calls `read`, and writes all that it reads of this input to `copy`.
    pub fn copying<T>(&mut self, copy: File, read: impl FnOnce(&mut Self) -> T) -> io::Result<(T, File)> {
        self.copy = Some(Ok(copy));
        let result = read(self);
        Ok((result, self.copy.take().expect("it was just set")?))
    }

    /// A reader that advances `progress`.
    pub fn metered<'a>(&'a mut self, progress: &'a Progress) -> impl Read + Send {
        Metered { input: self, progress }
    }

    pub fn read_public(&mut self, limit: Limit) -> qtesla::Result<Vec<u8>> {
        let (size, mut bytes) = (self.size().unwrap_or(0), Vec::new());
        limit.check(size)?;
        bytes.try_reserve_exact(size as usize).map_err(io::Error::from)?;
        self.take(limit.0 as u64).read_to_end(&mut bytes)?;
        limit.check((bytes.len() + self.read(&mut [0])?) as u64)?;
        Ok(bytes)
    }

    /// What is returned is wiped, and left no copy behind as it grew.
    pub fn read_secret(&mut self, limit: Limit) -> qtesla::Result<Wiped> {
        let expected = self.size().unwrap_or(1 << 14);
        limit.check(expected)?;
        let (mut bytes, mut filled) = (Wiped::zeros(expected as usize + 1)?, 0);
        loop {
            match self.read(&mut bytes[filled..])? {
                0 => break,
                length => filled += length,
            }
            limit.check(filled as u64)?;
            if filled == bytes.len() {
                let mut larger = Wiped::zeros((4 * filled).min(limit.0 + 1))?;
                larger[..filled].copy_from_slice(&bytes);
                bytes = larger;
            }
        }
        bytes.truncate(filled);
        Ok(bytes)
    }
}

fn is_a_directory() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "it is a directory, but a file is needed")
}

/// Reading a regular file fails if it has changed since it was opened.
impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = loop {
            let result = match &mut self.file {
                Some(file) => file.read(buffer),
                None => io::stdin().read(buffer),
            };
            match result {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                other => break other?,
            }
        };
        self.bytes_read += length as u64;
        if let Some(Ok(copy)) = &mut self.copy
            && let Err(error) = copy.write_all(&buffer[..length])
        {
            self.copy = Some(Err(error));
            return Err(io::Error::other("its copy could not be written"));
        }
        if let (Some(file), Some(stamp)) = (&self.file, &self.stamp)
            && (length == 0 || self.bytes_read > stamp.size())
        {
            stamp.check(file, self.bytes_read).map_err(io::Error::other)?;
        }
        Ok(length)
    }
}

struct Metered<'a> {
    input: &'a mut Input,
    progress: &'a Progress,
}

impl Read for Metered<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.input.read(buffer).inspect(|&length| self.progress.advance(length as u64))
    }
}
