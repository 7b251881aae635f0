//! Putting bytes on the disk under a temporary name, and giving them their real one.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::access::Access;
use super::body::Body;
use super::names::Temporary;
use super::support::{self, is_refused, retry_while_in_use, sync};
use crate::files::disk::paths::folder_of;

/// A complete, synced and closed file beside its target. It is removed unless it is renamed or kept.
pub(super) struct Staged {
    path: PathBuf,
    is_ours: bool,
}

impl Staged {
    pub(super) fn beside(target: &Path, body: &Body, access: &Access) -> io::Result<Self> {
        let path = if access.role.is_secret() { Temporary::Secret } else { Temporary::Public }.of(target);
        if let Body::Spool(spool) = body
            && let Some(file) = spool.link_as(&path, access)?
        {
            let staged = Self { path, is_ours: true };
            return sync(file).map(|()| staged);
        }
        let file = retry_while_in_use(|| access.create(&path))?;
        let staged = Self { path, is_ours: true };
        // Declared after `staged`, so that it is closed before a failure removes it.
        let mut file = file;
        access.apply(&file, &staged.path)?;
        body.write_to(&mut file)?;
        sync(&file).map(|()| staged)
    }

    /// What is at `target` now, so that it can be put back.
    pub(super) fn backup_of(target: &Path) -> io::Result<Self> {
        let backup = Self { path: Temporary::Backup.of(target), is_ours: true };
        retry_while_in_use(|| match fs::hard_link(target, &backup.path) {
            Err(error) if is_refused(&error) || error.kind() == ErrorKind::CrossesDevices => {
                fs::copy(target, &backup.path).map(drop)
            }
            other => other,
        })?;
        Ok(backup)
    }

    /// On SMB, a rename that fails may have deleted `target` all the same. `has_arrived` says whether the file
    /// that is there now has our content.
    pub(super) fn replace(&mut self, target: &Path, has_arrived: impl Fn() -> bool) -> io::Result<()> {
        retry_while_in_use(|| self.unless_it_worked(fs::rename(&self.path, target), &has_arrived))?;
        self.is_ours = false;
        Ok(())
    }

    /// If an NFS server's answer is lost, the client asks again, and reports that the second rename failed.
    fn unless_it_worked(&self, renamed: io::Result<()>, has_arrived: impl Fn() -> bool) -> io::Result<()> {
        let is_gone = || File::open(&self.path).is_err_and(|error| is_absence(&error));
        renamed.or_else(|error| if is_gone() && has_arrived() { Ok(()) } else { Err(error) })
    }

    /// Leaves the file under its temporary name, and returns that.
    pub(super) fn keep(&mut self) -> &Path {
        self.is_ours = false;
        &self.path
    }

    /// Whether it got the name. It does not if a program that ignores our lock was first.
    pub(super) fn take_free_name(&mut self, target: &Path, has_arrived: impl Fn() -> bool) -> io::Result<bool> {
        let taken = match self.unless_it_worked(rename_unless_taken(&self.path, target), &has_arrived) {
            Ok(()) => {
                self.is_ours = false;
                Ok(())
            }
            Err(error) if !is_refused(&error) => Err(error),
            Err(_) => match fs::hard_link(&self.path, target) {
                Ok(()) => {
                    self.remove();
                    Ok(())
                }
                Err(error) if !is_refused(&error) => Err(error),
                Err(_) if target.symlink_metadata().is_ok() => return Ok(false),
                Err(_) => self.replace(target, has_arrived),
            },
        };
        match taken {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            other => other.map(|()| true),
        }
    }

    fn remove(&mut self) {
        if std::mem::take(&mut self.is_ours) {
            let _ = support::remove(&self.path);
        }
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        self.remove();
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::StaleNetworkFileHandle)
}

#[cfg(any(target_os = "linux", target_os = "macos"))]
fn rename_unless_taken(from: &Path, to: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE)?)
}

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
fn rename_unless_taken(_: &Path, _: &Path) -> io::Result<()> {
    Err(ErrorKind::Unsupported.into())
}

/// Windows opens no folder this way, and nobody opens one that may only be written to.
pub(super) fn sync_folder_of(path: &Path) -> io::Result<()> {
    match File::open(folder_of(path)) {
        Err(error) if is_refused(&error) => Ok(()),
        folder => sync(&folder?),
    }
}
