//! Checking the options of `sign`, and turning them into a plan.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;

use super::options::Sign;
use crate::Randomness;
use crate::cli::context::Context;
use crate::cli::disk::operands::{self, Found, Operand};
use crate::cli::disk::outputs;
use crate::cli::disk::paths::{self, place};
use crate::cli::disk::selection::Selection;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::secret_key::KeyOption;
use crate::files::Claims;
use crate::files::disk::{Companion, Place, Writer};

pub struct Plan {
    pub key: Key,
    pub files: Vec<Operand>,
    pub selection: Selection,
    pub claims: Claims,
    pub is_nameless: bool,
    pub is_raw: bool,
    pub signature: Option<Place>,
    pub manifest: Option<Place>,
    /// With `--append`, the files of the keys whose stale blocks are to go.
    pub others: Option<Vec<PathBuf>>,
    /// Each must have a key that has signed already.
    pub required: Vec<PathBuf>,
    pub has_comment: bool,
    pub writer: Writer,
    pub json: bool,
    pub quiet: bool,
}

pub enum Key {
    Secret(KeyOption, Randomness),
    InVault { public_key: PathBuf, command: OsString },
}

impl Sign {
    pub(super) fn plan(self, context: &Context) -> Outcome<Plan> {
        let key_files =
            || self.key.key.iter().chain(&context.passphrase_file).chain(&self.drop_stale).chain(&self.require);
        paths::check_stdin_is_read_once(self.files.iter().chain(key_files()))?;
        let operands = Operand::all_of(&self.files);
        self.check_usage(&operands)?;
        let companion = if self.raw { Companion::RawSignature } else { Companion::Signature };
        let files = operands::without_signatures(operands, companion);
        let randomness = if self.deterministic { Randomness::Deterministic } else { Randomness::Fresh };
        Ok(Plan {
            claims: if self.raw { Claims::at(0)? } else { self.claims()? },
            is_nameless: self.name.as_ref().is_some_and(|name| name.is_empty()),
            is_raw: self.raw,
            signature: self.output.as_ref().map(place),
            manifest: self.manifest.as_ref().map(Place::from),
            writer: paths::writer(key_files()).sparing(&files),
            files,
            others: (self.append || !self.require.is_empty()).then_some(self.drop_stale),
            required: self.require,
            has_comment: self.comment.is_some(),
            key: match self.signer.zip(self.key.key.clone()) {
                Some((command, public_key)) => Key::InVault { public_key, command },
                None => Key::Secret(self.key, randomness),
            },
            selection: self.selection,
            json: self.json,
            quiet: self.quiet,
        })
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
        let companion = if self.raw { Companion::RawSignature } else { Companion::Signature };
        let signature = match (&self.output, manifest.as_ref().unwrap_or(&operand.place)) {
            (Some(output), _) => Some(place(output)),
            (None, signed) if signed.is_standard_stream() => Some(Place::standard_stream()),
            (None, signed) => companion.of(signed.path()),
        };
        let all = [
            ("--json", self.json.then(Place::standard_stream)),
            ("the manifest", manifest),
            ("the signature", signature),
        ];
        outputs::check_differ(&Vec::from_iter(all.into_iter().filter_map(|(name, place)| Some((name, place?)))))
    }

    fn claims(&self) -> Outcome<Claims> {
        let claims = match std::env::var_os("SOURCE_DATE_EPOCH")
            .filter(|text| !text.as_encoded_bytes().trim_ascii().is_empty())
        {
            None => Claims::at(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()))?,
            Some(text) => {
                let claims = text.to_str().and_then(|text| Claims::at(text.trim().parse().ok()?).ok());
                claims.ok_or_else(|| {
                    Failure::usage("SOURCE_DATE_EPOCH must be a number of seconds since 1970, before the year 10000")
                })?
            }
        };
        let claims = claims.with_comment(self.comment.as_deref().unwrap_or_default()).map_err(Failure::usage)?;
        match &self.name {
            Some(name) if name.is_empty() => Ok(claims),
            Some(name) => claims.with_name(paths::checked_name(name)?).map_err(Failure::usage),
            None => Ok(claims),
        }
    }
}
