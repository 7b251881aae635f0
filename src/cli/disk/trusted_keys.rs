//! Reading the files and folders that `-p` names.

use std::io;
use std::path::{Path, PathBuf};

use qtesla::Code;
use qtesla::files::TrustedKeys;

use super::file_kind::FileKind;
use super::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::text::Shown;

pub fn load(paths: &[PathBuf]) -> Outcome<TrustedKeys> {
    let mut trusted = TrustedKeys::new();
    for path in paths {
        let files = if place(path).is_folder() { keys_in(path).about(path)? } else { vec![path.clone()] };
        for file in &files {
            FileKind::PublicKey.read(file, |text| match file.file_name().filter(|_| !place(file).is_stream()) {
                Some(name) => trusted.add_armor_labelled(text, &Shown(name.as_encoded_bytes()).to_string()),
                None => trusted.add_armor(text),
            })?;
        }
    }
    Ok(trusted)
}

/// What `FOLDER/*.pub` is to a shell, so not hidden files such as macOS's `._alice.pub`.
fn keys_in(folder: &Path) -> Outcome<Vec<PathBuf>> {
    let mut files = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let has_ending = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pub"));
        has_ending && !is_hidden && !file.is_dir() && !place(file).is_stream()
    });
    files.sort();
    if files.is_empty() { Err(Failure::new(Code::Missing, "it has no *.pub file directly in it")) } else { Ok(files) }
}
