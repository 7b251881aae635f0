//! What the paths and names on the command line mean.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::{print, progress};
use crate::encoding::text::Shown;
use crate::files::Claims;
use crate::files::disk::{Notice, Place, Writer};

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
    output.is_same_output(&Place::standard_stream())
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
        _ => Err(Failure::usage("standard input can be read only once, but - is given more than once")),
    }
}

/// The value of `--name`, if a file could have been signed under it.
pub fn checked_name(name: &OsStr) -> Outcome<&[u8]> {
    let name = name.as_encoded_bytes();
    if name.is_empty() || name.contains(&b'/') {
        return Err(Failure::usage("--name needs a file name that is not empty and has no folder"));
    }
    Claims::at(0)?.with_name(name).map(|_| name).map_err(Failure::usage)
}
