//! What a successful verification has covered.

use crate::Error;
use crate::error::Cause;
use crate::files::trust::Verified;
use crate::files::warning::{Occurrences, Warnings};

/// The result for a file or folder that passed verification.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verdict {
    /// The valid signatures, one for each signer.
    pub signatures: Vec<Verified>,
    /// Advice, which is safe to ignore.
    pub warnings: Warnings,
    /// How many entries were compared with a manifest or checksum list. For a file it is 1.
    pub checked: usize,
    /// How many listed entries were skipped because they do not exist.
    pub missing: usize,
    /// How many entries of a folder were excluded, and so not verified. An excluded folder counts once.
    pub excluded: usize,
    subject: Subject,
    first_missing: String,
    first_excluded: String,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Subject {
    File,
    /// A list that is wanted as a file of its own, such as one that is copied.
    ListAsFile,
    /// A list, but no file that it stands for.
    ListAlone,
    /// A checksum list, and the files next to it.
    Checksums,
    Folder,
}

impl Verdict {
    pub(super) fn of(subject: Subject, signatures: Vec<Verified>, warnings: Warnings) -> Self {
        let (first_missing, first_excluded) = Default::default();
        Self { signatures, warnings, checked: 1, missing: 0, excluded: 0, subject, first_missing, first_excluded }
    }

    pub(super) fn with_entries(self, listed: usize, missing: Occurrences, excluded: Occurrences) -> Self {
        Self {
            checked: listed - missing.count,
            missing: missing.count,
            excluded: excluded.count,
            first_missing: missing.first,
            first_excluded: excluded.first,
            ..self
        }
    }

    pub(crate) fn subject(&self) -> Subject {
        self.subject
    }

    pub(crate) fn first_missing(&self) -> &str {
        &self.first_missing
    }

    pub(crate) fn first_excluded(&self) -> &str {
        &self.first_excluded
    }
}

/// People take a list's OK for a check of the listed files.
pub(crate) fn only_a_list() -> Error {
    Error::new(
        Cause::OnlyAList,
        "the list's signature is valid, but no file was checked, because none of its files is next to it",
    )
}
