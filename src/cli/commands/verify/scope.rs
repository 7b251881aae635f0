//! What a verdict covers, as `--json` reports it.

use serde::Serialize;

use crate::Error;
use crate::cli::terminal::text::{json_name, json_path};
use crate::files::Verdict;
use crate::files::disk::Place;
use crate::files::lists::ListKind;
use crate::files::verify::Subject;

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
    /// A checksum list, with the files next to it.
    Checksums,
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
        Self { entry: entry.map(json_name), ..Self::with_list(Kind::Entry, list) }
    }

    pub fn of_folder(manifest: &Place) -> Self {
        Self::with_list(Kind::Folder, manifest)
    }

    /// `signed` is the file that has the signature.
    pub fn of_verdict(verdict: &Verdict, signed: &Place) -> Self {
        let counted = |kind| Self {
            checked: Some(verdict.checked),
            missing: Some(verdict.missing),
            ..Self::with_list(kind, signed)
        };
        match verdict.subject() {
            Subject::File => Self::of_file(false),
            Subject::ListAsFile | Subject::ListAlone => Self::of_file(true),
            Subject::Checksums => counted(Kind::Checksums),
            Subject::Folder => Self { excluded: Some(verdict.excluded), ..counted(Kind::Folder) },
        }
    }

    pub fn of_failed_file(file: &Place, list: Option<ListKind>, error: &Error) -> Self {
        match list.filter(|_| !error.differences().is_empty()) {
            Some(ListKind::Manifest) => Self::of_folder(file),
            Some(ListKind::Checksums) => Self::with_list(Kind::Checksums, file),
            None => Self::of_file(list.is_some()),
        }
    }

    pub fn with_missing(self, missing: Option<usize>) -> Self {
        Self { missing, ..self }
    }

    fn with_list(kind: Kind, list: &Place) -> Self {
        Self { kind: Some(kind), list: Some(json_path(list.path())), ..Self::default() }
    }
}
