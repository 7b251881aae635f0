//! Outputs that would change the very thing that is being signed.

use std::path::{Path, PathBuf};

use super::destination::Destination;
use super::manifest::is_filled;
use crate::files::disk::{Place, paths};
use crate::files::folder::Folder;
use crate::files::lists::manifest::{Content, Manifest};
use crate::{Error, Result};

/// Fails if standard output is one of the listed files. The shell made that file before we started.
pub(super) fn check_standard_output_is_not_listed(folder: &Folder, manifest: &Manifest) -> Result<()> {
    let Some(size) = Place::size_of_standard_output() else { return Ok(()) };
    match files_of_size(folder, manifest, size).find(|path| Place::from(path).is_standard_output()) {
        Some(path) => Err(is_standard_output(&path)),
        None => Ok(()),
    }
}

pub(super) fn is_standard_output(path: &Path) -> Error {
    let cause = "standard output goes to this file, so it would change after it was read";
    Error::refused_write(cause).with_hint("send the output elsewhere").in_file(path)
}

/// Fails if a symlink makes one of the listed files the same file as `output`.
pub(super) fn check_output_is_not_listed(folder: &Folder, manifest: &Manifest, output: &Place) -> Result<()> {
    let can_be_reached = folder.follows_links() || output.path().is_symlink();
    if !can_be_reached || output.is_stream() {
        return Ok(());
    }
    let Ok(found) = output.path().metadata() else { return Ok(()) };
    match files_of_size(folder, manifest, found.len()).find(|path| paths::lead_to_same_entry(path, output.path())) {
        Some(path) => {
            let cause = format!(
                "this is the same file as \"{}\", which is about to be rewritten, so the folder could never verify",
                output.path().display()
            );
            Err(Error::refused_write(cause).with_hint("remove the symlink between them").in_file(path))
        }
        None => Ok(()),
    }
}

fn files_of_size(folder: &Folder, manifest: &Manifest, wanted: u64) -> impl Iterator<Item = PathBuf> {
    let alike =
        manifest.entries.iter().filter(move |it| matches!(it.content, Content::File { size, .. } if size == wanted));
    alike.map(|entry| folder.root().join(paths::from_bytes(&entry.path)))
}

/// Fails if a signature in the usual place is inside the folder, while the new one goes elsewhere. To whoever
/// verifies with the new one, it would be an added file.
pub(super) fn check_no_old_signature_stays_inside(folder: &Folder, new: &Destination) -> Result<()> {
    match new.usual_elsewhere()?.filter(|old| !new.is_stream() && is_filled(old.path()) && folder.contains(old.path()))
    {
        Some(old) => Err(Error::refused_write(
            "this old signature is inside the folder, and would fail verification as an added file",
        )
        .with_hint("delete it, or let the new signature take its place")
        .in_file(old.path())),
        None => Ok(()),
    }
}
