//! Putting bytes on the disk under a temporary name, and giving them their real one.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind};
use std::path::Path;

use sha3::{Digest, Sha3_256};
use tempfile::TempPath;

use super::access::Role;
use super::body::Body;
use super::lock::{self, Lock};
use super::support::{is_refused, patiently, where_supported};
use crate::files::disk::paths::folder_of;

const MARK: &str = ".qtesla-";

/// What the names of the temporary files for `target` start with. Windows ignores case.
pub(super) fn prefix_for(target: &Path) -> String {
    let name = target.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    format!("{MARK}{}", hex::encode(&Sha3_256::digest(name)[..8]))
}

/// Whether a file of this `name` beside `target` is on its way there, or was when its writer was killed.
pub(crate) fn is_temporary_of(name: &OsStr, target: &Path) -> bool {
    let name = name.as_encoded_bytes();
    name.starts_with(MARK.as_bytes()) && name.starts_with(prefix_for(target).as_bytes())
}

fn make_beside<T>(target: &Path, make: impl FnMut(&Path) -> io::Result<T>) -> io::Result<(T, TempPath)> {
    let prefix = prefix_for(target);
    Ok(tempfile::Builder::new().prefix(&prefix).suffix(".tmp").make_in(folder_of(target), make)?.into_parts())
}

/// A whole and durable file beside its target. It is removed unless it gets that name.
pub(super) struct Staged {
    pub(super) temporary: TempPath,
    /// So that others still wait for the transaction once this file has its name.
    _lock: Option<Lock>,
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
        where_supported(file.sync_all())?;
        Ok(Self { _lock: lock::by_handle(&file, &temporary, || ())?, temporary, loose_mode })
    }

    /// What is at `target` now, so that it can be put back.
    pub(super) fn backup_of(target: &Path) -> io::Result<Self> {
        let link_or_copy = |path: &Path| match fs::hard_link(target, path) {
            Err(error) if is_refused(&error) => {
                fs::copy(target, path).map(drop).inspect_err(|_| drop(fs::remove_file(path)))
            }
            other => other,
        };
        Ok(Self { temporary: make_beside(target, link_or_copy)?.1, _lock: None, loose_mode: None })
    }

    pub(super) fn replace(&mut self, target: &Path) -> io::Result<()> {
        patiently(|| fs::rename(&self.temporary, target))?;
        self.temporary.disable_cleanup(true);
        Ok(())
    }

    /// Whether the name was still free.
    pub(super) fn take_free_name(&mut self, target: &Path, role: Role) -> io::Result<bool> {
        let mut same = TempPath::try_from_path(&*self.temporary)?;
        same.disable_cleanup(true);
        let taken = match same.persist_noclobber(target).map_err(|failed| failed.error) {
            Ok(()) => {
                self.temporary.disable_cleanup(true);
                Ok(true)
            }
            // On Windows that call also fails on a path of over 260 characters.
            Err(error) if is_refused(&error) || cfg!(windows) => self.reserve_and_replace(target, role),
            // Whoever took the name has swept our file away.
            Err(error) if error.kind() == ErrorKind::NotFound && target.exists() => Ok(false),
            Err(error) => Err(error),
        };
        taken.or_else(|error| if error.kind() == ErrorKind::AlreadyExists { Ok(false) } else { Err(error) })
    }

    /// For a file system that cannot rename without replacing. Others may replace an empty file
    /// too, so it is locked as any other.
    fn reserve_and_replace(&mut self, target: &Path, role: Role) -> io::Result<bool> {
        let reserved = role.creation().open(target)?;
        let lock = lock::by_handle(&reserved, target, || ());
        drop(reserved);
        let replaced = lock.and_then(|lock| lock.map_or(Ok(false), |_lock| self.replace(target).map(|()| true)));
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
        folder => where_supported(folder?.sync_all()),
    }
}
