//! What differs between a folder and its manifest.

use std::collections::HashMap;
use std::io::{self, Read};

use walkdir::cursor::Dir;

use super::opener::Opener;
use super::options::Folder;
use super::walk::{Found, State};
use crate::error::{Cause, Difference};
use crate::files::disk::paths;
use crate::files::hashing::FileDigest;
use crate::files::lists::hints;
use crate::files::lists::manifest::{Content, Manifest};
use crate::files::lists::mismatch;
use crate::files::warning::Occurrences;
use crate::{Error, Result};

/// In the order of their paths.
pub(super) fn differences(
    folder: &Folder,
    all: Vec<Found>,
    manifest: &Manifest,
    missing: &mut Occurrences,
) -> Result<Vec<Difference>> {
    let mut is_accounted_for = vec![false; manifest.entries.len()];
    let (mut differences, mut has_checked_a_file) = (Vec::new(), false);
    let mut next = 0;
    for Found { path, state } in all {
        let path = path.into_encoded_bytes();
        if matches!(&state, State::Failed(cause) if !cause.is_rejection()) {
            // What lies in an unreadable folder is not known to be removed.
            is_accounted_for[manifest.within(&path)].fill(true);
        }
        has_checked_a_file |= matches!(state, State::Known(Content::File { .. }));
        // Both are in the same order, so a search is needed only where they differ.
        let is_next = manifest.entries.get(next).is_some_and(|entry| *entry.path == *path);
        let position = if is_next { Some(next) } else { manifest.position_of(&path) };
        if let Some(position) = position {
            is_accounted_for[position] = true;
            next = position + 1;
        }
        let listed = position.map(|position| &manifest.entries[position].content);
        differences.extend(objection(state, listed).map(|cause| Difference { path, cause }));
    }

    let root = Dir::open(&folder.root)?;
    let mut opener = Opener::new(&root, folder.follows_links);
    for (path, _) in manifest.paths().zip(is_accounted_for).filter(|(_, is_there)| !is_there) {
        let cause =
            match folder.ignores_missing.then(|| opener.is_absent(&paths::from_bytes(path), folder.follows_links)) {
                Some(Ok(true)) => {
                    missing.add(folder.shown(path));
                    continue;
                }
                Some(Err(error)) => error.into(),
                _ => Error::new(Cause::Removed, "in the manifest, but missing (removed after signing)"),
            };
        differences.push(Difference { path: path.into(), cause });
    }
    if folder.ignores_missing && differences.is_empty() && !has_checked_a_file {
        let cause = if missing.count == manifest.entries.len() {
            "no file was checked, because every listed file is missing"
        } else {
            "no file was checked, because only symlinks are present and every listed file is missing"
        };
        return Err(io::Error::new(io::ErrorKind::NotFound, cause).into());
    }

    differences.sort_by(|a, b| a.path.cmp(&b.path));
    let mut hints = hints_on_names(&differences);
    let explained = |(position, Difference { path, cause }): (usize, Difference)| {
        let cause = cause.explained(|cause| {
            hints.remove(&position).or_else(|| hint_on_size(folder, &path, cause, manifest, &mut opener))
        });
        Difference { cause: cause.in_file(folder.path_of(&path)), path }
    };
    Ok(differences.into_iter().enumerate().map(explained).collect())
}

fn objection(state: State, listed: Option<&Content>) -> Option<Error> {
    let (found, listed) = match (state, listed) {
        (State::Known(content), Some(listed)) if content == *listed => return None,
        (State::Failed(cause), _) => return Some(cause),
        (_, None) => return Some(Error::new(Cause::Added, "not in the manifest (added after signing)")),
        (State::Known(Content::File { .. }), Some(Content::File { .. })) => return Some(mismatch::of_content()),
        (State::Known(content), Some(listed)) => (described(&content), listed),
        (State::Other(what), Some(listed)) => (what.into(), listed),
        (State::Pending { .. } | State::Deferred { .. }, _) => unreachable!("no file is left pending"),
    };
    Some(Error::new(Cause::WrongEntry, format!("this is {found}, but the manifest lists {}", described(listed))))
}

fn described(content: &Content) -> String {
    match content {
        Content::File { .. } => "a file".into(),
        Content::Link { target } => format!("a symlink to {:?}", String::from_utf8_lossy(target)),
    }
}

/// For each added entry that is a removed one in another spelling, a hint for the positions of both.
fn hints_on_names(differences: &[Difference]) -> HashMap<usize, String> {
    let with = |wanted: Cause| {
        let wanted = differences.iter().enumerate().filter(move |(_, it)| it.cause.cause() == wanted);
        wanted.map(|(position, difference)| (hints::folded(&difference.path), position))
    };
    let (all_removed, mut found): (HashMap<_, _>, _) = (with(Cause::Removed).collect(), HashMap::new());
    for (folded, added) in with(Cause::Added) {
        if let Some(&removed) = all_removed.get(&folded)
            && let Some(hint) = hints::in_names(&differences[removed].path, &differences[added].path)
        {
            found.extend([(added, hint.clone()), (removed, hint)]);
        }
    }
    found
}

fn hint_on_size(
    folder: &Folder,
    path: &[u8],
    error: &Error,
    manifest: &Manifest,
    opener: &mut Opener,
) -> Option<String> {
    let Cause::WrongSize { found: Some(found), listed } = error.cause() else { return None };
    // Other line ends at most double a size, or halve it. A Git LFS pointer is short.
    let may_be_explained =
        found < 1024 || (found.abs_diff(listed) <= found.min(listed) && hints::TEXT.check(found).is_ok());
    // Through a link, no more may be read than the listed size.
    if !may_be_explained || (folder.follows_links && found > listed) {
        return None;
    }
    let ((file, _), mut content) = (opener.open(&paths::from_bytes(path), Some(found)).ok()?, Vec::new());
    file.take(found).read_to_end(&mut content).ok()?;
    hints::in_content(&content, |original| {
        let fitting = Content::File { size: original.len() as u64, digest: FileDigest::of_bytes(original) };
        manifest.content_of(path) == Some(&fitting)
    })
}
