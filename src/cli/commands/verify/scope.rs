//! What a verdict covers, as `--json` reports it.

use crate::files::Verdict;
use crate::files::disk::Place;
use crate::files::warning::Concern;
use serde::Serialize;

/// What is not known, or does not apply, is `None`.
#[derive(Clone, Default, Serialize)]
pub struct Scope {
    kind: Option<Kind>,
    /// The manifest or checksum list that was used.
    list: Option<String>,
    /// The path in that list.
    entry: Option<String>,
    checked: Option<usize>,
    missing: Option<usize>,
    excluded: Option<usize>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    File,
    /// A file that lists others, which were not checked.
    List,
    Entry,
    Folder,
}

impl Scope {
    /// For a file with a signature of its own.
    pub fn of_file(is_list: bool) -> Self {
        Self { kind: Some(if is_list { Kind::List } else { Kind::File }), ..Self::default() }
    }

    /// `entry` is `None` if the list has none for the file, or could not be used.
    pub fn of_entry(list: &Place, entry: Option<&[u8]>) -> Self {
        let entry = entry.map(|path| String::from_utf8_lossy(path).into());
        Self { kind: Some(Kind::Entry), list: Some(name_of(list)), entry, ..Self::default() }
    }

    pub fn of_folder(manifest: Option<&Place>) -> Self {
        Self { kind: Some(Kind::Folder), list: manifest.map(name_of), ..Self::default() }
    }

    /// For a folder that verified.
    pub fn with_counts(self, verdict: &Verdict) -> Self {
        Self {
            checked: Some(verdict.checked),
            missing: Some(verdict.warnings.count_of(Concern::Missing)),
            excluded: Some(verdict.warnings.count_of(Concern::Excluded)),
            ..self
        }
    }

    pub fn with_missing(self, missing: Option<usize>) -> Self {
        Self { missing, ..self }
    }
}

fn name_of(list: &Place) -> String {
    list.path().to_string_lossy().into()
}
