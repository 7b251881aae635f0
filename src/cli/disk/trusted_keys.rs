//! Reading the files and folders that `-p` names.

use std::io;
use std::path::{Path, PathBuf};

use qtesla::Code;
use qtesla::files::{self, Place, PublicKeyFile, Sharing, TrustedKeys};

use super::file_kind::FileKind;
use super::paths::place;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::text::Shown;

pub fn load(paths: &[PathBuf]) -> Outcome<TrustedKeys> {
    let mut files = Vec::new();
    for given in paths.iter().map(place) {
        let found = if given.is_folder() { keys_in(given.path()).about(given.path())? } else { vec![given] };
        let mut outcomes = Vec::new();
        files::for_each_file(&found, Sharing::SideBySide, |file| read(file), |_, outcome| outcomes.push(outcome));
        files.extend(outcomes.into_iter().collect::<Outcome<Vec<_>>>()?);
    }
    let mut trusted = TrustedKeys::new();
    trusted.add_files(files);
    Ok(trusted)
}

/// The files that [`load`] reads.
pub fn files_at(paths: &[PathBuf]) -> Vec<PathBuf> {
    let files = |path: &PathBuf| match keys_in(path) {
        Ok(found) => found.iter().map(|file| file.path().into()).collect(),
        Err(_) => vec![path.clone()],
    };
    paths.iter().flat_map(files).collect()
}

fn read(place: &Place) -> Outcome<PublicKeyFile> {
    let file = FileKind::PublicKey.read(place.path(), |text| PublicKeyFile::parse(text))?;
    Ok(match place.path().file_name().filter(|_| !place.is_stream()) {
        Some(name) => file.with_label(&Shown(name.as_encoded_bytes()).to_string()),
        None => file,
    })
}

/// What `FOLDER/*.pub` is to a shell, so not hidden files such as macOS's `._alice.pub`.
fn keys_in(folder: &Path) -> Outcome<Vec<Place>> {
    let mut files = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| {
        let is_hidden = file.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        let has_ending = file.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("pub"));
        // One that cannot be looked at stays, and fails with its cause.
        has_ending && !is_hidden && file.metadata().ok().is_none_or(|found| found.is_file())
    });
    files.sort();
    if files.is_empty() {
        return Err(Failure::new(Code::Missing, "it has no *.pub file directly in it"));
    }
    Ok(files.iter().map(Place::from).collect())
}
