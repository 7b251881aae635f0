//! The options that say what belongs to a folder.

use std::path::{Path, PathBuf};

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};
use qtesla::files::{Folder, Place};

use super::paths;
use super::patterns::{self, Pattern};
use crate::cli::failure::Outcome;

#[derive(Args)]
pub struct Selection {
    /// Leave out what this line of a .gitignore matches; may be repeated
    ///
    /// An entry that a manifest lists is always checked, so no pattern hides a change. The patterns
    /// are not stored, and no ignore file is read.
    #[arg(long, value_name = "PATTERN", value_parser = OsStringValueParser::new().try_map(Pattern::parse))]
    exclude: Vec<Pattern>,

    /// Take each link as what it leads to, as cp -rL does
    #[arg(long, hide_short_help = true)]
    follow_links: bool,
}

impl Selection {
    pub fn check_has_folder(&self, files: &[PathBuf]) -> Outcome {
        let given = [("--exclude", !self.exclude.is_empty()), ("--follow-links", self.follow_links)];
        given
            .iter()
            .filter(|(_, is_given)| *is_given)
            .try_for_each(|(option, _)| paths::check_has_folder(option, files))
    }

    /// Calls `work` with the folder at `root`, as these options see it.
    pub fn with_folder<T>(&self, root: &Path, manifest: Option<&Place>, work: impl FnOnce(Folder) -> T) -> T {
        let is_excluded = |path: &Path, is_folder| patterns::exclude(&self.exclude, path, is_folder);
        let folder = manifest.into_iter().fold(Folder::new(root), Folder::with_manifest).excluding(&is_excluded);
        work(if self.follow_links { folder.following_links() } else { folder })
    }
}
