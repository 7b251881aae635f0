//! **Unstable.** What the `qtesla` command needs from the library, and no other program should use.
//!
//! Anything here may change or disappear in any release.

use std::path::Path;

pub use crate::core::scheme::Lwe;
pub use crate::core::steps::Step;
pub use crate::encoding::form::{Form, from_base64, from_hex};
use crate::error::InFile;
pub use crate::error::problem_and_hint;
#[cfg(feature = "unstable-patterns")]
pub use crate::files::folder::patterns;
pub use crate::files::format::{Container, FileKind, to_pem};
use crate::files::lists::HiddenCharacter;
pub use crate::files::lists::manifest::summary::{ManifestSummary, describe_entries};
pub use crate::files::lists::{ListKind, is_obeyed_by_terminals};
pub use crate::files::sign::required::Required;
#[cfg(feature = "policy")]
pub use crate::files::trust::{
    overview::{KeyOverview, Overview, SignerOverview},
    settings::{LoadError, Source, TrustSettings},
    when::parse_time_or_span,
};
use crate::files::{Concern, Manifest, PathSigner, PathVerifier, Place, VerifiedEntry, VerifiedList, Warnings};
use crate::files::{Contents, Limit, Signed};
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

    /// It signs only what has these signatures already.
    #[must_use]
    fn requiring(self, required: &'a Required) -> Self;

    /// Each signed manifest gets a [summary](summary_of).
    #[must_use]
    fn summarizing(self) -> Self;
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

    fn requiring(mut self, required: &'a Required) -> Self {
        self.required = Some(required);
        self
    }

    fn summarizing(mut self) -> Self {
        self.summarizes = true;
        self
    }
}

/// The summary of what was signed, if that is a manifest.
pub fn summary_of(signed: &Signed) -> Option<&ManifestSummary> {
    signed.summary.as_ref()
}

/// Lets a verified copy replace a file, unless that holds a key or a signature.
pub fn replacing(mut verifier: PathVerifier) -> PathVerifier {
    verifier.replaces = true;
    verifier
}

/// Reads a key, a signature or a manifest. Only a manifest may be larger than a key file.
pub fn read_to_inspect(place: &Place) -> Result<Contents> {
    use std::io::Read;
    let mut input = place.open()?;
    // What is looked at here is not wiped, so it must end before any secret could start.
    let is_large = input.size().is_some_and(|size| size > Limit::KEY_OR_SIGNATURE.bytes() as u64);
    let kind = input.peek(|start| ListKind::of(start.take(if is_large { u64::MAX } else { 40 })));
    let is_manifest = kind.flatten().in_file(place.path())? == Some(ListKind::Manifest);
    input.read_secret(if is_manifest { Limit::MANIFEST } else { Limit::KEY_OR_SIGNATURE }).in_file(place.path())
}

/// Whether `text` has a manifest's first line.
pub fn is_manifest(text: &[u8]) -> bool {
    matches!(ListKind::of(text), Ok(Some(ListKind::Manifest)))
}

/// The warning for a manifest or checksum list with a character that could hide an entry.
pub fn warnings_about_list(text: &[u8], path: &Path) -> Result<Warnings> {
    Ok(crate::files::verify::warning_of(HiddenCharacter::first_in_text(text)?, path))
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

/// [`Manifest::read`] for a part that is to be merged. It rejects lines that could mislead a reader.
pub fn read_part(place: &Place) -> Result<Manifest> {
    Manifest::read_part(place)
}
