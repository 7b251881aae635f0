//! What the paths and names on the command line mean.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};

use qtesla::files::{Claims, Companion, Notice, Place, Writer};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::text::Shown;
use crate::cli::terminal::{print, progress};

/// What the user names may be a pipe, and `-` is standard input or output.
pub fn place(path: impl AsRef<Path>) -> Place {
    if path.as_ref().as_os_str() == "-" { Place::standard_stream() } else { Place::named(path.as_ref()) }
}

pub const NO_INPUTS: [&Path; 0] = [];

/// A writer that replaces none of the command's `inputs`.
pub fn writer(inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Writer {
    Writer::default().sparing(inputs.into_iter().map(place)).notifying(|notice| match notice {
        Notice::Waiting(path) => {
            print::note(format_args!("qtesla: waiting for another process, which has locked {}", Shown(path)));
        }
        _ => progress::end(),
    })
}

/// Results that are sent to /dev/null too are in nobody's way.
pub fn takes_standard_output(output: &Place) -> bool {
    output.path() != "/dev/null" && output.is_standard_output()
}

/// A last `/` demands a folder, whatever is there.
pub fn means_folder(place: &Place) -> bool {
    let last = place.path().as_os_str().as_encoded_bytes().last();
    last.is_some_and(|&last| std::path::is_separator(last.into())) || place.is_folder()
}

/// The bytes in all of them, if they are regular files.
pub fn total_size(files: impl IntoIterator<Item = impl AsRef<Place>>) -> Option<u64> {
    let size =
        |place: &Place| place.path().metadata().ok().filter(|file| file.is_file() && !place.is_standard_stream());
    files.into_iter().try_fold(0u64, |total, file| total.checked_add(size(file.as_ref())?.len()))
}

pub fn check_stdin_is_read_once<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Outcome {
    match paths.into_iter().filter(|path| path.as_os_str() == "-").count() {
        0 | 1 => Ok(()),
        _ => Err(Failure::usage("standard input can be read only once, but - is given more often")),
    }
}

/// For an `option` that does nothing to a file.
pub fn check_has_folder(option: &str, files: &[PathBuf]) -> Outcome {
    if files.iter().any(|path| means_folder(&place(path))) {
        return Ok(());
    }
    let missing = files.iter().find(|path| !path.exists() && !place(path).is_stream());
    let hint = missing.map(|path| format!("{} does not exist", Shown(path.as_path())));
    Err(Failure::usage(format_args!("{option} is for a FOLDER, and no argument is one")).with_hint(hint))
}

/// What `sign` and `verify` ask of the folders among their `files`.
pub fn check_folders(files: &[PathBuf], has_manifest: bool, raw: bool) -> Outcome {
    let folders: Vec<_> = files.iter().filter(|path| place(path).is_folder()).collect();
    // Among files, as a pattern gives them, a folder fails alone.
    if raw && folders.len() == files.len() {
        return Err(Failure::usage("--raw takes files, not folders"));
    }
    if has_manifest && !folders.is_empty() && files.len() > 1 {
        return Err(Failure::usage("with --manifest, a FOLDER must be the only FILE"));
    }
    match folders.iter().find(|folder| !raw && !has_manifest && Companion::Manifest.of(folder).is_none()) {
        Some(folder) => Err(Failure::usage(format_args!(
            "{} has no name to give its manifest; use --manifest",
            Shown(folder.as_path())
        ))),
        None => Ok(()),
    }
}

/// Drops each path that is the `signature` of another that is kept, or the manifest of a folder or
/// its signature. So `dist/*` works twice.
pub fn without_signatures(paths: &[PathBuf], signature: Companion) -> Vec<Place> {
    let plain = |path: &Path| path.components().filter(|part| *part != Component::CurDir).collect::<PathBuf>();
    let beside = |path: &Path, companion: Companion| companion.of(path).map(|place| place.path().to_owned());
    let mut shortest_first: Vec<_> =
        paths.iter().filter(|path| path.as_os_str() != "-").map(|path| plain(path)).collect();
    shortest_first.sort_by_key(|path| path.as_os_str().len());
    let mut dropped = HashSet::new();
    for path in shortest_first {
        // A folder is never dropped, or it could hide under such a name.
        if path.is_dir() {
            dropped.remove(&path);
            let manifest = beside(&path, Companion::Manifest).filter(|_| signature == Companion::Signature);
            dropped.extend(manifest.as_ref().and_then(|manifest| beside(manifest, signature)));
            dropped.extend(manifest);
        } else if !dropped.contains(&path) {
            dropped.extend(beside(&path, signature));
        }
    }
    paths.iter().filter(|path| !dropped.contains(&plain(path))).map(place).collect()
}

/// The value of `--name`, if a file could have been signed under it.
pub fn checked_name(name: &OsStr) -> Outcome<&[u8]> {
    let name = name.as_encoded_bytes();
    if name.is_empty() || name.contains(&b'/') {
        return Err(Failure::usage("--name takes a file's name alone: not empty, and without a folder"));
    }
    Claims::at(0)?.with_name(name).map(|_| name).map_err(Failure::usage)
}
