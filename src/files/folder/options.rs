//! A folder, and the options for reading it.

use std::panic::AssertUnwindSafe;
use std::path::{Path, PathBuf};
use std::{fmt, io};

use super::screening::{Findings, Screening};
use crate::encoding::text::Shown;
use crate::error::InFile;
use crate::files::disk::{Companion, FileId, Place, paths};
use crate::files::hashing::Progress;
use crate::files::warning::{Occurrences, Warnings};
use crate::{Error, Result};

/// A folder to sign or verify, and the options for reading it.
///
/// Pass it to [`PathSigner::folder`](crate::files::PathSigner::folder) or
/// [`PathVerifier::folder`](crate::files::PathVerifier::folder). Pipes in it are never opened, and symlinks
/// are not followed by default. To read it on several threads, use an [`Engine`](crate::Engine).
#[derive(Clone, Debug)]
pub struct Folder<'a> {
    pub(super) root: PathBuf,
    manifest: Option<Place>,
    /// Its manifest and signature, in case that they are inside.
    pub(super) own_files: Vec<PathBuf>,
    filter: Option<Filter<'a>>,
    pub(super) follows_links: bool,
    pub(super) ignores_missing: bool,
    pub(super) purpose: Purpose<'a>,
    pub(super) progress: Option<&'a Progress>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Purpose<'a> {
    Verifying,
    Signing(Screening<'a>),
    /// Another key has signed its manifest, and so has decided what may be released.
    Cosigning,
}

type IsExcluded<'a> = &'a (dyn Fn(&Path, bool) -> bool + Sync);

struct Filter<'a>(AssertUnwindSafe<IsExcluded<'a>>);

/// What reading a folder brought to light, beside its entries.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(crate) warnings: Warnings,
    pub(crate) missing: Occurrences,
    pub(crate) excluded: Occurrences,
    pub(super) findings: Findings,
}

impl<'a> Folder<'a> {
    /// The folder at `path`, which may itself be a symlink. Nothing is read yet.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self {
            root: path.as_ref().into(),
            manifest: None,
            own_files: Vec::new(),
            filter: None,
            follows_links: false,
            ignores_missing: false,
            purpose: Purpose::Verifying,
            progress: None,
        }
    }

    /// Uses the manifest at `path` instead of `FOLDER.manifest`. It may be inside the folder.
    #[must_use]
    pub fn with_manifest(self, path: impl AsRef<Path>) -> Self {
        self.with_manifest_at(Some(Place::from(path)))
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

    pub(crate) fn with_manifest_at(self, manifest: Option<Place>) -> Self {
        Self { manifest, ..self }
    }

    pub(crate) fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// The same options for the folder at `root`.
    pub(crate) fn at(&self, root: &Path) -> Self {
        Self { root: root.into(), ..self.clone() }
    }

    pub(crate) fn root(&self) -> &Path {
        &self.root
    }

    pub(crate) fn follows_links(&self) -> bool {
        self.follows_links
    }

    pub(crate) fn manifest_place(&self) -> Result<Place> {
        Companion::Manifest.place(self.manifest.as_ref(), &self.root)
    }

    /// Whether a file at `path` would be inside the folder, after symlinks to its parent folders are
    /// resolved.
    pub(crate) fn contains(&self, path: &Path) -> bool {
        let root = FileId::of(&self.root);
        FileId::upward_from(paths::folder_of(path)).flatten().any(|above| Some(above) == root)
    }

    /// Fails with the cause if there is no folder at its path.
    pub(crate) fn check_exists(&self) -> Result<()> {
        // Without a last slash, so that a file there can be told from nothing.
        if !self.root.components().as_path().metadata().in_file(&self.root)?.is_dir() {
            let problem = "this is a file, but a folder is needed";
            return Err(io::Error::new(io::ErrorKind::NotADirectory, problem)).in_file(&self.root);
        }
        Ok(())
    }

    /// The folder as it is read for this `purpose`, without its own files: the `manifest`, and the
    /// `signature` of that, by default in its usual place.
    pub(crate) fn read_for(&self, purpose: Purpose<'a>, manifest: &Place, signature: Option<&Place>) -> Result<Self> {
        let mut folder = Self { purpose, ..self.clone() };
        // A signer answers for every entry, so none may be missing.
        folder.ignores_missing &= !folder.is_being_signed();

        // A signer's standard output may be on its way to the usual place, and a verifier's standard input may
        // come from there. Any other file there was added.
        let is_own = |usual: &Place| folder.is_being_signed() || signature.is_none_or(|it| it.is_same_file(usual));
        let usual = Companion::Signature.of(manifest.path()).filter(|it| !manifest.is_standard_stream() && is_own(it));
        for place in [Some(manifest), signature, usual.as_ref()].into_iter().flatten() {
            if !place.is_standard_stream() {
                folder.leave_out(place.path())?;
            }
        }
        Ok(folder)
    }

    fn leave_out(&mut self, path: &Path) -> Result<()> {
        let may_be_link = self.follows_links && !self.is_being_signed();
        let found = if may_be_link { path.metadata() } else { path.symlink_metadata() };
        // It would be waited for, or lead out of the folder.
        if found.is_ok_and(|found| !found.is_file()) && self.contains(path) {
            return Err(
                Error::malformed("a manifest or signature inside the folder must be a regular file").in_file(path)
            );
        }
        self.own_files.push(path.into());
        Ok(())
    }

    pub(super) fn is_being_signed(&self) -> bool {
        !matches!(self.purpose, Purpose::Verifying)
    }

    pub(super) fn excludes(&self, path: &Path, is_folder: bool) -> bool {
        self.filter.as_ref().is_some_and(|filter| (filter.0.0)(path, is_folder))
    }

    pub(super) fn path_of(&self, entry: &[u8]) -> PathBuf {
        // With a slash on Windows too, as within the entry.
        let mut path = self.root.components().as_path().as_os_str().to_owned();
        if !path.is_empty() && !path.as_encoded_bytes().ends_with(b"/") {
            path.push("/");
        }
        path.push(paths::from_bytes(entry));
        path.into()
    }

    /// An entry as messages name it.
    pub(super) fn shown(&self, entry: &[u8]) -> impl fmt::Display {
        fmt::from_fn(move |f| write!(f, "{}", Shown(&*self.path_of(entry))))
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
