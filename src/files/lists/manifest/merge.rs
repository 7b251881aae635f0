//! Joining the manifests of several folders.

use std::hash::{BuildHasher, RandomState};
use std::io;
use std::path::PathBuf;

use hashbrown::HashTable;

use super::{Budget, Entry, Manifest};
use crate::error::{Cause, InFile};
use crate::{Error, Result};

/// Merges manifests. The result is the manifest that their folders would have if they were copied into one.
#[derive(Debug, Default)]
pub(crate) struct Merger {
    labels: Vec<PathBuf>,
    /// Each with the position of its first part's label.
    entries: Vec<(Entry, usize)>,
    /// The positions of the entries, by their paths.
    index: HashTable<usize>,
    keys: RandomState,
    budget: Budget,
}

impl Merger {
    /// Creates an empty merger.
    pub(crate) fn new() -> Self {
        Self::default()
    }

    /// Adds a manifest, which error messages call `label`. An entry may appear in several manifests, but
    /// the same path with different content is a [rejection](Error::is_rejection).
    pub(crate) fn with(mut self, label: impl Into<PathBuf>, part: Manifest) -> Result<Self> {
        let (label, source) = (label.into(), self.labels.len());
        for entry in part.entries {
            let hash = self.keys.hash_one(&entry.path);
            let known = self.index.find(hash, |&position| self.entries[position].0.path == entry.path);
            match known.map(|&position| &self.entries[position]) {
                Some((known, _)) if *known == entry => {}
                Some((_, earlier)) => {
                    let cause = format!("the entry {} has different content in", quoted(&entry.path));
                    return Err(Error::new(Cause::WrongEntry, format!("{cause} {}", self.labels[*earlier].display()))
                        .in_file(label));
                }
                None => {
                    self.budget.spend(Budget::fewest_bytes(&entry.path, entry.content.target())).in_file(&label)?;
                    let rehash = |&position: &usize| self.keys.hash_one(&self.entries[position].0.path);
                    let out_of_memory = || Error::from(io::Error::from(io::ErrorKind::OutOfMemory)).in_file(&label);
                    self.index.try_reserve(1, rehash).map_err(|_| out_of_memory())?;
                    self.index.insert_unique(hash, self.entries.len(), rehash);
                    self.entries.try_reserve(1).map_err(|_| out_of_memory())?;
                    self.entries.push((entry, source));
                }
            }
        }
        self.labels.push(label);
        Ok(self)
    }

    /// Returns the merged manifest. A path that is a folder in one manifest, and a file or symlink in
    /// another, is a rejection.
    pub(crate) fn finish(self) -> Result<Manifest> {
        let Self { labels, mut entries, index, .. } = self;
        drop(index);
        if entries.is_empty() {
            return Err(Error::malformed("there is no manifest to merge"));
        }
        entries.sort_unstable_by(|(a, _), (b, _)| a.path.cmp(&b.path));
        let sources: Vec<_> = entries.iter().map(|&(_, source)| source).collect();
        let manifest = Manifest { entries: entries.into_iter().map(|(entry, _)| entry).collect() };

        for (position, [entry, next]) in manifest.entries.array_windows().enumerate() {
            // What lies below a path starts with it, and so does all that is sorted in between.
            if next.path.starts_with(&entry.path)
                && let Some(below) = manifest.within(&entry.path).next()
            {
                let (path, other) = (quoted(&entry.path), labels[sources[below]].display());
                let cause = format!("the entry {path} is a file or symlink here, but a folder in {other}");
                return Err(Error::new(Cause::WrongEntry, cause).in_file(&labels[sources[position]]));
            }
        }
        Ok(manifest)
    }
}

fn quoted(path: &[u8]) -> String {
    format!("{:?}", String::from_utf8_lossy(path))
}
