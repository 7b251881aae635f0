//! The options that say what belongs to a folder.

use std::path::Path;

use clap::Args;
use clap::builder::{OsStringValueParser, TypedValueParser};

use crate::cli::terminal::print;
use crate::files::Folder;
use crate::files::disk::Place;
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
    #[arg(long, hide_short_help = true)]
    follow_links: bool,
}

impl Selection {
    /// One of these options, if any was given.
    pub fn option_given(&self) -> Option<&'static str> {
        if self.exclude.is_empty() { self.follow_links.then_some("--follow-links") } else { Some("--exclude") }
    }

    /// Calls `work` with the folder at `root`, as these options see it.
    pub fn with_folder<T>(&self, root: &Path, manifest: Option<&Place>, work: impl FnOnce(Folder) -> T) -> T {
        let is_excluded = |path: &Path, is_folder| patterns::exclude(&self.exclude, path, is_folder);
        let mut folder = Folder::new(root).excluding(&is_excluded);
        if let Some(manifest) = manifest {
            folder = folder.with_manifest(manifest);
        }
        work(if self.follow_links { folder.following_links() } else { folder })
    }

    /// For after the folders were read. If they were only compared with a manifest, the patterns
    /// never saw the listed entries, which are the ones that a `!` pattern keeps.
    pub fn warn_of_unused_patterns(&self, was_compared: bool) {
        let unused = self.exclude.iter().filter(|it| !(it.has_matched() || was_compared && it.is_negated()));
        let names: Vec<_> = unused.map(|pattern| format!("'{pattern}'")).collect();
        if !names.is_empty() {
            print::warning(format_args!("--exclude {} matched nothing", names.join(", ")));
            print::hint("a pattern is relative to the folder, so leave out the folder's own name");
        }
    }
}
