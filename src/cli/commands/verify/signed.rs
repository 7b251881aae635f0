//! Verifying the files and folders that have a signature or a manifest of their own.

use super::hints;
use super::options::Verify;
use super::report::{Report, Signer};
use super::scope::Scope;
use crate::Error;
use crate::cli::disk::operands::{Found, Operand};
use crate::cli::disk::paths::total_size;
use crate::cli::terminal::progress;
use crate::files::disk::Place;
use crate::files::hashing::Progress;
use crate::files::hashing::schedule::{Sharing, for_each_file};
use crate::files::lists::ListKind;
use crate::files::{Folder, PathVerifier, TrustedKeys};

/// The options, with their keys loaded.
pub struct Run<'a> {
    pub options: &'a Verify,
    pub trusted: &'a TrustedKeys,
    pub verifier: PathVerifier<'a>,
    pub progress: &'a Progress,
}

impl Run<'_> {
    /// `folders` has the options for each folder among the `operands`.
    pub fn signed(&self, operands: &[Operand], folders: &Folder, report: &mut Report) {
        let folder_at =
            |operand: &Operand| (operand.means_folder && !self.options.raw).then(|| folders.at(operand.path()));
        let verify = |operand: &&Operand| match folder_at(operand) {
            Some(folder) => self.verifier.folder(&folder),
            None => self.verifier.file_at(&operand.place),
        };
        let sharing = if self.options.raw { Sharing::SideBySide } else { Sharing::BySize };
        self.for_each(operands.iter(), sharing, verify, |operand, verdict| {
            let manifest = folder_at(operand).and_then(|folder| folder.manifest_place().ok());
            match verdict {
                Ok(verdict) => {
                    let scope = Scope::of_verdict(&verdict, manifest.as_ref().unwrap_or(&operand.place));
                    report.passed(&operand.place, scope, Signer::all_of(&verdict.signatures, self.trusted), verdict);
                }
                Err(error) => self.report_failure(operand, manifest.as_ref(), &error, report),
            }
        });
    }

    /// `manifest` is that of a folder.
    fn report_failure(&self, operand: &Operand, manifest: Option<&Place>, error: &Error, report: &mut Report) {
        let signed = manifest.unwrap_or(&operand.place);
        let (kind, scope) = match operand.found {
            _ if manifest.is_some() => (Some(ListKind::Manifest), Scope::of_folder(signed)),
            Found::File => (None, Scope::of_failed_file(signed, ListKind::at(signed.path()), error)),
            Found::Stream => (None, Scope::of_file(false)),
            Found::Folder | Found::Nothing => (None, Scope::default()),
        };
        report.entries(error, signed);
        report.file(&operand.place, scope, Err(hints::explained(self.options, error, signed, kind)));
    }

    pub fn for_each<I: AsRef<Place> + Sync, T: Send + Sync>(
        &self,
        files: impl Iterator<Item = I> + Clone,
        sharing: Sharing,
        work: impl Fn(&I) -> T + Sync,
        report: impl FnMut(&I, T),
    ) {
        // A list may stand for any number of bytes.
        let again = files.clone();
        let total = || again.clone().all(|it| ListKind::at(it.as_ref().path()).is_none()).then(|| total_size(again))?;
        progress::of_files(self.progress, total, || for_each_file(files, sharing, work, report));
    }
}
