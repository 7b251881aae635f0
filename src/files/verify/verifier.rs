//! Verifying a path, with every option.

use std::path::{Path, PathBuf};

use super::entry::VerifiedEntry;
use super::list::{VerifiedList, warning_of};
use super::signatures::{Signatures, reread};
use super::verdict::{Subject, Verdict, only_a_list};
use crate::error::{Cause, Difference, InFile};
use crate::files::disk::{Companion, Input, Limit, Output, Place, Writer};
use crate::files::folder::{Folder, Purpose};
use crate::files::format::holds_key_or_signature;
use crate::files::hashing::schedule::{Sharing, for_each_file};
use crate::files::hashing::{OnPiece, Progress};
use crate::files::lists::{HiddenCharacter, ListKind};
use crate::files::trust::{Policy, TrustedKeys};
use crate::files::warning::{Occurrences, Warnings};
use crate::{Code, Error, Result};

/// Verifies files, folders and lists, with more options than [`TrustedKeys::verify_path`]. Threads can
/// share it.
///
/// ```no_run
/// use qtesla::files::{Folder, PathVerifier, Policy, TrustedKeys};
///
/// let trusted = TrustedKeys::from_armor(std::fs::read("release.pub")?)?;
/// let checkout = Folder::new("app").with_manifest("v1.manifest").excluding(&|path, _| path == ".git");
/// PathVerifier::new(&trusted, Policy::default().with_comment("v1")).folder(&checkout)?;
/// # Ok::<(), qtesla::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PathVerifier<'a> {
    trusted: &'a TrustedKeys,
    policy: Policy<'a>,
    signature: Option<Place>,
    is_raw: bool,
    is_list_only: bool,
    copy: Option<CopyTo<'a>>,
    /// The options for a folder that a manifest stands for.
    folders: Folder<'a>,
    progress: Option<&'a Progress>,
}

#[derive(Clone, Debug)]
struct CopyTo<'a> {
    output: Output,
    writer: &'a Writer,
    /// Whether it may replace a file with other content.
    replaces: bool,
}

/// The folder `X`, if `manifest` is `X.manifest` next to it.
pub(crate) fn folder_beside(manifest: &Path) -> Option<PathBuf> {
    Companion::Manifest.owner(manifest).filter(|owner| owner.is_dir())
}

impl<'a> PathVerifier<'a> {
    /// Creates a verifier that accepts signatures by `trusted` that satisfy `policy`.
    pub fn new(trusted: &'a TrustedKeys, policy: Policy<'a>) -> Self {
        let folders = Folder::new("");
        Self {
            trusted,
            policy,
            signature: None,
            is_raw: false,
            is_list_only: false,
            copy: None,
            folders,
            progress: None,
        }
    }

    /// Reads the signature from `path`, instead of from next to the file, manifest or list.
    #[must_use]
    pub fn with_signature(self, path: impl AsRef<Path>) -> Self {
        self.with_signature_at(Some(Place::from(path)))
    }

    /// Copies a file to `path` after it has passed verification. The copy has exactly the bytes that were
    /// verified, even if the original changes. A file that is there with other content is not overwritten.
    #[must_use]
    pub fn with_copy(self, path: impl AsRef<Path>) -> Self {
        self.with_copy_at(Place::from(path), Writer::plain(), false)
    }

    /// Makes [`file`](Self::file) check only the signature of a manifest or checksum list, and **none of the
    /// files that it lists**. A list of revoked keys needs this, because it looks like a checksum list.
    #[must_use]
    pub fn list_only(self) -> Self {
        Self { is_list_only: true, ..self }
    }

    /// Verifies a file against its own signature.
    ///
    /// A list stands for the files next to it, which are checked too: the folder `X` for `X.manifest`, and
    /// for a checksum list each entry that exists. If there are none, this fails with [`Code::Missing`].
    pub fn file(&self, path: impl AsRef<Path>) -> Result<Verdict> {
        let verdict = self.file_at(&Place::from(&path))?;
        if verdict.subject() == Subject::ListAlone && !self.is_list_only {
            let hint = "use verify_download or PathVerifier::folder for its files, or PathVerifier::list_only";
            return Err(only_a_list().with_hint(hint).in_file(path.as_ref()));
        }
        Ok(verdict)
    }

    /// Like [`file`](Self::file), with the raw signature `FILE.sig`. Fails if the policy requires a
    /// threshold, a name, a time or a comment, because a raw signature has none of those.
    pub fn raw_file(&self, path: impl AsRef<Path>) -> Result<Verdict> {
        self.clone().raw(true).file(path)
    }

    /// Verifies a folder's manifest, and compares the folder with it. If they differ, the error has the
    /// [differences](Error::differences).
    ///
    /// It fails if the keys come from a policy file, and that or a file that it names is inside the folder.
    /// It also fails after [`with_copy`](Self::with_copy), which is for one file.
    pub fn folder(&self, folder: &Folder) -> Result<Verdict> {
        if self.copy.is_some() {
            return Err(Error::new(Cause::Usage, "a folder cannot be copied, only a file").in_file(folder.root()));
        }
        let manifest = folder.manifest_place()?;
        // First, so that a pipe inside the folder is not waited for.
        let prepared = folder.read_for(Purpose::Verifying, &manifest, self.signature.as_ref())?;
        let verdict = self.list_at(&manifest, ListKind::Manifest).and_then(|list| self.compare(&list, prepared));
        // If there is no such folder, that says more than a missing manifest does.
        verdict.map_err(|error| match error.code() {
            Code::Missing => folder.check_exists().err().unwrap_or(error),
            _ => error,
        })
    }

    /// Verifies a manifest's signature, and parses it. The file is read only once, so the parsed bytes are
    /// the verified ones. The listed files are not checked: pass them to [`entry`](Self::entry).
    pub fn manifest(&self, path: impl AsRef<Path>) -> Result<VerifiedList> {
        self.list_at(&Place::from(path), ListKind::Manifest)
    }

    /// Like [`manifest`](Self::manifest), for a list from `sha256sum` or `sha512sum`.
    pub fn checksums(&self, path: impl AsRef<Path>) -> Result<VerifiedList> {
        self.list_at(&Place::from(path), ListKind::Checksums)
    }

    /// Checks the file at `path` against an entry of a verified list.
    pub fn entry(&self, entry: VerifiedEntry, path: impl AsRef<Path>) -> Result<()> {
        self.entry_at(entry, &Place::from(path))
    }

    pub(crate) fn with_signature_at(self, signature: Option<Place>) -> Self {
        Self { signature, ..self }
    }

    /// With `replaces`, the copy overwrites any file but a key or a signature.
    pub(crate) fn with_copy_at(self, place: Place, writer: &'a Writer, replaces: bool) -> Self {
        Self { copy: Some(CopyTo { output: Output::public(place), writer, replaces }), ..self }
    }

    pub(crate) fn raw(self, is_raw: bool) -> Self {
        Self { is_raw, ..self }
    }

    pub(crate) fn reading_folders_like(self, folders: Folder<'a>) -> Self {
        Self { folders, ..self }
    }

    pub(crate) fn with_progress(self, progress: &'a Progress) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// Unlike [`file`](Self::file), this leaves it to the caller whether a list alone is enough.
    pub(crate) fn file_at(&self, file: &Place) -> Result<Verdict> {
        self.reading(file, |input, on_piece| {
            let (signatures, kind) = (self.signatures_of(file)?, ListKind::of_input(input)?);
            let is_wanted_itself = self.copy.is_some() || file.is_standard_stream() || file.path() == "/dev/stdin";
            let has_neighbours = !is_wanted_itself && !self.is_list_only && !input.is_stream();
            match (kind.filter(|_| has_neighbours), folder_beside(file.path())) {
                (Some(ListKind::Manifest), Some(root)) => {
                    let folder = self.folders.at(&root).read_for(Purpose::Verifying, file, Some(signatures.place()))?;
                    return self.compare(&self.list_in(input, file, ListKind::Manifest, signatures)?, folder);
                }
                // A list with only MD5 or SHA-1 verifies no file.
                (Some(ListKind::Checksums), _) if input.peek(|text| ListKind::has_strong_checksum(text))?? => {
                    return self.check_neighbours(self.list_in(input, file, ListKind::Checksums, signatures)?);
                }
                _ => {}
            }

            let mut warnings = Warnings::default();
            if kind.is_some() && !input.is_stream() {
                warnings = warning_of(input.peek(|content| HiddenCharacter::first_in(content))??, file.path());
            }
            let subject = match kind {
                None => Subject::File,
                Some(_) if is_wanted_itself => Subject::ListAsFile,
                Some(_) => Subject::ListAlone,
            };
            let policy = self.policy.for_content(input.name(file));
            Ok(Verdict::of(subject, signatures.verify_input(input, on_piece, &policy)?, warnings))
        })
    }

    pub(crate) fn list_at(&self, place: &Place, kind: ListKind) -> Result<VerifiedList> {
        let mut input = place.open()?;
        self.signatures_of(place).and_then(|it| self.list_in(&mut input, place, kind, it)).in_file(place.path())
    }

    pub(crate) fn entry_at(&self, entry: VerifiedEntry, file: &Place) -> Result<()> {
        let checked = self.reading(file, |input, on_piece| {
            let checked = entry.listed.check_input(input, on_piece);
            checked.map_err(|error| error.explained(|cause| entry.explain(cause, file, || reread(input))))
        });
        checked.map_err(|error| error.explained(|cause| entry.explain_absence(cause, file)))
    }

    fn signatures_of(&self, signed: &Place) -> Result<Signatures<'a>> {
        if !self.is_raw {
            return Signatures::read(self.trusted, Companion::Signature.place(self.signature.as_ref(), signed.path())?);
        }
        self.trusted.check_suits_raw(&self.policy)?;
        Signatures::read_raw(self.trusted, Companion::RawSignature.place(self.signature.as_ref(), signed.path())?)
    }

    fn list_in(
        &self,
        input: &mut Input,
        place: &Place,
        kind: ListKind,
        signatures: Signatures,
    ) -> Result<VerifiedList> {
        let text =
            input.read_public(if kind == ListKind::Manifest { Limit::MANIFEST } else { Limit::CHECKSUM_LIST })?;
        let verified = signatures.verify_text(&text, &self.policy.for_content(input.name(place)))?;
        VerifiedList::parse(kind, text.into(), place, signatures.into_place(), verified)
    }

    fn compare(&self, list: &VerifiedList, mut folder: Folder<'a>) -> Result<Verdict> {
        self.trusted.check_is_not_from(folder.root()).in_file(folder.root())?;
        if let Some(progress) = self.progress {
            folder = folder.with_progress(progress);
        }
        let manifest = list.manifest().expect("it was read as a manifest");
        let remarks = folder.check(manifest, list.place())?;
        Ok(list.verdict(Subject::Folder).with_entries(manifest.paths().len(), remarks.missing, remarks.excluded))
    }

    /// Checks each entry of a checksum list that exists in the list's own folder.
    fn check_neighbours(&self, list: VerifiedList) -> Result<Verdict> {
        let list = list.beside_its_files();
        let (present, missing) = list.present_entries();
        let files = present.iter().map(|&entry| (entry.place(), entry));
        let mut differences = Vec::new();
        for_each_file(
            files.map(|(place, entry)| Neighbour { place, entry }),
            Sharing::SideBySide,
            |file| self.entry_at(file.entry, &file.place),
            |file, checked| {
                differences.extend(checked.err().map(|cause| Difference { path: file.entry.path().into(), cause }))
            },
        );
        if !differences.is_empty() {
            differences.sort_by(|a, b| a.path.cmp(&b.path));
            return Err(Error::of_differences(differences, "the list"));
        }
        if present.iter().all(|entry| ListKind::at(entry.place().path()).is_some()) {
            return Ok(list.verdict(Subject::ListAlone));
        }
        Ok(list.verdict(Subject::Checksums).with_entries(list.entries().count(), missing, Occurrences::default()))
    }

    /// Opens `file` for `verify`, which succeeds only after it has shown all of it to its second argument.
    fn reading<T>(&self, file: &Place, verify: impl FnOnce(&mut Input, OnPiece) -> Result<T>) -> Result<T> {
        let mut input = file.open()?;
        let spool = self.copy.as_ref().map(|copy| copy.writer.spool_for(&copy.output, &input)).transpose()?;
        let on_piece = |offset, piece: &[u8]| {
            self.progress.inspect(|progress| progress.advance(0, piece.len() as u64));
            spool.as_ref().map_or(Ok(()), |spool| spool.put(offset, piece))
        };
        let verified = verify(&mut input, &on_piece).in_file(file.path())?;
        if let Some((CopyTo { output, writer, replaces }, spool)) = self.copy.as_ref().zip(spool) {
            writer.write_spool(output, &spool, replaces.then_some(holds_key_or_signature))?;
        }
        Ok(verified)
    }
}

struct Neighbour<'a> {
    place: Place,
    entry: VerifiedEntry<'a>,
}

impl AsRef<Place> for Neighbour<'_> {
    fn as_ref(&self) -> &Place {
        &self.place
    }
}
