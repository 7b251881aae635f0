//! What an output is to hold: bytes in memory, or a spool of any size.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::access::{self, Access};
use super::support;
use crate::error::{Cause, InFile};
use crate::files::disk::Input;
use crate::{Error, Result};

/// A file without a name. On Unix, not even a kill leaves it behind.
pub(crate) struct Spool {
    file: File,
    /// The mode of a new file with this content.
    mode: u32,
    /// Which errors are about.
    folder: PathBuf,
}

impl Spool {
    /// A spool for a copy of `source`.
    pub(super) fn within(folder: PathBuf, source: &Input) -> Result<Self> {
        let source = source.regular_file().map(|(file, _)| file);
        let (file, mode) = access::unnamed_copy_of(source, &folder).map_err(Error::unwritable).in_file(&folder)?;
        Ok(Self { file, mode, folder })
    }

    /// Threads may put pieces at the same time.
    pub(crate) fn put(&self, offset: u64, piece: &[u8]) -> Result<()> {
        self.write_all_at(piece, offset).map_err(|error| {
            let cause = format!("cannot store a temporary copy of the input in this folder: {error}");
            Error::new(Cause::Unwritable(error.kind()), cause).in_file(&self.folder)
        })
    }

    #[cfg(unix)]
    fn write_all_at(&self, piece: &[u8], offset: u64) -> io::Result<()> {
        std::os::unix::fs::FileExt::write_all_at(&self.file, piece, offset)
    }

    #[cfg(windows)]
    fn write_all_at(&self, piece: &[u8], offset: u64) -> io::Result<()> {
        // Windows writes to a file whole, unless its disk is full.
        let written = std::os::windows::fs::FileExt::seek_write(&self.file, piece, offset)?;
        if written == piece.len() { Ok(()) } else { Err(io::ErrorKind::StorageFull.into()) }
    }

    pub(super) fn sync(&self) -> io::Result<()> {
        support::sync(&self.file)
    }

    /// Gives it this name, which spares copying it. Only Linux can, on most file systems.
    #[cfg(target_os = "linux")]
    pub(super) fn link_as(&self, path: &Path, access: &Access) -> io::Result<Option<&File>> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};
        access.apply(&self.file, path)?;
        let source = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        Ok(linkat(CWD, source, CWD, path, AtFlags::SYMLINK_FOLLOW).ok().map(|()| &self.file))
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn link_as(&self, _: &Path, _: &Access) -> io::Result<Option<&File>> {
        Ok(None)
    }

    fn rewound(&self) -> io::Result<&File> {
        (&self.file).rewind().map(|()| &self.file)
    }
}

pub(crate) enum Body<'a> {
    /// A secret is only ever borrowed, so its owner wipes it.
    Bytes(Cow<'a, [u8]>),
    Spool(&'a Spool),
}

impl Body<'_> {
    pub(super) fn write_to(&self, out: &mut impl Write) -> io::Result<()> {
        match self {
            Self::Bytes(bytes) => out.write_all(bytes)?,
            Self::Spool(spool) => _ = io::copy(&mut BufReader::with_capacity(4 * PIECE_BYTES, spool.rewound()?), out)?,
        }
        out.flush()
    }

    /// The mode of a new public file with this content.
    pub(super) fn usual_mode(&self) -> u32 {
        if let Self::Spool(spool) = self { spool.mode } else { access::OPEN_MODE }
    }

    pub(super) fn is_content_of(&self, present: &mut Input) -> io::Result<bool> {
        match self {
            Self::Bytes(bytes) => Ok(present.length() == bytes.len() as u64 && is_same(&bytes[..], present)?),
            Self::Spool(spool) => is_same(BufReader::with_capacity(PIECE_BYTES, spool.rewound()?), present),
        }
    }
}

const PIECE_BYTES: usize = 1 << 16;

fn is_same(mut ours: impl BufRead, mut other: impl Read) -> io::Result<bool> {
    // It has its room from the start, so that it leaves no copy of a secret behind.
    let mut theirs = zeroize::Zeroizing::new(Vec::with_capacity(2 * PIECE_BYTES));
    loop {
        let piece = ours.fill_buf()?;
        let piece = &piece[..piece.len().min(PIECE_BYTES)];
        theirs.clear();
        other.by_ref().take(piece.len().max(1) as u64).read_to_end(&mut theirs)?;
        if piece != *theirs || piece.is_empty() {
            return Ok(piece == *theirs);
        }
        ours.consume(theirs.len());
    }
}
