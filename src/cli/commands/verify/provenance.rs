//! A key or policy that came with the folder proves nothing about that folder.

use std::path::{Path, PathBuf};

use super::trust::Trust;
use crate::cli::terminal::print;
use crate::encoding::text::Shown;
use crate::files::Folder;

pub fn warn_of_trust_from_inside(trust: &Trust, folders: &[&Path]) {
    if folders.is_empty() {
        return;
    }
    let mut sources = Vec::from_iter(trust.policy_file.clone());
    // A pinned fingerprint settles which keys count, wherever their files are.
    if trust.settings.fingerprints.is_empty() {
        sources.extend(trust.key_files());
    }
    let mut inside =
        sources.iter().filter_map(|source| Some((source, folders.iter().find(|it| is_inside(source, it))?)));
    if let Some((source, folder)) = inside.next() {
        let others = match inside.count() {
            0 => String::new(),
            count => format!(" (and {count} more)"),
        };
        print::warning(format_args!(
            "{}{others} is inside {}, so it proves nothing: whoever made the folder also chose whom you trust",
            Shown(source.as_path()),
            Shown(*folder)
        ));
        print::hint("get the key or policy from a source that you trust, or pin the key with --fingerprint");
    }
}

/// Whether the file is in `folder`, or is reached through anything in it, such as a symlink.
fn is_inside(file: &Path, folder: &Path) -> bool {
    let file = if file == "-" { Path::new("/dev/stdin") } else { file };
    let Ok(file) = std::path::absolute(file) else { return false };
    let real = file.canonicalize().unwrap_or(PathBuf::new());
    let folder = Folder::new(folder);
    folder.contains(real) || file.ancestors().any(|step| step.is_symlink() && folder.contains(step))
}
