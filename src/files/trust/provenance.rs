//! A key, policy or revocation list that came with a folder proves nothing about that folder.

use std::collections::{HashMap, HashSet};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::encoding::text::Shown;
use crate::error::{Cause, InFile};
use crate::files::disk::{FileId, Place, paths};
use crate::{Error, Result};

/// The files that decide whom we trust.
#[derive(Debug, Default)]
pub(super) struct Provenance {
    files: Vec<PathBuf>,
    whereabouts: OnceLock<Whereabouts>,
}

/// Each map gives the position of a file in [`Provenance`].
#[derive(Debug, Default)]
struct Whereabouts {
    /// Every folder that holds one of the files, or a symlink on the way to it, at any depth.
    folders: HashMap<FileId, usize>,
    /// The files with several hard links, whose other names could be anywhere.
    hard_linked: HashMap<FileId, usize>,
    followed_links: HashSet<(PathBuf, bool)>,
}

impl Provenance {
    pub(super) fn add(&mut self, file: &Place) {
        // Standard input may be redirected from a file. A pipe is in no folder.
        let path = if file.is_standard_stream() { Path::new("/dev/stdin") } else { file.path() };
        if !Place::from(path).is_stream() && (cfg!(unix) || !file.is_standard_stream()) {
            self.files.push(path.into());
        }
    }

    /// Fails if one of the files is inside `folder`, or if that cannot be told.
    pub(super) fn check_is_outside(&self, folder: &Path) -> Result<()> {
        // What is no folder fails later, with its own cause.
        if self.files.is_empty() || !folder.is_dir() {
            return Ok(());
        }
        let whereabouts = match self.whereabouts.get() {
            Some(known) => known,
            None => Whereabouts::of(&self.files).map(|found| self.whereabouts.get_or_init(|| found))?,
        };
        let Some(&inside) = whereabouts.file_within(folder).in_file(folder)? else { return Ok(()) };
        let (file, folder) = (Shown(&*self.files[inside]), Shown(folder));
        let problem = format!(
            "{file} is inside {folder}, so it proves nothing: whoever made the folder also chose whom you trust"
        );
        Err(Error::new(Cause::TrustFromInside, problem).with_hint("get that file from a source that you trust"))
    }
}

impl Whereabouts {
    fn of(files: &[PathBuf]) -> Result<Self> {
        let mut found = Self::default();
        for (file, path) in files.iter().enumerate() {
            found.add_file(path, file).map_err(|error| {
                Error::new(Cause::Unreadable, format!("cannot tell which folder this file is in: {error}"))
                    .in_file(path)
            })?;
        }
        Ok(found)
    }

    fn add_file(&mut self, path: &Path, file: usize) -> io::Result<()> {
        #[cfg(unix)]
        if std::os::unix::fs::MetadataExt::nlink(&path.metadata()?) > 1 {
            self.hard_linked.insert(FileId::try_of(path)?, file);
        }
        self.add_path(path, true, file)
    }

    /// `path` is the file itself, or a folder on the way to it.
    fn add_path(&mut self, path: &Path, is_file: bool, file: usize) -> io::Result<()> {
        if is_file && !path.is_symlink() {
            self.add_folder(paths::folder_of(path), file)?;
        }
        for link in path.ancestors().filter(|step| step.is_symlink()) {
            let (folder, is_file) = (paths::folder_of(link), is_file && link == path);
            if self.followed_links.insert((link.into(), is_file)) {
                self.add_folder(folder, file)?;
                self.add_path(&link.with_file_name(link.read_link()?), is_file, file)?;
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, folder: &Path, file: usize) -> io::Result<()> {
        for id in FileId::upward_from(folder) {
            match id {
                Ok(id) if self.folders.contains_key(&id) => break,
                Ok(id) => _ = self.folders.insert(id, file),
                // Only the working folder can have led below one that cannot be searched.
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {
                    for id in std::env::current_dir()?.ancestors().filter_map(FileId::of) {
                        self.folders.entry(id).or_insert(file);
                    }
                }
                Err(error) => return Err(error),
            }
        }
        Ok(())
    }

    fn file_within(&self, folder: &Path) -> io::Result<Option<&usize>> {
        let holder = self.folders.get(&FileId::try_of(folder)?);
        if holder.is_some() || self.hard_linked.is_empty() {
            return Ok(holder);
        }
        // A part that cannot be read fails the comparison with the manifest anyway.
        let files = walkdir::WalkDir::new(folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        Ok(files.filter_map(|entry| FileId::of(entry.path())).find_map(|id| self.hard_linked.get(&id)))
    }
}
