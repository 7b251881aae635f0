//! Reading files, pipes and standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use qtesla::files::{FileDigest, MAX_FILE_BYTES, MAX_LIST_BYTES};
use qtesla::{Error, MessageStream, Zeroizing};

use super::failure::{About, Failure, Outcome};

/// Whether `path` stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub fn check_stdin_is_read_once<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Outcome {
    match paths.into_iter().filter(|path| is_dash(path)).count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::usage("standard input can be read only once, but - is given more often")),
    }
}

/// `path` with `suffix` added to it.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// The most bytes in a file that is read whole, and how to say so.
#[derive(Clone, Copy)]
pub struct Limit(usize, &'static str);

impl Limit {
    pub const KEY_OR_SIGNATURE: Self = Self(MAX_FILE_BYTES, "16 MiB for a key or signature file");
    pub const CHECKSUM_LIST: Self = Self(MAX_LIST_BYTES, "256 MiB for a checksum list");
    pub const PASSPHRASE: Self = Self(1 << 16, "64 KiB for a passphrase file");
    pub const EXCHANGE: Self = Self(1 << 16, "64 KiB for a file of a key exchange");
}

/// All of a file. It may be a secret, so it is wiped and leaves no copy behind as it grows.
pub fn read(path: &Path, limit: Limit) -> Outcome<Zeroizing<Vec<u8>>> {
    Input::open(path)?.read_whole(limit).about(path)
}

/// An open file, pipe or standard input.
pub struct Input {
    /// `None` for standard input.
    file: Option<File>,
    /// The size of a regular file. Anything else is a stream.
    size: Option<u64>,
    bytes_read: u64,
}

impl Input {
    pub fn open(path: &Path) -> Outcome<Self> {
        if is_dash(path) {
            return Ok(Self { file: None, size: None, bytes_read: 0 });
        }
        File::open(path).and_then(Self::of_file).about(path)
    }

    pub fn of_file(file: File) -> io::Result<Self> {
        let metadata = file.metadata()?;
        if metadata.is_dir() {
            return Err(io::Error::new(io::ErrorKind::IsADirectory, "it is a directory; name the files in it"));
        }
        Ok(Self { file: Some(file), size: metadata.is_file().then_some(metadata.len()), bytes_read: 0 })
    }

    pub fn is_stream(&self) -> bool {
        self.size.is_none()
    }

    pub fn is_empty_stream(&self) -> bool {
        self.is_stream() && self.bytes_read == 0
    }

    /// The last component of `path`, unless this is a stream.
    pub fn name<'a>(&self, path: &'a Path) -> Option<&'a [u8]> {
        path.file_name().filter(|_| !self.is_stream()).map(|name| name.as_encoded_bytes())
    }

    pub fn digest(&mut self, progress: impl Fn(u64) + Sync) -> qtesla::Result<FileDigest> {
        match &self.file {
            Some(file) if !self.is_stream() => FileDigest::of_file(file, progress),
            _ => FileDigest::of_reader(self, progress),
        }
    }

    /// Gives the content to each of `messages`.
    pub fn feed(&mut self, messages: &mut [MessageStream], progress: impl Fn(u64)) -> io::Result<()> {
        let mut piece = vec![0; 1 << 16];
        loop {
            match self.read(&mut piece)? {
                0 => return Ok(()),
                length => {
                    messages.iter_mut().for_each(|message| message.update(&piece[..length]));
                    progress(length as u64);
                }
            }
        }
    }

    pub fn read_whole(&mut self, Limit(most, limit): Limit) -> qtesla::Result<Zeroizing<Vec<u8>>> {
        let too_large = || Error::PastLimit(format!("its size is past the limit of {limit}"));
        let expected = self.size.unwrap_or(1 << 14);
        if expected > most as u64 {
            return Err(too_large());
        }
        let (mut bytes, mut filled) = (Zeroizing::new(vec![0; expected as usize + 1]), 0);
        loop {
            match self.read(&mut bytes[filled..])? {
                0 => break,
                length => filled += length,
            }
            if filled > most {
                return Err(too_large());
            }
            if filled == bytes.len() {
                let mut larger = Zeroizing::new(vec![0; (4 * filled).min(most + 1)]);
                larger[..filled].copy_from_slice(&bytes);
                bytes = larger;
            }
        }
        bytes.truncate(filled);
        Ok(bytes)
    }
}

/// Reading fails if a regular file turns out longer or shorter than it was when opened.
impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = loop {
            let result = match &mut self.file {
                Some(file) => file.read(buffer),
                None => io::stdin().read(buffer),
            };
            match result {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                other => break other?,
            }
        };
        self.bytes_read += length as u64;
        match self.size {
            Some(size) if self.bytes_read > size || (length == 0 && self.bytes_read < size) => {
                Err(io::Error::other(Error::SizeChanged))
            }
            _ => Ok(length),
        }
    }
}
