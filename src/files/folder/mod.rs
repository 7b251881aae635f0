//! Listing a folder in a manifest, and comparing it with one.

mod advice;
mod compare;
mod hash;
mod opener;
#[cfg(any(feature = "cli", feature = "fuzzing"))]
pub(crate) mod patterns;
mod scan;
mod walk;

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::{fmt, io};

pub(super) use advice::{advice_on, is_renamed_by_github};
use scan::scan;
use walk::{Found, State};

use super::disk::{Companion, Place, paths};
use super::hashing::Progress;
use super::lists::manifest::{Entry, Manifest};
use super::warning::Warnings;
use crate::error::{Difference, InFile};
use crate::{Error, Result};

/// A folder to sign or verify, and the options for reading it.
///
/// Pass it to [`PathSigner::folder`](super::PathSigner::folder) or
/// [`PathVerifier::folder`](super::PathVerifier::folder). Pipes in it are never opened, and symlinks are
/// not followed by default. To read it on several threads, use an [`Engine`](crate::Engine).
#[derive(Clone, Debug)]
pub struct Folder<'a> {
    root: &'a Path,
    manifest: Option<Place>,
    left_out: Vec<PathBuf>,
    filter: Option<Filter<'a>>,
    follows_links: bool,
    ignores_missing: bool,
    is_being_signed: bool,
    progress: Option<&'a Progress>,
}

type IsExcluded<'a> = &'a (dyn Fn(&Path, bool) -> bool + Sync);

struct Filter<'a>(AssertUnwindSafe<IsExcluded<'a>>);

/// What reading a folder brought to light, beside its entries.
#[derive(Default)]
pub(super) struct Remarks {
    pub(super) warnings: Warnings,
    has_excluded: bool,
}

impl<'a> Folder<'a> {
    /// The folder at `path`, which may itself be a symlink. Nothing is read yet.
    pub fn new(path: &'a (impl AsRef<Path> + ?Sized)) -> Self {
        Self {
            root: path.as_ref(),
            manifest: None,
            left_out: Vec::new(),
            filter: None,
            follows_links: false,
            ignores_missing: false,
            is_being_signed: false,
            progress: None,
        }
    }

    /// Uses the manifest at `place` instead of `FOLDER.manifest`. It may be inside the
    /// folder.
    #[must_use]
    pub fn with_manifest(self, place: impl Into<Place>) -> Self {
        Self { manifest: Some(place.into()), ..self }
    }

    /// Skips the file at `path` if it is inside the folder. This is meant for the folder's own manifest and
    /// signature.
    #[must_use]
    pub fn without(mut self, path: impl AsRef<Path>) -> Self {
        self.left_out.push(path.as_ref().into());
        self
    }

    /// Skips each entry for which `is_excluded` returns true. It receives the entry's path within the
    /// folder, and whether the entry is a folder. Excluding a folder excludes everything in it.
    ///
    /// When verifying, this skips only entries that are not in the manifest. A listed entry is always
    /// checked.
    #[must_use]
    pub fn excluding(self, is_excluded: IsExcluded<'a>) -> Self {
        Self { filter: Some(Filter(AssertUnwindSafe(is_excluded))), ..self }
    }

    /// Follows symlinks, even to targets outside the folder, as `cp -rL` does. An entry that the manifest
    /// lists as a symlink is still compared as a symlink.
    #[must_use]
    pub fn following_links(self) -> Self {
        Self { follows_links: true, ..self }
    }

    /// When verifying, skips listed entries that do not exist. At least one file must be checked. An entry
    /// still fails if one of its parent folders was replaced by something else.
    #[must_use]
    pub fn ignoring_missing(self) -> Self {
        Self { ignores_missing: true, ..self }
    }

    /// Updates `progress` while the folder is read.
    #[must_use]
    pub fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Whether a file at `path` would be inside the folder, after symlinks to its parent folders are
    /// resolved.
    pub fn contains(&self, path: impl AsRef<Path>) -> bool {
        let (entry, root) = (paths::entry_of(path.as_ref()), self.root.canonicalize());
        entry.as_deref().and_then(Path::parent).zip(root.ok()).is_some_and(|(parent, root)| parent.starts_with(root))
    }

    /// Creates an unsigned manifest of the folder. Fails if the folder is empty, or contains anything other
    /// than readable files, symlinks and folders.
    pub fn manifest(&self) -> Result<Manifest> {
        self.list().map(|(manifest, _)| manifest)
    }

    /// Returns every entry that was changed, removed or added, or could not be read. The folder matches
    /// **only if the result is empty**.
    ///
    /// This does not check the manifest's signature. [`PathVerifier::folder`](super::PathVerifier::folder)
    /// checks both.
    pub fn differences_from(&self, manifest: &Manifest) -> Result<Vec<Difference>> {
        self.compare(manifest).map(|(differences, _)| differences)
    }

    pub(super) fn root(&self) -> &'a Path {
        self.root
    }

    pub(super) fn follows_links(&self) -> bool {
        self.follows_links
    }

    /// Fails with the cause if there is no folder at its path.
    pub(super) fn check_exists(&self) -> Result<()> {
        // Without a last slash, so that a file there can be told from nothing.
        if !self.root.components().as_path().metadata().in_file(self.root)?.is_dir() {
            return Err(io::Error::new(io::ErrorKind::NotADirectory, "this is a file, but a folder is needed"))
                .in_file(self.root);
        }
        Ok(())
    }

    pub(super) fn manifest_place(&self) -> Result<Place> {
        Companion::Manifest.place(self.manifest.as_ref(), self.root)
    }

    /// Leaves out its manifest and signature, in case that they are inside.
    pub(super) fn without_own(mut self, own: &[&Place]) -> Result<Self> {
        for place in own.iter().filter(|place| !place.is_standard_stream()) {
            let (path, may_be_link) = (place.path(), self.follows_links && !self.is_being_signed);
            let found = if may_be_link { path.metadata() } else { path.symlink_metadata() };
            // It would be waited for, or lead out of the folder.
            if found.is_ok_and(|found| !found.is_file()) && self.contains(path) {
                let cause = "a manifest or signature inside the folder must be a regular file";
                return Err(Error::malformed(cause).in_file(path));
            }
            self = self.without(path);
        }
        Ok(self)
    }

    /// It gets advice, and the temporary files of what is left out are left out too. A signer
    /// vouches for every entry, so none may be missing.
    pub(super) fn for_signing(self) -> Self {
        Self { is_being_signed: true, ignores_missing: false, ..self }
    }

    pub(super) fn list(&self) -> Result<(Manifest, Remarks)> {
        let (all, mut remarks) = scan(self, None)?;
        if all.is_empty() {
            let cause = match remarks.has_excluded {
                true => "everything in the folder is excluded, so there is nothing to sign",
                false => "the folder contains no files or symlinks, so there is nothing to sign",
            };
            return Err(Error::malformed(cause));
        }
        let entry = |Found { path, state }| match state {
            State::Known(content) => Ok(Entry { path: path.into_encoded_bytes().into(), content }),
            State::Failed(cause) => Err(cause.in_file(self.root.join(path))),
            _ => unreachable!("the walk refuses what cannot be listed, and no file is left pending"),
        };
        let manifest = Manifest { entries: all.into_iter().map(entry).collect::<Result<_>>()? };
        advice::on_entries(self, &manifest, &mut remarks.warnings);
        Ok((manifest, remarks))
    }

    /// Fails unless it is as the `manifest` from `place` says.
    pub(super) fn check(&self, manifest: &Manifest, place: &Place) -> Result<Remarks> {
        let (differences, remarks) = self.compare(manifest).in_file(self.root)?;
        if !differences.is_empty() {
            return Err(Error::of_differences(differences, place.path()).in_file(self.root));
        }
        Ok(remarks)
    }

    fn compare(&self, manifest: &Manifest) -> Result<(Vec<Difference>, Remarks)> {
        let (all, mut remarks) = scan(self, Some(manifest))?;
        advice::on_entries(self, manifest, &mut remarks.warnings);
        Ok((compare::differences(self, all, manifest, &mut remarks.warnings)?, remarks))
    }

    /// An entry as messages name it.
    fn shown(&self, entry: &[u8]) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{}", self.root.join(paths::from_bytes(entry)).display()))
    }
}

impl Clone for Filter<'_> {
    fn clone(&self) -> Self {
        Self(AssertUnwindSafe(self.0.0))
    }
}

impl fmt::Debug for Filter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Filter")
    }
}
