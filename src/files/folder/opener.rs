//! Opening a folder's files one component at a time. On Unix, a link or pipe that has taken a place
//! since the walk is then neither followed nor waited for.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use walkdir::OpenOptions;
use walkdir::cursor::Dir;

use crate::Result;
use crate::files::disk::{FileStamp, changed_while_read};
use crate::files::lists::mismatch;

#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn options(follows_links: bool) -> OpenOptions {
    let mut options = OpenOptions::new();
    options.read(true);
    #[cfg(unix)]
    {
        let links = if follows_links { 0 } else { libc::O_NOFOLLOW };
        walkdir::os::unix::OpenOptionsExt::custom_flags(&mut options, links | libc::O_NONBLOCK | libc::O_NOCTTY);
    }
    options
}

pub(super) struct Opener<'a> {
    root: &'a Dir,
    /// That of the last file, unless it is the root.
    folder: Option<(PathBuf, Dir)>,
    options: OpenOptions,
}

impl<'a> Opener<'a> {
    pub(super) fn new(root: &'a Dir, follows_links: bool) -> Self {
        Self { root, folder: None, options: options(follows_links) }
    }

    pub(super) fn open(&mut self, path: &Path, listed_size: Option<u64>) -> Result<(File, FileStamp)> {
        let name = self.go_to(path)?;
        let file = self.here().open_file_with(name, &self.options)?;
        let stamp = FileStamp::of(&file.metadata()?).ok_or_else(changed_while_read)?;
        match listed_size {
            Some(listed) if listed != stamp.size() => Err(mismatch::of_size(Some(stamp.size()), listed)),
            _ => Ok((file, stamp)),
        }
    }

    /// Whether nothing is at `path`, and each of its parents is a folder or absent too.
    pub(super) fn is_absent(&self, path: &Path, follows_links: bool) -> io::Result<bool> {
        let mut folder = None;
        let mut components = path.iter().peekable();
        while let Some(name) = components.next() {
            let here = folder.as_ref().unwrap_or(self.root);
            let found = match here.symlink_metadata(name) {
                Err(error) if error.kind() == ErrorKind::NotFound => return Ok(true),
                found => found?,
            };
            let leads_to_folder = || follows_links && here.metadata(name).is_ok_and(|target| target.is_dir());
            if components.peek().is_none() || !(found.is_dir() || leads_to_folder()) {
                break;
            }
            folder = Some(here.open_dir_with(name, &self.options)?);
        }
        Ok(false)
    }

    fn here(&self) -> &Dir {
        self.folder.as_ref().map_or(self.root, |(_, folder)| folder)
    }

    /// Opens the folder that `path` is in, and gives its name there.
    fn go_to<'p>(&mut self, path: &'p Path) -> io::Result<&'p OsStr> {
        let mut components = path.components();
        let (name, parent) = (components.next_back().expect("every entry has a name"), components.as_path());
        if self.folder.as_ref().is_none_or(|(open, _)| open.as_os_str() != parent) {
            self.folder = None;
            let mut folder = None;
            for component in parent {
                folder = Some(folder.as_ref().unwrap_or(self.root).open_dir_with(component, &self.options)?);
            }
            self.folder = folder.map(|folder| (parent.into(), folder));
        }
        Ok(name.as_os_str())
    }
}
