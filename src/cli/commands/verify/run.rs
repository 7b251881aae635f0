//! Verifying the files and folders that have a signature or a manifest of their own.

use super::hints;
use super::plan::Plan;
use super::report::{Report, Signer};
use super::scope::Scope;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::operands::{Found, Operand};
use crate::cli::disk::paths::total_size;
use crate::cli::terminal::progress;
use crate::files::disk::{Companion, Place};
use crate::files::hashing::Progress;
use crate::files::hashing::schedule::Sharing;
use crate::files::warning::Concern;
use crate::files::{Folder, PathVerifier, TrustedKeys, Verdict};

/// A plan, with its keys loaded.
pub struct Run<'a> {
    pub plan: &'a Plan,
    pub trusted: &'a TrustedKeys,
    pub verifier: PathVerifier<'a>,
    pub progress: &'a Progress,
}

impl Run<'_> {
    pub fn signed(&self, operands: &[Operand], report: &mut Report) {
        let verify = |operand: &&Operand| match operand.means_folder {
            true => self.verify_folder(&operand.place, None),
            false => self.verifier.file(&operand.place),
        };
        self.for_each(operands.iter(), Sharing::BySize, verify, |operand, verdict| match operand.means_folder {
            true => {
                self.report_folder(&operand.place, Companion::Manifest.of(operand.path()).as_ref(), verdict, report)
            }
            false => self.report_file(operand, verdict, report),
        });
    }

    pub fn folder(&self, folder: &Place, manifest: &Place, report: &mut Report) {
        let verdict = progress::of_files(self.progress, || None, || self.verify_folder(folder, Some(manifest)));
        self.report_folder(folder, Some(manifest), verdict, report);
    }

    pub fn raw(&self, operands: &[Operand], report: &mut Report) {
        let verify = |operand: &&Operand| self.verifier.raw_file_and_kind(&operand.place);
        self.for_each(operands.iter(), Sharing::SideBySide, verify, |operand, verdict| match verdict {
            Ok((algorithm, key, list)) => {
                let signer = Signer { algorithm, name: self.trusted.name_of(key), claims: None };
                report.signed(&operand.place, Scope::of_file(list.is_some()), &[signer]);
            }
            Err(error) => self.report_failed_file(operand, &error, report),
        });
    }

    fn verify_folder(&self, root: &Place, manifest: Option<&Place>) -> crate::Result<Verdict> {
        self.plan.selection.with_folder(root.path(), manifest, |folder: Folder| {
            self.verifier.folder(&if self.plan.ignores_missing { folder.ignoring_missing() } else { folder })
        })
    }

    fn report_folder(
        &self,
        root: &Place,
        manifest: Option<&Place>,
        verdict: crate::Result<Verdict>,
        report: &mut Report,
    ) {
        let scope = Scope::of_folder(manifest);
        match verdict {
            Ok(verdict) => {
                report.signed(root, scope.with_counts(&verdict), &Signer::all_of(&verdict.signatures, self.trusted));
                report.warnings.merge(verdict.warnings);
            }
            Err(error) => {
                let (signed, kind) = (manifest.unwrap_or(root), manifest.map(|_| FileKind::Manifest));
                report.entries(&error, signed);
                report.file(root, scope, Err(hints::explained(self.plan, &error, signed, kind)));
            }
        }
    }

    fn report_file(&self, file: &Operand, verdict: crate::Result<Verdict>, report: &mut Report) {
        let verdict = match verdict {
            Ok(verdict) => verdict,
            Err(error) => return self.report_failed_file(file, &error, report),
        };
        let has = |concern| verdict.warnings.count_of(concern) > 0;
        let scope = Scope::of_file(has(Concern::ManifestAlone) || has(Concern::ChecksumsAlone));
        report.signed(&file.place, scope, &Signer::all_of(&verdict.signatures, self.trusted));
        report.warnings.merge(verdict.warnings);
    }

    fn report_failed_file(&self, file: &Operand, error: &crate::Error, report: &mut Report) {
        let scope = match file.found {
            Found::File => Scope::of_file(
                Place::from(file.path())
                    .open()
                    .is_ok_and(|input| matches!(crate::files::lists::ListKind::of(input), Ok(Some(_)))),
            ),
            Found::Stream => Scope::of_file(false),
            Found::Folder | Found::Nothing => Scope::default(),
        };
        report.file(&file.place, scope, Err(hints::explained(self.plan, error, &file.place, None)));
    }

    pub fn for_each<I: AsRef<Place> + Sync, T: Send + Sync>(
        &self,
        files: impl Iterator<Item = I> + Clone,
        sharing: Sharing,
        work: impl Fn(&I) -> T + Sync,
        report: impl FnMut(&I, T),
    ) {
        let again = files.clone();
        progress::of_files(
            self.progress,
            || total_size(again),
            || crate::files::hashing::schedule::for_each_file(files, sharing, work, report),
        );
    }
}
