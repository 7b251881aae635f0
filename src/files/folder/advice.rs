//! Warnings about entries that may keep a signed folder from verifying on another machine.

use std::collections::HashMap;
use std::hash::BuildHasher;

use super::options::Folder;
use crate::files::lists::hints;
use crate::files::lists::manifest::{Entry, Manifest};
use crate::files::warning::{Concern, Warnings};

/// What Git and file managers keep for themselves.
const CLUTTER: [&[u8]; 4] = [b".git", b".DS_Store", b"__MACOSX", b"Thumbs.db"];

pub(super) fn on_entries(folder: &Folder, manifest: &Manifest, warnings: &mut Warnings) {
    let (mut spellings, mut before): (_, &[u8]) = (HashMap::new(), b"");
    for Entry { path, .. } in &manifest.entries {
        // Each folder is looked at once, with its first entry.
        let shared = path.iter().zip(before).take_while(|(a, b)| a == b).count();
        for end in (shared..=path.len()).filter(|&end| path.get(end).is_none_or(|&byte| byte == b'/')) {
            let (part, name) = (&path[..end], last_component(&path[..end]));
            // macOS keeps the attributes of a file in `._NAME`, and takes them back from there.
            if CLUTTER.contains(&name) || name.starts_with(b"._") {
                warnings.add(Concern::Clutter, folder.shown(part));
            }
            if is_impossible_on_windows(name) {
                warnings.add(Concern::ImpossibleOnWindows, folder.shown(part));
            }
            if let Some(twin) = twin_of(part, manifest, &mut spellings) {
                warnings.add(Concern::SimilarNames, format_args!("{} and {}", folder.shown(part), folder.shown(twin)));
            }
        }
        // A pattern such as `dist/*` uploads no hidden file.
        let name = last_component(path);
        if !name.starts_with(b".") && is_renamed_by_github(name) {
            warnings.add(Concern::RenamedByGitHub, format_args!("\"{}\"", folder.shown(path)));
        }
        before = path;
    }
}

pub(crate) fn is_renamed_by_github(name: &[u8]) -> bool {
    let is_kept = |byte: &u8| byte.is_ascii_alphanumeric() || b".-_+@".contains(byte);
    !name.iter().all(is_kept) || name.starts_with(b".") || name.ends_with(b".")
}

/// Windows keeps the names of devices for itself, whatever extension follows, and drops a last dot or space.
fn is_impossible_on_windows(name: &[u8]) -> bool {
    let stem = name.split(|&byte| byte == b'.').next().unwrap_or_default().trim_ascii_end();
    let is_among = |word: &[u8], all: &[&str]| all.iter().any(|device| word.eq_ignore_ascii_case(device.as_bytes()));
    let is_device = match stem {
        [_, _, _] => is_among(stem, &["con", "prn", "aux", "nul"]),
        [port @ .., b'1'..=b'9'] => is_among(port, &["com", "lpt"]),
        _ => false,
    };
    let is_forbidden = |byte: &u8| matches!(byte, ..b' ' | b'<' | b'>' | b':' | b'"' | b'\\' | b'|' | b'?' | b'*');
    is_device || name.ends_with(b".") || name.ends_with(b" ") || name.iter().any(is_forbidden)
}

fn last_component(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
}

/// Another name in the folder of `path` that some systems take for the same. `spellings` has the
/// paths met so far by a hash of their folded form, unless they are that form.
fn twin_of<'a>(path: &'a [u8], manifest: &'a Manifest, spellings: &mut HashMap<u64, &'a [u8]>) -> Option<&'a [u8]> {
    let (folder, name) = path.split_at(path.len() - last_component(path).len());
    let folded = hints::folded(name);
    if *folded == *name {
        return None;
    }
    let folded = [folder, &folded].concat();
    let listed = manifest.position_of(&folded).or_else(|| manifest.within(&folded).next());
    let listed = listed.map(|position| &manifest.entries[position].path[..folded.len()]);
    listed.or_else(|| spellings.insert(spellings.hasher().hash_one(folded), path))
}
