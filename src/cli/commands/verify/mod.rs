mod hints;
mod listed;
mod options;
mod plan;
mod provenance;
mod report;
mod run;
mod scope;
mod trust;

use crate::MessageStream;
use crate::cli::context::Context;
use crate::cli::disk::trust::load;
use crate::cli::failure::{Failure, Outcome};
use crate::files::hashing::Progress;
use crate::files::{PathVerifier, Policy, TrustedKeys};
pub use options::Verify;
use plan::{Job, Plan};
use report::Report;
use run::Run;

impl Verify {
    pub fn run(self, context: &Context) -> Outcome {
        let plan = self.plan()?;
        let mut report = Report::new(plan.style);
        context.wide_engine.run(|| match plan.keys() {
            Ok((trusted, policy)) => plan.carry_out(&trusted, policy, &mut report),
            Err(failure) => report.unchecked(&plan.job.subjects(), failure),
        });
        report.outcome()
    }
}

impl Plan {
    fn keys(&self) -> Outcome<(TrustedKeys, Policy<'_>)> {
        let trust = self.trust.as_ref().map_err(Failure::clone)?;
        let trusted = load(&trust.settings, trust.policy_file.as_deref())?;
        if matches!(self.job, Job::Raw(_)) && !trusted.keys().any(|key| key.algorithm().can_stream()) {
            trusted.keys().try_for_each(|key| MessageStream::new(key.algorithm()).map(drop))?;
        }
        provenance::warn_of_trust_from_inside(trust, &self.job.folders());
        Ok((trusted, trust.policy()))
    }

    fn carry_out(&self, trusted: &TrustedKeys, policy: Policy, report: &mut Report) {
        let progress = Progress::default();
        let mut verifier = PathVerifier::new(trusted, policy).with_progress(&progress);
        if let Some(signature) = &self.signature {
            verifier = verifier.with_signature(signature);
        }
        if let Some((place, writer)) = &self.copy {
            verifier = verifier.with_copy_by(place, writer);
        }
        verifier.replaces = self.replaces;
        let run = Run { plan: self, trusted, verifier, progress: &progress };
        match &self.job {
            Job::Signed(operands) => run.signed(operands, report),
            Job::Raw(operands) => run.raw(operands, report),
            Job::Folder { folder, manifest } => run.folder(folder, manifest, report),
            Job::Listed(list) => listed::verify(&run, list, report),
        }
    }
}
