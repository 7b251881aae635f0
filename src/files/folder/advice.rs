//! Warnings about entries that may keep a signed folder from verifying on another machine.

use std::collections::HashMap;
use std::hash::BuildHasher;

use super::Folder;
use crate::files::lists::hints;
use crate::files::lists::manifest::{Content, Entry, Manifest};
use crate::files::warning::{Concern, Warnings};

/// What Git and file managers keep for themselves.
const CLUTTER: [&[u8]; 4] = [b".git", b".DS_Store", b"__MACOSX", b"Thumbs.db"];

/// For a manifest whose folder is elsewhere.
pub(crate) fn advice_on(manifest: &Manifest) -> Warnings {
    let mut warnings = Warnings::default();
    on_entries(&Folder::new("").for_signing(), manifest, &mut warnings);
    warnings
}

pub(super) fn on_entries(folder: &Folder, manifest: &Manifest, warnings: &mut Warnings) {
    if !folder.is_being_signed {
        return;
    }
    let (mut spellings, mut before): (_, &[u8]) = (HashMap::new(), b"");
    for Entry { path, content } in &manifest.entries {
        if matches!(content, Content::Link { target } if leads_outside(path, target)) {
            warnings.add(Concern::OutsideLink, folder.shown(path));
        }
        // Each folder is looked at once, with its first entry.
        let shared = path.iter().zip(before).take_while(|(a, b)| a == b).count();
        for end in (shared..=path.len()).filter(|&end| path.get(end).is_none_or(|&byte| byte == b'/')) {
            let (part, name) = (&path[..end], last_component(&path[..end]));
            // macOS keeps the attributes of a file in `._NAME`, and takes them back from there.
            if CLUTTER.contains(&name) || name.starts_with(b"._") {
                warnings.add(Concern::Clutter, folder.shown(part));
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

fn last_component(path: &[u8]) -> &[u8] {
    path.rsplit(|&byte| byte == b'/').next().unwrap_or_default()
}

fn leads_outside(link: &[u8], target: &[u8]) -> bool {
    let depth = link.iter().filter(|&&byte| byte == b'/').count();
    let is_absolute = matches!(target, [b'/', ..] | [_, b':', b'/', ..]);
    let step = |depth: usize, component: &[u8]| match component {
        b".." => depth.checked_sub(1),
        b"." | b"" => Some(depth),
        _ => Some(depth + 1),
    };
    is_absolute || target.split(|&byte| byte == b'/').try_fold(depth, step).is_none()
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
