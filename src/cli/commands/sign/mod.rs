mod options;
mod plan;
mod report;

use std::io::IsTerminal;
use std::path::Path;

use crate::MessageStream;
use crate::cli::context::Context;
use crate::cli::disk::operands::Operand;
use crate::cli::disk::{paths, trust};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::key_format::PLAIN_KEY_HINT;
use crate::cli::secrets::vault;
use crate::cli::terminal::{progress, warnings};
use crate::files::disk::Place;
use crate::files::hashing::Progress;
use crate::files::hashing::schedule::Sharing;
use crate::files::sign::required::Required;
use crate::files::{FileSigner, PathSigner, Signed, TrustedKeys};
pub use options::Sign;
use plan::{Key, Plan};
use report::Report;

impl Sign {
    pub fn run(self, context: &Context) -> Outcome {
        let plan = self.plan(context)?;
        let mut report = Report::new(plan.json, plan.quiet);
        match plan.keys(context) {
            Ok(keys) => plan.sign_all(&keys, context, &mut report),
            Err(failure) => report.unsigned(&plan.files, failure),
        }
        report.outcome()
    }
}

struct Keys {
    own: FileSigner,
    /// With `--append`, those whose stale signatures are removed.
    others: Option<TrustedKeys>,
    required: Option<Required>,
}

impl Plan {
    fn keys(&self, context: &Context) -> Outcome<Keys> {
        let others = self.others.as_deref().map(trust::load_keys).transpose()?;
        let mut key_sets = Vec::new();
        for path in &self.required {
            key_sets.push((path.clone(), trust::load_keys(std::slice::from_ref(path))?));
        }
        let required = (!key_sets.is_empty()).then_some(Required { key_sets, takes_comment: !self.has_comment });
        let key = match &self.key {
            Key::Secret(key, randomness) => FileSigner::new(&key.load_with_advice(context, !self.quiet)?, *randomness),
            Key::InVault { public_key, command } => vault::signer(public_key, command.clone())?,
        };
        if !self.quiet {
            warnings::on_using(key.algorithm());
        }
        if self.is_raw {
            let hint = key.algorithm().is_hybrid().then_some(PLAIN_KEY_HINT);
            MessageStream::new(key.algorithm()).map_err(|error| Failure::from(error).with_hint_if_any(hint))?;
        }
        Ok(Keys { own: key, others, required })
    }

    fn sign_all(&self, Keys { own: key, others, required }: &Keys, context: &Context, report: &mut Report) {
        let progress = Progress::default();
        let mut signer = PathSigner::new(key, self.claims.clone()).with_writer(&self.writer).with_progress(&progress);
        if let Some(signature) = &self.signature {
            signer = signer.with_signature(signature);
        }
        if let Some(others) = others {
            signer = signer.appending(others);
        }
        signer.required = required.as_ref();
        signer.summarizes = !self.quiet && std::io::stderr().is_terminal();
        if self.is_nameless {
            signer = signer.without_own_name();
        }
        signer.prints_results = self.json;

        let folders: Vec<_> = self.files.iter().filter(|file| self.is_folder(file)).map(Operand::path).collect();
        let jobs = self.files.iter().scan(&folders[..], |folders_after, operand| {
            *folders_after = &folders_after[usize::from(self.is_folder(operand))..];
            Some(Job { operand, folders_after })
        });
        let sharing = match self.key {
            Key::InVault { .. } => Sharing::InTurn,
            _ if self.is_raw => Sharing::SideBySide,
            _ => Sharing::BySize,
        };
        let record = |job: &Job, signed| report.file(&job.operand.place, key, signed);
        let sign_all =
            || crate::files::hashing::schedule::for_each_file(jobs, sharing, |job| self.sign(&signer, job), record);
        progress::of_files(&progress, || paths::total_size(&self.files), || context.wide_engine.run(sign_all));
        if report.has_signed_folder && !self.quiet {
            self.selection.warn_of_unused_patterns(others.is_some());
        }
    }

    fn is_folder(&self, operand: &Operand) -> bool {
        !self.is_raw && (operand.means_folder || self.manifest.is_some())
    }

    fn sign(&self, signer: &PathSigner, Job { operand, folders_after }: &Job) -> crate::Result<Signed> {
        let mut signer = signer.clone();
        signer.signed_next = folders_after;
        if self.is_folder(operand) {
            self.selection.with_folder(operand.path(), self.manifest.as_ref(), |folder| signer.folder(&folder))
        } else if self.is_raw {
            signer.raw_file(&operand.place)
        } else {
            signer.file(&operand.place)
        }
    }
}

/// An argument, and the folders among the arguments after it.
struct Job<'a> {
    operand: &'a Operand,
    folders_after: &'a [&'a Path],
}

impl AsRef<Place> for Job<'_> {
    fn as_ref(&self) -> &Place {
        &self.operand.place
    }
}
