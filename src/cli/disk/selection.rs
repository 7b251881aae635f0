//! The options that say what belongs to a folder.

use std::path::{Component, Path};

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::print;
use crate::encoding::text::Shown;
use crate::files::Folder;
use crate::files::disk::paths;
use crate::files::folder::patterns::{self, Pattern};

#[derive(Args)]
pub struct Selection {
    /// Skip entries that match this .gitignore pattern; repeatable
    ///
    /// An entry that is listed in the manifest is always checked, so a pattern cannot hide a change to it.
    /// Patterns are not stored in the manifest, and .gitignore files are not read.
    #[arg(long, value_name = "PATTERN", value_parser = OsStringValueParser::new().try_map(Pattern::parse))]
    exclude: Vec<Pattern>,

    /// Follow symbolic links, as cp -rL does
    #[arg(long)]
    follow_links: bool,
}

impl Selection {
    /// One of these options, if any was given.
    pub fn option_given(&self) -> Option<&'static str> {
        if self.exclude.is_empty() { self.follow_links.then_some("--follow-links") } else { Some("--exclude") }
    }

    pub fn filter(&self) -> impl Fn(&Path, bool) -> bool + Sync {
        |path, is_folder| patterns::exclude(&self.exclude, path, is_folder)
    }

    /// These options, for any folder. `filter` is their [own](Self::filter).
    pub fn folder<'a>(&self, filter: &'a (dyn Fn(&Path, bool) -> bool + Sync)) -> Folder<'a> {
        let folder = Folder::new("").excluding(filter);
        if self.follow_links { folder.following_links() } else { folder }
    }

    /// Fails for a pattern that starts with the path of `root` and matches nothing in it. The files that it
    /// was meant for would be released.
    pub fn check_patterns_are_relative(&self, root: &Path) -> Outcome {
        let spellings = if self.exclude.is_empty() { Vec::new() } else { spellings_of(root) };
        for pattern in &self.exclude {
            let Some((start, rest)) = spellings.iter().find_map(|it| Some((it, pattern.after(it)?))) else { continue };
            let candidates = walkdir::WalkDir::new(root.join(paths::from_bytes(start))).follow_links(self.follow_links);
            let mut candidates = candidates.into_iter().flatten();
            let matches = |entry: walkdir::DirEntry| {
                let path = entry.path().strip_prefix(root).unwrap_or(entry.path());
                pattern.matches(&paths::to_bytes(path), entry.file_type().is_dir())
            };
            if !candidates.any(matches) {
                let problem = format!("--exclude '{pattern}' matches nothing in {}", Shown(root));
                return Err(Failure::usage(problem)
                    .with_hint(format_args!("a pattern is relative to the folder, so write '{rest}'")));
            }
        }
        Ok(())
    }

    /// For after the folders were read. If they were only compared with a manifest, the patterns
    /// never saw the listed entries, which are the ones that a `!` pattern keeps.
    pub fn warn_of_unused_patterns(&self, was_compared: bool) {
        let unused = self.exclude.iter().filter(|it| !(it.has_matched() || was_compared && it.is_negated()));
        let names: Vec<_> = unused.map(|pattern| format!("'{pattern}'")).collect();
        if !names.is_empty() {
            print::warning(format_args!("--exclude {} matched nothing", names.join(", ")));
        }
    }
}

/// The ways to start a pattern with the folder's path: its whole absolute path, and each ending of the
/// path as it was typed.
fn spellings_of(root: &Path) -> Vec<Vec<u8>> {
    let names_in = |path: &Path| {
        let names = path.components().filter(|it| matches!(it, Component::Normal(_)));
        Vec::from_iter(names.map(|name| name.as_os_str().as_encoded_bytes().to_vec()))
    };
    let (typed, whole) = (names_in(root), [std::path::absolute(root), root.canonicalize()]);
    let whole = whole.into_iter().flatten().map(|path| names_in(&path).join(&b'/'));
    whole.chain((0..typed.len()).map(|start| typed[start..].join(&b'/'))).collect()
}
