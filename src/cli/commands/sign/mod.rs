mod options;
mod plan;
mod report;

use qtesla::MessageStream;
use qtesla::files::{self, FileSigner, PathSigner, Place, Progress, Sharing, Signed, TrustedKeys};

use crate::cli::context::Context;
use crate::cli::disk::{paths, trusted_keys};
use crate::cli::failure::Outcome;
use crate::cli::secrets::vault;
use crate::cli::terminal::{progress, warnings};
pub use options::Sign;
use plan::{Key, Plan};
use report::Report;

impl Sign {
    pub fn run(self, context: &Context) -> Outcome {
        let plan = self.plan(context)?;
        let mut report = Report::new(plan.json, plan.quiet);
        match plan.keys(context) {
            Ok((key, others)) => plan.sign_all(&key, others.as_ref(), context, &mut report),
            Err(failure) => report.unsigned(&plan.files, failure),
        }
        report.outcome()
    }
}

impl Plan {
    /// Ours, and with `--append` those whose stale blocks are to go.
    fn keys(&self, context: &Context) -> Outcome<(FileSigner, Option<TrustedKeys>)> {
        let others = self.others.as_deref().map(trusted_keys::load).transpose()?;
        let key = match &self.key {
            Key::Secret(key, randomness) => FileSigner::new(&key.load(context)?, *randomness),
            Key::InVault { public_key, command } => vault::signer(public_key, command.clone())?,
        };
        if !self.quiet {
            warnings::on_using(key.algorithm());
        }
        if self.is_raw {
            MessageStream::new(key.algorithm())?;
        }
        Ok((key, others))
    }

    fn sign_all(&self, key: &FileSigner, others: Option<&TrustedKeys>, context: &Context, report: &mut Report) {
        let progress = Progress::default();
        let mut signer = PathSigner::new(key, self.claims.clone()).with_writer(&self.writer).with_progress(&progress);
        signer = self.signature.iter().fold(signer, PathSigner::with_signature);
        signer = others.into_iter().fold(signer, PathSigner::appending);
        if self.is_nameless {
            signer = signer.without_own_name();
        }

        let sharing = match self.key {
            Key::InVault { .. } => Sharing::InTurn,
            _ if self.is_raw => Sharing::SideBySide,
            _ => Sharing::BySize,
        };
        let record = |file: &&Place, signed| report.file(file, key, signed);
        let sign_all = || files::for_each_file(&self.files, sharing, |file| self.sign(&signer, file), record);
        progress::of_files(&progress, || paths::total_size(&self.files), || context.wide_engine.run(sign_all));
    }

    fn sign(&self, signer: &PathSigner, file: &Place) -> qtesla::Result<Signed> {
        if self.is_raw {
            signer.raw_file(file)
        } else if file.is_folder() {
            self.selection.with_folder(file.path(), self.manifest.as_ref(), |folder| signer.folder(&folder))
        } else {
            signer.file(file)
        }
    }
}
