//! What two people compare to know that they have the same manifest.

use sha2::{Digest, Sha256};

use super::{Content, Manifest, escape};

/// A manifest in three numbers.
#[derive(Clone, Debug)]
pub(crate) struct ManifestSummary {
    /// Its files and symlinks.
    pub entries: usize,
    /// The size of all its files.
    pub bytes: u64,
    /// The SHA-256 of the manifest file itself, as `sha256sum` prints it.
    pub sha256: String,
}

impl ManifestSummary {
    /// For the manifest file `text`, which has so many `entries` of so many `bytes`.
    pub(crate) fn new(text: &[u8], entries: usize, bytes: u64) -> Self {
        Self { entries, bytes, sha256: hex::encode(Sha256::digest(text)) }
    }

    /// For a `manifest` that was parsed from `text`.
    pub(crate) fn of(text: &[u8], manifest: &Manifest) -> Self {
        Self::new(text, manifest.entries.len(), manifest.size())
    }
}

/// Each entry on one line, escaped as in the manifest: `PATH (SIZE bytes)` or `PATH -> TARGET`.
pub(crate) fn describe_entries(manifest: &Manifest) -> impl Iterator<Item = String> {
    manifest.entries.iter().map(|entry| {
        let mut line = String::new();
        escape::write_path(&entry.path, &mut line);
        match &entry.content {
            Content::File { size: 1, .. } => line.push_str(" (1 byte)"),
            Content::File { size, .. } => line.push_str(&format!(" ({size} bytes)")),
            Content::Link { target } => {
                line.push_str(" -> ");
                escape::write_word(target, &mut line);
            }
        }
        line
    })
}
