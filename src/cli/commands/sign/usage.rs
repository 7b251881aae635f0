//! Checking the arguments of `sign`.

use std::path::PathBuf;

use super::options::Sign;
use crate::cli::context::Context;
use crate::cli::disk::operands::{self, Found, Operand};
use crate::cli::disk::outputs;
use crate::cli::disk::paths::{self, place};
use crate::cli::failure::{Failure, Outcome};
use crate::files::Claims;
use crate::files::disk::{Companion, Place};

impl Sign {
    /// What is to be signed.
    pub(super) fn operands(&self, context: &Context) -> Outcome<Vec<Operand>> {
        paths::check_stdin_is_read_once(self.files.iter().chain(self.key_files(context)))?;
        let operands = Operand::all_of(&self.files);
        self.check_usage(&operands)?;
        Ok(operands::without_signatures(operands, self.companion()))
    }

    pub(super) fn claims(&self) -> Outcome<Claims> {
        let claims =
            self.timed_claims()?.with_comment(self.comment.as_deref().unwrap_or_default()).map_err(Failure::usage)?;
        match self.name.as_ref().filter(|name| !name.is_empty()) {
            Some(name) => claims.with_name(paths::checked_name(name)?).map_err(Failure::usage),
            None => Ok(claims),
        }
    }

    /// Everything that is read, apart from what is signed.
    pub(super) fn key_files<'a>(&'a self, context: &'a Context) -> impl Iterator<Item = &'a PathBuf> {
        let others = self.drop_stale.iter().chain(&self.require).chain(&self.revoked);
        self.key.key.iter().chain(&context.passphrase_file).chain(others)
    }

    pub(super) fn is_folder(&self, operand: &Operand) -> bool {
        !self.raw && (operand.means_folder || self.manifest.is_some())
    }

    fn companion(&self) -> Companion {
        if self.raw { Companion::RawSignature } else { Companion::Signature }
    }

    fn check_usage(&self, operands: &[Operand]) -> Outcome {
        if self.files.len() > 1 && (self.output.is_some() || self.name.is_some() || self.manifest.is_some()) {
            return Err(Failure::usage("-o, --name and --manifest need exactly one FILE"));
        }
        if self.signer.as_ref().is_some_and(|command| command.as_encoded_bytes().trim_ascii().is_empty()) {
            return Err(Failure::usage("--signer is empty")
                .with_hint("if it comes from a variable, check that this job receives it"));
        }
        operands.iter().try_for_each(|operand| self.check_outputs_differ(operand))?;
        if let Some(option) = self.selection.option_given().filter(|_| !operands.iter().any(|it| it.means_folder)) {
            return Err(operands::needs_folder(option, operands));
        }
        match &self.manifest {
            Some(manifest) if place(manifest).is_stream() => Err(Failure::usage("--manifest must name a regular file")),
            Some(_) if matches!(operands[0].found, Found::File | Found::Stream) => {
                Err(Failure::usage("--manifest needs a FOLDER, but the argument is a file"))
            }
            manifest => operands::check_folders(operands, manifest.is_some(), self.raw),
        }
    }

    fn check_outputs_differ(&self, operand: &Operand) -> Outcome {
        let usual_manifest = || Companion::Manifest.of(operand.path()).filter(|_| operand.means_folder);
        let manifest = self.manifest.as_ref().map(place).or_else(usual_manifest);
        let signature = match (&self.output, manifest.as_ref().unwrap_or(&operand.place)) {
            (Some(output), _) => Some(place(output)),
            (None, signed) if signed.is_standard_stream() => Some(Place::standard_stream()),
            (None, signed) => self.companion().of(signed.path()),
        };
        let all = [
            ("--json", self.json.then(Place::standard_stream)),
            ("the manifest", manifest),
            ("the signature", signature),
        ];
        outputs::check_differ(&Vec::from_iter(all.into_iter().filter_map(|(name, place)| Some((name, place?)))))
    }
}
