//! Checking the arguments of `verify`, and choosing the way to verify them.

use std::path::PathBuf;

use super::options::Verify;
use crate::cli::disk::operands::{self, Operand};
use crate::cli::disk::outputs;
use crate::cli::disk::paths::{self, place};
use crate::cli::failure::{Failure, Outcome};
use crate::files::disk::{Companion, Place};
use crate::files::lists::ListKind;
use crate::files::trust::settings::TrustSettings;
use crate::files::verify::folder_beside;

/// Each way of verifying owns its files, so none can be verified in another way.
pub enum Job {
    /// Each file against its own signature, and each folder against its manifest.
    Signed(Vec<Operand>),
    /// Files against one signed list.
    Listed(List),
}

pub struct List {
    pub place: Place,
    pub kind: ListKind,
    /// The arguments, without the list and its signature. `None` stands for every entry.
    pub files: Option<Vec<Place>>,
}

impl Job {
    /// What gets a result even if nothing can be checked.
    pub fn subjects(&self) -> Vec<&Place> {
        match self {
            Self::Signed(operands) => operands.iter().map(|operand| &operand.place).collect(),
            Self::Listed(List { place, files: None, .. }) => vec![place],
            Self::Listed(List { files: Some(files), .. }) => files.iter().collect(),
        }
    }
}

impl Verify {
    pub(super) fn job(&self, operands: Vec<Operand>) -> Outcome<Job> {
        self.check_usage(&operands)?;
        let job = match (&self.checksums, &self.manifest, &operands[..]) {
            (Some(list), ..) => self.listed(place(list), ListKind::Checksums, &operands),
            (_, Some(_), [only]) if only.means_folder => Job::Signed(operands.clone()),
            (_, Some(manifest), _) => self.listed(place(manifest), ListKind::Manifest, &operands),
            (None, None, _) => Job::Signed(operands::without_signatures(operands.clone(), self.companion())),
        };
        let ignores_missing = self.ignore_missing && self.checksums.is_none();
        match ignores_missing.then_some("--ignore-missing").or(self.selection.option_given()) {
            Some(option) if self.folders_of(&job).next().is_none() => Err(operands::needs_folder(option, &operands)),
            _ => Ok(job),
        }
    }

    /// The folders that are compared with a manifest: those that are named, and those next to a manifest.
    pub(super) fn folders_of(&self, job: &Job) -> impl Iterator<Item = PathBuf> {
        let operands = if let Job::Signed(operands) = job { &operands[..] } else { &[] };
        operands.iter().filter_map(|operand| match operand.means_folder {
            true => Some(operand.path().into()),
            false if self.list_only || self.output.is_some() => None,
            false => folder_beside(operand.path()).filter(|_| ListKind::at(operand.path()) == Some(ListKind::Manifest)),
        })
    }

    pub(super) fn companion(&self) -> Companion {
        if self.raw { Companion::RawSignature } else { Companion::Signature }
    }

    /// Every path that is given to be read.
    pub(super) fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let signed = self.files.iter().chain(&self.manifest).chain(&self.checksums);
        signed.chain(&self.signature).chain(&self.public_key).chain(&self.revoked).chain(&self.policy)
    }

    /// The files that the [`inputs`](Self::inputs) lead to.
    pub(super) fn implied_inputs(&self, settings: &TrustSettings) -> impl Iterator<Item = Place> {
        let signed = self.checksums.as_ref().or(self.manifest.as_ref()).unwrap_or(&self.files[0]);
        settings.files().chain(self.companion().of(signed).filter(|_| self.signature.is_none()))
    }

    /// A pattern brings along the list and its signature. The name must match too, or an artifact that
    /// is a link to one of them would go unchecked.
    fn listed(&self, list: Place, kind: ListKind, operands: &[Operand]) -> Job {
        let signature = self.signature.as_ref().map(place).or_else(|| Companion::Signature.of(list.path()));
        let is_own = |file: &&Place| {
            let mut own = [&list].into_iter().chain(&signature);
            own.any(|own| own.path().file_name() == file.path().file_name() && own.is_same_file(file))
        };
        let files = operands.iter().map(|operand| &operand.place).filter(|file| !is_own(file)).cloned().collect();
        Job::Listed(List { kind, files: (!operands.is_empty()).then_some(files), place: list })
    }

    fn check_usage(&self, operands: &[Operand]) -> Outcome {
        if self.public_key.is_empty() && self.fingerprint.is_empty() && self.policy.is_none() {
            return Err(Failure::usage("a trusted key is required: give --fingerprint, -p or --policy")
                .with_hint("get the fingerprint from the publisher, in another way than the download"));
        }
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
        match &self.checksums {
            Some(_) if self.ignore_missing && !self.files.is_empty() => {
                Err(Failure::usage("--ignore-missing cannot be used with both --checksums and a FILE")
                    .with_hint("leave out FILE to check every listed file that exists"))
            }
            Some(_) => Ok(()),
            None => operands::check_folders(operands, self.manifest.is_some(), self.raw),
        }
    }
}
