//! The files and folders that `sign` and `verify` are given.
//!
//! Each is classified here, once. Later code goes by that answer and does not ask the disk again, so
//! two parts of a command cannot disagree on what is to be checked.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::paths::place;
use crate::cli::failure::{Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::disk::{Companion, Place};

#[derive(Clone)]
pub struct Operand {
    pub place: Place,
    pub found: Found,
    /// It is a folder, or its path ends in `/`. That requires a folder, whatever is there.
    pub means_folder: bool,
}

/// What is at an operand's path.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    File,
    Folder,
    /// Standard input, a pipe or a device.
    Stream,
    Nothing,
}

impl Operand {
    pub fn all_of(paths: &[PathBuf]) -> Vec<Self> {
        paths.iter().map(|path| Self::of(path)).collect()
    }

    fn of(path: &Path) -> Self {
        let place = place(path);
        let found = match path.metadata() {
            _ if place.is_standard_stream() => Found::Stream,
            Ok(metadata) if metadata.is_file() => Found::File,
            Ok(metadata) if metadata.is_dir() => Found::Folder,
            Ok(_) => Found::Stream,
            Err(_) => Found::Nothing,
        };
        let last = path.as_os_str().as_encoded_bytes().last();
        let ends_in_slash = last.is_some_and(|&last| std::path::is_separator(last.into()));
        Self { place, found, means_folder: found == Found::Folder || ends_in_slash }
    }

    pub fn path(&self) -> &Path {
        self.place.path()
    }
}

impl AsRef<Place> for Operand {
    fn as_ref(&self) -> &Place {
        &self.place
    }
}

/// The error for an `option` that would do nothing, because none of the `operands` is a folder.
pub fn needs_folder(option: &str, operands: &[Operand]) -> Failure {
    let missing = operands.iter().find(|operand| operand.found == Found::Nothing);
    let hint = missing.map(|operand| format!("{} does not exist", Shown(operand.path())));
    Failure::usage(format_args!("{option} needs a FOLDER, but no argument is a folder")).with_hint_if_any(hint)
}

/// What `sign` and `verify` require of the folders among their `operands`.
pub fn check_folders(operands: &[Operand], has_manifest: bool, raw: bool) -> Outcome {
    let folders: Vec<_> = operands.iter().filter(|operand| operand.found == Found::Folder).collect();
    // Among files, as a pattern gives them, a folder fails alone.
    if raw && folders.len() == operands.len() {
        return Err(Failure::usage("--raw takes files, not folders"));
    }
    if has_manifest && !folders.is_empty() && operands.len() > 1 {
        return Err(Failure::usage("with --manifest, a FOLDER must be the only argument"));
    }
    match folders.iter().find(|folder| !raw && !has_manifest && Companion::Manifest.of(folder.path()).is_none()) {
        Some(folder) => Err(Failure::usage(format_args!(
            "the path {} does not end in a name, so its manifest has no default location",
            Shown(folder.path())
        ))
        .with_hint("give the manifest's path with --manifest")),
        None => Ok(()),
    }
}

/// Drops each operand that is the `signature` of another that is kept, or the manifest of a folder
/// or its signature. So `dist/*` works twice.
pub fn without_signatures(operands: Vec<Operand>, signature: Companion) -> Vec<Operand> {
    if operands.len() == 1 {
        return operands;
    }
    let paths = one_spelling_each(&operands);
    let beside = |path: &Path, companion: Companion| companion.of(path).map(|place| place.path().to_owned());
    let mut shortest_first: Vec<_> = operands.iter().zip(&paths).collect();
    shortest_first.sort_by_key(|(_, path)| path.as_os_str().len());

    let mut covered = HashSet::new();
    for (operand, path) in shortest_first {
        if operand.found == Found::Folder && signature == Companion::Signature {
            let manifest = beside(path, Companion::Manifest);
            covered.extend(manifest.as_ref().and_then(|manifest| beside(manifest, signature)));
            covered.extend(manifest);
        } else if !operand.means_folder && !operand.place.is_standard_stream() && !covered.contains(path) {
            covered.extend(beside(path, signature));
        }
    }
    // A folder is never dropped, or it could hide under such a name.
    let is_kept = |(operand, path): &(Operand, PathBuf)| operand.means_folder || !covered.contains(path);
    operands.into_iter().zip(paths).filter(is_kept).map(|(operand, _)| operand).collect()
}

/// The real path of each operand's parent folder, joined with the operand's own name.
fn one_spelling_each(operands: &[Operand]) -> Vec<PathBuf> {
    let mut real_parents = HashMap::new();
    let mut paths = Vec::new();
    for path in operands.iter().map(Operand::path) {
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
            paths.push(path.to_owned());
            continue;
        };
        let parent = Path::new(".").join(parent);
        let real = real_parents.entry(parent).or_insert_with_key(|it| it.canonicalize().unwrap_or_else(|_| it.clone()));
        paths.push(real.join(name));
    }
    paths
}
