mod hints;
mod job;
mod listed;
mod options;
mod report;
mod scope;
mod signed;
mod trust;

use crate::MessageStream;
use crate::cli::context::Context;
use crate::cli::disk::operands::Operand;
use crate::cli::disk::paths::{self, place};
use crate::cli::disk::trust::load;
use crate::cli::failure::{Outcome, Status};
use crate::files::hashing::Progress;
use crate::files::{PathVerifier, Policy, TrustedKeys};
use job::Job;
pub use options::Verify;
use report::{Report, Style};
use signed::Run;

impl Verify {
    pub fn run(self, context: &Context) -> Outcome {
        let job = self.job(Operand::all_of(&self.files))?;
        let stdout_is_taken = self.output.as_ref().is_some_and(|output| paths::takes_standard_output(&place(output)));
        let mut report =
            Report::new(Style { json: self.json, quiet: self.quiet, stdout_is_taken, list_only: self.list_only });
        match context.wide_engine.run(|| self.carry_out(&job, &mut report)) {
            Err(failure) if failure.status() == Status::Usage => return Err(failure),
            Err(failure) => report.unchecked(&job.subjects(), failure),
            Ok(()) => {}
        }
        report.outcome()
    }

    /// It fails if nothing can be checked, as when a key cannot be read.
    fn carry_out(&self, job: &Job, report: &mut Report) -> Outcome {
        let (policy, settings) = (self.expected()?, self.trust_settings()?);
        let trusted = load(&settings, self.quiet)?;
        self.check_keys_suit(job, &trusted, &policy)?;

        let (progress, is_excluded) = (Progress::default(), self.selection.filter());
        let mut folders = self.selection.folder(&is_excluded);
        if self.ignore_missing {
            folders = folders.ignoring_missing();
        }
        let mut verifier = PathVerifier::new(&trusted, policy)
            .with_signature_at(self.signature.as_ref().map(place))
            .raw(self.raw)
            .reading_folders_like(folders.clone())
            .with_progress(&progress);
        if self.list_only {
            verifier = verifier.list_only();
        }
        let copy = self
            .output
            .as_ref()
            .map(|it| (place(it), paths::writer(self.inputs()).sparing(self.implied_inputs(&settings))));
        if let Some((place, writer)) = &copy {
            verifier = verifier.with_copy_at(place.clone(), writer, self.replace);
        }

        let run = Run { options: self, trusted: &trusted, verifier, progress: &progress };
        match job {
            Job::Signed(operands) => {
                run.signed(operands, &folders.with_manifest_at(self.manifest.as_ref().map(place)), report)
            }
            Job::Listed(list) => listed::verify(&run, list, report),
        }
        Ok(())
    }

    /// The library refuses these too, but only at each file. Wrong usage must come before any result.
    fn check_keys_suit(&self, job: &Job, trusted: &TrustedKeys, policy: &Policy) -> Outcome {
        if self.raw {
            trusted.check_suits_raw(policy).map_err(|error| hints::on_raw(&error))?;
            if !trusted.keys().any(|key| key.algorithm().can_stream()) {
                trusted.keys().try_for_each(|key| MessageStream::new(key.algorithm()).map(drop))?;
            }
        }
        let mut folders = self.folders_of(job);
        folders.try_for_each(|folder| {
            trusted.check_is_not_from(&folder).map_err(|error| hints::on_trust_from_inside(&error))
        })
    }
}
