//! Putting bytes on the disk under a temporary name, and giving them their real one.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::access::Role;
use super::body::Body;
use super::names;
use super::support::{is_refused, retry_while_in_use, sync};
use crate::files::disk::paths::folder_of;

fn make_beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let prefix = names::prefix_for(target);
    Ok(tempfile::Builder::new().prefix(&prefix).suffix(".tmp").make_in(folder_of(target), make)?.into_parts())
}

/// A complete, synced and closed file beside its target. It is removed unless it is renamed or kept.
pub(super) struct Staged {
    temporary: TempPath,
    /// The mode of a secret, if it is not the one that it should have.
    pub(super) loose_mode: Option<String>,
}

impl Staged {
    pub(super) fn beside(target: &Path, body: &Body, role: Role, earlier: Option<&Metadata>) -> io::Result<Self> {
        let ((mut file, is_whole), temporary) = make_beside(target, |path| match body.link_as(path) {
            Some(whole) => Ok((whole, true)),
            None => Ok((role.creation().open(path)?, false)),
        })?;
        let loose_mode = role.apply(&file, earlier)?;
        if !is_whole {
            body.write_to(&mut file)?;
        }
        sync(&file)?;
        Ok(Self { temporary, loose_mode })
    }

    /// What is at `target` now, so that it can be put back.
    pub(super) fn backup_of(target: &Path) -> io::Result<Self> {
        let link_or_copy = |path: &Path| match fs::hard_link(target, path) {
            Err(error) if is_refused(&error) => {
                fs::copy(target, path).map(drop).inspect_err(|_| drop(fs::remove_file(path)))
            }
            other => other,
        };
        Ok(Self { temporary: make_beside(target, link_or_copy)?.1, loose_mode: None })
    }

    /// On SMB, a rename that fails may have deleted `target` all the same.
    pub(super) fn replace(&mut self, target: &Path) -> io::Result<()> {
        retry_while_in_use(|| fs::rename(&self.temporary, target))?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// Leaves the file under its temporary name, and returns that.
    pub(super) fn keep(&mut self) -> PathBuf {
        self.temporary.disable_cleanup(true);
        self.temporary.to_path_buf()
    }

    /// Whether it got the name. It does not if another process was first, or if this file system
    /// needs a lock for it and none is held.
    pub(super) fn take_free_name(&mut self, target: &Path, role: Role, is_locked: bool) -> io::Result<bool> {
        let mut same = TempPath::try_from_path(&*self.temporary)?;
        same.disable_cleanup(true);
        let taken = match same.persist_noclobber(target).map_err(|failed| failed.error) {
            Ok(()) => {
                self.temporary.disable_cleanup(true);
                Ok(true)
            }
            // On Windows that call also fails on a path of over 260 characters.
            Err(error) if is_refused(&error) || cfg!(windows) => {
                if is_locked {
                    self.reserve_and_replace(target, role).map(|()| true)
                } else {
                    Ok(false)
                }
            }
            Err(error) => Err(error),
        };
        taken.or_else(|error| if error.kind() == ErrorKind::AlreadyExists { Ok(false) } else { Err(error) })
    }

    /// For a file system that cannot rename without replacing.
    fn reserve_and_replace(&mut self, target: &Path, role: Role) -> io::Result<()> {
        role.creation().open(target)?;
        let replaced = self.replace(target);
        if replaced.is_err() && target.metadata().is_ok_and(|metadata| metadata.len() == 0) {
            let _ = fs::remove_file(target);
        }
        replaced
    }
}

/// Windows opens no folder this way, and nobody opens one that may only be written to.
pub(super) fn sync_folder_of(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)) {
        Err(error) if is_refused(&error) => Ok(()),
        folder => sync(&folder?),
    }
}
