//! **Unstable.** What the `qtesla` command needs from the library, and no other program should use.
//!
//! Anything here may change or disappear in any release.

use std::path::Path;

pub use crate::core::scheme::Lwe;
pub use crate::core::steps::Step;
pub use crate::encoding::form::{Form, from_base64, from_hex};
pub use crate::files::format::{Container, to_pem};
pub use crate::files::lists::{ListKind, is_obeyed_by_terminals};
use crate::files::{Concern, Manifest, PathSigner, PathVerifier, Place, VerifiedEntry, VerifiedList, Warnings};
pub use crate::sets::ParameterSet;
use crate::{Algorithm, Fingerprint, Result};

/// What a [`PathSigner`] needs to know about the rest of the command line.
pub trait CommandSigner<'a> {
    /// Results will go to standard output, so that must not be among the signed files.
    #[must_use]
    fn printing_results(self) -> Self;

    /// These folders are signed next, so there is no need to warn that their manifests are outdated.
    #[must_use]
    fn before_signing(self, folders: &'a [&'a Path]) -> Self;
}

impl<'a> CommandSigner<'a> for PathSigner<'a> {
    fn printing_results(mut self) -> Self {
        self.prints_results = true;
        self
    }

    fn before_signing(mut self, folders: &'a [&'a Path]) -> Self {
        self.signed_next = folders;
        self
    }
}

/// [`PathVerifier::raw_file`], which also says whether the file is a list.
pub fn verify_raw_file(verifier: &PathVerifier, file: &Place) -> Result<(Algorithm, Fingerprint, Option<ListKind>)> {
    verifier.raw_file_and_kind(file)
}

/// What kind of list the regular file at `path` is, if any.
pub fn list_kind_at(path: &Path) -> Option<ListKind> {
    ListKind::of(Place::from(path).open().ok()?).ok()?
}

/// The entries whose files are there, and a warning that counts the others.
pub fn present_entries(list: &VerifiedList) -> (Vec<VerifiedEntry<'_>>, Warnings) {
    let (mut present, mut warnings) = (Vec::new(), Warnings::default());
    for entry in list.entries() {
        if entry.is_missing() {
            warnings.add(Concern::Missing, String::from_utf8_lossy(entry.path()));
        } else {
            present.push(entry);
        }
    }
    (present, warnings)
}

/// [`Manifest::read`] for a part that is to be merged. It refuses lines that are other than they look.
pub fn read_part(place: &Place) -> Result<Manifest> {
    Manifest::read_part(place)
}
