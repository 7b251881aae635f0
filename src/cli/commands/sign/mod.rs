mod hints;
mod options;
mod report;
mod time;
mod usage;

use std::io::IsTerminal;

use crate::cli::context::Context;
use crate::cli::disk::operands::Operand;
use crate::cli::disk::paths::{self, place};
use crate::cli::disk::trust;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::key_format::PLAIN_KEY_HINT;
use crate::cli::secrets::vault;
use crate::cli::terminal::{progress, warnings};
use crate::files::disk::Place;
use crate::files::hashing::Progress;
use crate::files::hashing::schedule::{Sharing, for_each_file};
use crate::files::sign::required::Required;
use crate::files::{Claims, FileSigner, PathSigner, TrustedKeys};
use crate::{Engine, MessageStream, Randomness};
pub use options::Sign;
use report::Report;

impl Sign {
    pub fn run(self, context: &Context) -> Outcome {
        let (operands, claims) = (self.operands(context)?, self.claims()?);
        let mut report = Report::new(self.json, self.quiet);
        if let Err(failure) = self.sign_all(&operands, claims, context, &mut report) {
            report.unsigned(&operands, failure);
        }
        report.outcome()
    }

    /// It fails if nothing can be signed, as when the key cannot be read.
    fn sign_all(&self, operands: &[Operand], claims: Claims, context: &Context, report: &mut Report) -> Outcome {
        let (stale, required, key) = (self.stale_keys()?, self.required()?, self.own_key(context)?);
        let (writer, progress) = (paths::writer(self.key_files(context)).sparing(operands), Progress::default());
        let signer = self
            .with_earlier_signatures(PathSigner::new(&key, claims), stale.as_ref())
            .with_signature_at(self.output.as_ref().map(place))
            .allowing(self.allow.allowances())
            .requiring(required.as_ref())
            .with_writer(&writer)
            .with_progress(&progress)
            .printing_results(self.json)
            .summarizing(!self.quiet && std::io::stderr().is_terminal());
        let signer =
            if self.name.as_ref().is_some_and(|name| name.is_empty()) { signer.without_own_name() } else { signer };

        let is_excluded = self.selection.filter();
        let folders = self.selection.folder(&is_excluded).with_manifest_at(self.manifest.as_ref().map(Place::from));
        for folder in operands.iter().filter(|operand| self.is_folder(operand)) {
            let is_cosigned = || signer.would_cosign(&folders.at(folder.path())).unwrap_or(false);
            self.selection
                .check_patterns_are_relative(folder.path())
                .or_else(|it| is_cosigned().then_some(()).ok_or(it))?;
        }

        let sign = |operand: &&Operand| match (self.is_folder(operand), self.raw) {
            (true, _) => signer.folder(&folders.at(operand.path())),
            (false, true) => signer.raw_file_at(&operand.place),
            (false, false) => signer.file_at(&operand.place),
        };
        let record = |operand: &&Operand, signed| report.file(&operand.place, &key, signed);
        let sign_each = || for_each_file(operands, self.sharing(), sign, record);
        progress::of_files(&progress, || paths::total_size(operands), || self.engine(operands, context).run(sign_each));
        if report.has_signed_folder && !self.quiet {
            self.selection.warn_of_unused_patterns(report.has_kept_manifest);
        }
        Ok(())
    }

    fn with_earlier_signatures<'a>(&self, signer: PathSigner<'a>, stale: Option<&'a TrustedKeys>) -> PathSigner<'a> {
        match stale {
            Some(keys) => signer.dropping_stale(keys),
            None if self.append || !self.require.is_empty() => signer.appending(),
            None if self.replace => signer.replacing(),
            None => signer,
        }
    }

    fn engine(&self, operands: &[Operand], context: &Context) -> Engine {
        const MANY: usize = 64;
        let writes_many = operands.len() >= MANY && self.sharing() == Sharing::BySize;
        if writes_many { context.engine_for_many_writes() } else { context.wide_engine.clone() }
    }

    fn sharing(&self) -> Sharing {
        match self.signer {
            Some(_) => Sharing::InTurn,
            None if self.raw => Sharing::SideBySide,
            None => Sharing::BySize,
        }
    }

    fn stale_keys(&self) -> Outcome<Option<TrustedKeys>> {
        let load = || trust::load(&trust::settings_for(&self.drop_stale, &[]), self.quiet);
        (!self.drop_stale.is_empty()).then(load).transpose()
    }

    fn required(&self) -> Outcome<Option<Required>> {
        // A pipe can be read only once, and each key set needs the revocations.
        if self.require.len() > 1 && self.revoked.iter().any(|list| place(list).is_stream()) {
            return Err(Failure::usage("with several --require, --revoked must name a regular file"));
        }
        let mut key_sets = Vec::new();
        for path in &self.require {
            let settings = trust::settings_for(std::slice::from_ref(path), &self.revoked);
            key_sets.push((path.clone(), trust::load(&settings, self.quiet)?));
        }
        let (takes_comment, takes_time) = (self.comment.is_none(), self.keep_time);
        Ok((!key_sets.is_empty()).then_some(Required { key_sets, takes_comment, takes_time }))
    }

    fn own_key(&self, context: &Context) -> Outcome<FileSigner> {
        let key = match self.signer.as_ref().zip(self.key.key.as_ref()) {
            Some((command, public_key)) => vault::signer(public_key, command.clone())?,
            None => {
                let randomness = if self.deterministic { Randomness::Deterministic } else { Randomness::Fresh };
                FileSigner::new(&self.key.load_with_advice(context, !self.quiet)?, randomness)
            }
        };
        if !self.quiet {
            warnings::on_using(key.algorithm());
        }
        if self.raw {
            let hint = key.algorithm().is_hybrid().then_some(PLAIN_KEY_HINT);
            MessageStream::new(key.algorithm()).map_err(|error| Failure::from(error).with_hint_if_any(hint))?;
        }
        Ok(if self.no_key { key.without_public_key() } else { key })
    }
}
