//! Cleaning up after a killed writer. Whoever takes an output's lock does it.

use std::io;
use std::path::{Path, PathBuf};

use super::access::Role;
use super::names::{self, Temporary};
use super::support;
use crate::Error;
use crate::encoding::text::Shown;
use crate::error::Cause;
use crate::files::disk::paths::{behind_links, folder_of};

/// Removes the temporary files of `target`, whose lock we hold. It fails if one may be the only copy of a key.
pub(super) fn remove(target: &Path, role: Role) -> io::Result<()> {
    check_no_key_is_stranded(target)?;
    let mut leftovers = Vec::from(Temporary::ALL.map(|temporary| temporary.of(target)));
    // A copy of a key would defeat its new passphrase, so that is worth a search under any name.
    if role == Role::RewrittenKey && is_filled(target) {
        leftovers.extend(found_beside(target));
    }
    for leftover in leftovers {
        support::remove(&leftover).map_err(|error| {
            let problem = format!("cannot remove the temporary file {} ({error})", Shown(&*leftover));
            Error::new(Cause::Unwritable(error.kind()), problem)
        })?;
    }
    Ok(())
}

/// Fails if `target` is gone, and a secret that was on its way there is left.
pub(crate) fn check_no_key_is_stranded(target: &Path) -> crate::Result<()> {
    let leftover = Temporary::Secret.of(&behind_links(target));
    if !is_filled(&leftover) || is_filled(target) {
        return Ok(());
    }
    let problem = format!("an interrupted command left {}, which may be the only copy of this key", Shown(&*leftover));
    Err(Error::refused_write(problem).with_hint("rename that file to keep the key, or delete it").in_file(target))
}

fn found_beside(target: &Path) -> impl Iterator<Item = PathBuf> {
    let prefix = names::prefix_for(target);
    let names = folder_of(target).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
    names
        .filter(move |name| name.to_str().is_some_and(|name| name.starts_with(&prefix) && name.ends_with(".tmp")))
        .map(|name| target.with_file_name(name))
}

fn is_filled(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0 && !support::is_being_deleted(&file))
}
