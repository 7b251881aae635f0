//! What the options of `verify` come to, once those that contradict each other are refused.

use std::path::PathBuf;

use qtesla::files::{Companion, Folder, Place, Writer};

use super::options::Verify;
use super::policy::Rules;
use super::report::Style;
use super::trust::{Name, Trust};
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths::{self, checked_name, means_folder, place};
use crate::cli::disk::selection::Selection;
use crate::cli::failure::{Failure, Outcome, Status};
use crate::cli::terminal::print;
use crate::cli::terminal::text::Shown;

pub struct Plan {
    /// A policy that cannot be read fails every file.
    pub trust: Outcome<Trust>,
    pub job: Job,
    pub files: Vec<Place>,
    pub selection: Selection,
    pub ignores_missing: bool,
    pub signature: Option<Place>,
    pub copy: Option<(Place, Writer)>,
    pub style: Style,
}

pub enum Job {
    /// Each file has its signature, and each folder its manifest.
    Signed {
        manifest: Option<Place>,
    },
    Raw,
    /// The files are checked against one signed list.
    Listed(List),
}

pub struct List {
    pub place: Place,
    pub kind: FileKind,
    pub entries: Entries,
}

/// Which entries of a list are checked.
pub enum Entries {
    OfFiles,
    Exactly(PathBuf),
    All,
    Present,
}

impl Verify {
    pub(super) fn plan(self) -> Outcome<Plan> {
        let stdout_is_taken = self.output.as_ref().is_some_and(|output| paths::takes_standard_output(&place(output)));
        self.check_usage(stdout_is_taken)?;

        let (job, signature) = (self.job(), self.signature.as_ref().map(place));
        let files = match &job {
            Job::Signed { .. } => paths::without_signatures(&self.files, Companion::Signature),
            Job::Raw => paths::without_signatures(&self.files, Companion::RawSignature),
            Job::Listed(list) => without_list(&self.files, &list.place, signature.as_ref()),
        };
        let name = match &self.name {
            Some(name) => Name::Exactly(checked_name(name)?.into()),
            None if self.any_name => Name::Any,
            None => Name::Own,
        };
        let rules = match self.rules() {
            Err(failure) if failure.status() == Status::Usage => return Err(failure),
            other => other,
        };
        let trusted_files = rules.iter().flat_map(|rules| rules.public_keys.iter().chain(&rules.revoked));
        let copy =
            self.output.as_ref().map(|output| (place(output), paths::writer(self.inputs().chain(trusted_files))));
        Ok(Plan {
            trust: rules.map(|rules| Trust { rules, comment: self.comment, name }),
            job,
            files,
            selection: self.selection,
            ignores_missing: self.ignore_missing,
            signature,
            copy,
            style: Style { json: self.json, quiet: self.quiet, stdout_is_taken },
        })
    }

    fn rules(&self) -> Outcome<Rules> {
        let options = Rules {
            public_keys: self.public_key.clone(),
            fingerprints: self.fingerprint.clone(),
            revoked: self.revoked.clone(),
            threshold: self.threshold,
            since: self.since,
        };
        let Some(policy) = &self.policy else { return Ok(options) };
        let rules = options.with_policy(policy)?;
        if self.raw && (rules.threshold.is_some() || rules.since.is_some()) {
            return Err(Failure::usage("--raw cannot meet the policy's threshold or since"));
        }
        let ways = [Some(policy.clone()), policy.canonicalize().ok()];
        let mut folders = self.files.iter().filter(|path| path.is_dir());
        let holds_policy = |folder: &&PathBuf| ways.iter().flatten().any(|way| Folder::new(folder).contains(way));
        if let Some(folder) = folders.find(holds_policy).filter(|_| !place(policy).is_stream()) {
            let (policy, folder) = (Shown(policy.as_path()), Shown(folder.as_path()));
            print::warning(format_args!(
                "{policy} is inside {folder}, so it proves nothing: whoever made that chose it"
            ));
        }
        Ok(rules)
    }

    fn job(&self) -> Job {
        let entries = match &self.entry {
            Some(entry) => Entries::Exactly(entry.clone()),
            None if !self.files.is_empty() => Entries::OfFiles,
            None if self.ignore_missing => Entries::Present,
            None => Entries::All,
        };
        match (&self.checksums, &self.manifest) {
            _ if self.raw => Job::Raw,
            (Some(list), _) => Job::Listed(List { place: place(list), kind: FileKind::ChecksumList, entries }),
            (_, Some(list)) if !self.has_folder() => {
                Job::Listed(List { place: place(list), kind: FileKind::Manifest, entries })
            }
            (_, manifest) => Job::Signed { manifest: manifest.as_ref().map(place) },
        }
    }

    fn has_folder(&self) -> bool {
        self.files.iter().any(|path| means_folder(&place(path)))
    }

    /// Every path that is given to be read.
    fn inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let signed = self.files.iter().chain(&self.manifest).chain(&self.checksums);
        signed.chain(&self.signature).chain(&self.public_key).chain(&self.revoked).chain(&self.policy)
    }

    fn check_usage(&self, stdout_is_taken: bool) -> Outcome {
        paths::check_stdin_is_read_once(self.inputs())?;
        let list = self.checksums.as_ref().or(self.manifest.as_ref());
        let signed = list.map_or(&self.files[..], std::slice::from_ref);
        if self.signature.is_some() && signed.len() > 1 {
            return Err(Failure::usage("-s needs exactly one FILE"));
        }
        if self.signature.is_none() && signed.iter().any(|path| place(path).is_standard_stream()) {
            return Err(Failure::usage("standard input needs -s to name its signature"));
        }
        if (self.output.is_some() || self.entry.is_some()) && (self.files.len() != 1 || self.has_folder()) {
            return Err(Failure::usage("-o and --entry need exactly one FILE, which is no folder"));
        }
        if self.json && stdout_is_taken {
            return Err(Failure::usage("--json and -o cannot both write to standard output"));
        }
        if self.checksums.is_some() {
            let misplaced = self.ignore_missing && !self.files.is_empty();
            return if misplaced {
                Err(Failure::usage("with --checksums, --ignore-missing takes no FILE"))
            } else {
                Ok(())
            };
        }
        if self.ignore_missing {
            paths::check_has_folder("--ignore-missing", &self.files)?;
        }
        self.selection.check_has_folder(&self.files)?;
        paths::check_folders(&self.files, self.manifest.is_some(), self.raw)
    }
}

/// A pattern brings along the list and its signature. The name must match too, or an artifact that
/// is a link to one of them would go unchecked.
fn without_list(files: &[PathBuf], list: &Place, signature: Option<&Place>) -> Vec<Place> {
    let own = [Some(list.clone()), signature.cloned().or_else(|| Companion::Signature.of(list.path()))];
    let is_own = |file: &Place| {
        own.iter().flatten().any(|own| own.path().file_name() == file.path().file_name() && own.is_same_file(file))
    };
    files.iter().map(place).filter(|file| !is_own(file)).collect()
}
