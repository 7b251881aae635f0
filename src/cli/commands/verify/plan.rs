//! Checking the options of `verify`, and turning them into a plan.

use std::path::{Path, PathBuf};

use super::options::Verify;
use super::report::Style;
use super::trust::Trust;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::operands::{self, Operand};
use crate::cli::disk::outputs;
use crate::cli::disk::paths::{self, place};
use crate::cli::disk::selection::Selection;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::files::disk::{Companion, Place, Writer};

pub struct Plan {
    /// A policy that cannot be read fails every file.
    pub trust: Outcome<Trust>,
    pub job: Job,
    pub selection: Selection,
    pub ignores_missing: bool,
    pub signature: Option<Place>,
    pub copy: Option<(Place, Writer)>,
    pub replaces: bool,
    pub style: Style,
}

/// Each way of verifying owns its files, so none can be verified in another way.
pub enum Job {
    /// Each file against its own signature, and each folder against its own manifest.
    Signed(Vec<Operand>),
    Raw(Vec<Operand>),
    /// One folder against the manifest that was named.
    Folder {
        folder: Place,
        manifest: Place,
    },
    /// Files against one signed list.
    Listed(List),
}

pub struct List {
    pub place: Place,
    pub kind: FileKind,
    pub entries: Entries,
}

/// Which entries of a list are checked.
pub enum Entries {
    OfFiles(Vec<Place>),
    /// There is one file, unless it was the list itself.
    Exactly {
        files: Vec<Place>,
        entry: PathBuf,
    },
    All,
    Present,
}

impl Entries {
    /// Those that were given as arguments.
    pub fn files(&self) -> &[Place] {
        match self {
            Self::OfFiles(files) | Self::Exactly { files, .. } => files,
            Self::All | Self::Present => &[],
        }
    }
}

impl Job {
    /// What gets a result even if nothing can be checked.
    pub fn subjects(&self) -> Vec<&Place> {
        match self {
            Self::Signed(operands) | Self::Raw(operands) => operands.iter().map(|operand| &operand.place).collect(),
            Self::Folder { folder, .. } => vec![folder],
            Self::Listed(List { place, entries: Entries::All | Entries::Present, .. }) => vec![place],
            Self::Listed(list) => list.entries.files().iter().collect(),
        }
    }

    /// Those that are compared with a manifest.
    pub fn folders(&self) -> Vec<&Path> {
        match self {
            Self::Signed(operands) => operands.iter().filter(|it| it.means_folder).map(Operand::path).collect(),
            Self::Folder { folder, .. } => vec![folder.path()],
            Self::Raw(_) | Self::Listed(_) => Vec::new(),
        }
    }
}

impl Verify {
    pub(super) fn plan(self) -> Outcome<Plan> {
        let stdout_is_taken = self.output.as_ref().is_some_and(|output| paths::takes_standard_output(&place(output)));
        let operands = Operand::all_of(&self.files);
        let job = self.job(operands.clone());
        self.check_usage(&operands, &job)?;

        let trust = match Trust::of(&self) {
            Err(failure) if failure.status() == Status::Usage => return Err(failure),
            other => other,
        };
        let copy = self.output.as_ref().map(|output| (place(output), paths::writer(self.all_that_is_read(&trust))));
        Ok(Plan {
            trust,
            job,
            selection: self.selection,
            ignores_missing: self.ignore_missing,
            signature: self.signature.as_ref().map(place),
            copy,
            replaces: self.replace,
            style: Style { json: self.json, quiet: self.quiet, stdout_is_taken },
        })
    }

    /// The inputs, and the files that they lead to. The copy must not replace any of them.
    fn all_that_is_read(&self, trust: &Outcome<Trust>) -> Vec<PathBuf> {
        let mut paths: Vec<_> = self.inputs().cloned().collect();
        if let Ok(trust) = trust {
            paths.extend(trust.key_files());
            paths.extend(trust.settings.revoked.iter().map(|list| list.place.path().into()));
        }
        let signed = self.checksums.as_ref().or(self.manifest.as_ref()).unwrap_or(&self.files[0]);
        let companion = if self.raw { Companion::RawSignature } else { Companion::Signature };
        paths.extend(companion.of(signed).filter(|_| self.signature.is_none()).map(|place| place.path().into()));
        paths
    }

    fn job(&self, operands: Vec<Operand>) -> Job {
        match (&self.checksums, &self.manifest, &operands[..]) {
            (Some(list), ..) => self.listed(place(list), FileKind::ChecksumList, operands),
            (_, Some(manifest), [only]) if only.means_folder => {
                Job::Folder { folder: only.place.clone(), manifest: place(manifest) }
            }
            (_, Some(manifest), _) => self.listed(place(manifest), FileKind::Manifest, operands),
            (None, None, _) if self.raw => Job::Raw(operands::without_signatures(operands, Companion::RawSignature)),
            (None, None, _) => Job::Signed(operands::without_signatures(operands, Companion::Signature)),
        }
    }

    fn listed(&self, list: Place, kind: FileKind, operands: Vec<Operand>) -> Job {
        let has_files = !operands.is_empty();
        let files = without_list(operands, &list, self.signature.as_ref().map(place));
        let entries = match &self.entry {
            Some(entry) => Entries::Exactly { files, entry: entry.clone() },
            None if has_files => Entries::OfFiles(files),
            None if self.ignore_missing => Entries::Present,
            None => Entries::All,
        };
        Job::Listed(List { place: list, kind, entries })
    }

    /// Every path that is given to be read.
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let signed = self.files.iter().chain(&self.manifest).chain(&self.checksums);
        signed.chain(&self.signature).chain(&self.public_key).chain(&self.revoked).chain(&self.policy)
    }

    fn check_usage(&self, operands: &[Operand], job: &Job) -> Outcome {
        paths::check_stdin_is_read_once(self.inputs())?;
        let list = self.checksums.as_ref().or(self.manifest.as_ref());
        let signed = list.map_or(&self.files[..], std::slice::from_ref);
        if self.signature.is_some() && signed.len() > 1 {
            return Err(Failure::usage("-s needs exactly one FILE"));
        }
        if self.signature.is_none() && signed.iter().any(|path| place(path).is_standard_stream()) {
            return Err(Failure::usage("standard input needs -s to name its signature"));
        }
        let is_one_file = matches!(operands, [only] if !only.means_folder);
        if (self.output.is_some() || self.entry.is_some()) && !is_one_file {
            return Err(Failure::usage("-o and --entry need exactly one FILE, and do not work with a folder"));
        }
        if self.replace && self.output.as_ref().is_some_and(|output| place(output).is_standard_stream()) {
            return Err(Failure::usage("--replace needs -o to name a file, not standard output"));
        }
        if let Some(copy) = self.output.as_ref().filter(|_| self.json) {
            outputs::check_differ(&[("--json", Place::standard_stream()), ("the copy", place(copy))])?;
        }
        if self.checksums.is_some() {
            let misplaced = self.ignore_missing && !self.files.is_empty();
            return if misplaced {
                Err(Failure::usage("--ignore-missing cannot be used with both --checksums and a FILE")
                    .with_hint("leave out FILE to check every listed file that exists"))
            } else {
                Ok(())
            };
        }
        operands::check_folders(operands, self.manifest.is_some(), self.raw)?;
        match self.ignore_missing.then_some("--ignore-missing").or(self.selection.option_given()) {
            Some(option) if job.folders().is_empty() => Err(operands::needs_folder(option, operands)),
            _ => Ok(()),
        }
    }
}

/// A pattern brings along the list and its signature. The name must match too, or an artifact that
/// is a link to one of them would go unchecked.
fn without_list(operands: Vec<Operand>, list: &Place, signature: Option<Place>) -> Vec<Place> {
    let own = [Some(list.clone()), signature.or_else(|| Companion::Signature.of(list.path()))];
    let is_own = |file: &Place| {
        own.iter().flatten().any(|own| own.path().file_name() == file.path().file_name() && own.is_same_file(file))
    };
    operands.into_iter().map(|operand| operand.place).filter(|file| !is_own(file)).collect()
}
