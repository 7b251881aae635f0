mod manifest;
mod policy;

use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::secret_key;
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text::{self, ClaimsRecord};
use crate::encoding::text::Shown;
use crate::error::InFile;
use crate::files::disk::{Contents, Limit, Place};
use crate::files::format::{SignatureFile, Summary, check_unencrypted_keys, inspect};
use crate::files::lists::ListKind;
use crate::{Algorithm, Fingerprint, Kind};

/// Show what a key, signature, manifest or policy contains
///
/// Nothing is verified: anyone could have written a manifest, or the time, name and comment in a
/// signature. No passphrase is needed.
///
/// A file whose name ends in .toml is read as a policy. The status is 3 if it does not load, or if
/// the keys that are neither revoked nor retired cannot meet it.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla inspect release.pub dist.manifest dist.manifest.qsig
  qtesla inspect policy.toml
  qtesla inspect --json release.pub | jq -r .fingerprint")]
pub struct Inspect {
    /// Print one JSON object for each key, signature, manifest or policy
    #[arg(long)]
    json: bool,

    /// The files to show, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
struct Record {
    file: String,
    kind: String,
    algorithm: String,
    fingerprint: String,
    /// Of a secret key.
    #[serde(skip_serializing_if = "Option::is_none")]
    encrypted: Option<bool>,
    /// Of a signature, and always false.
    #[serde(skip_serializing_if = "Option::is_none")]
    verified: Option<bool>,
    /// Of a signature: whether its file carries the public key.
    #[serde(skip_serializing_if = "Option::is_none")]
    carries_key: Option<bool>,
    #[serde(flatten)]
    claims: Option<ClaimsRecord>,
}

impl Record {
    fn of(path: &Path, kind: impl ToString, algorithm: Algorithm, fingerprint: Fingerprint) -> Self {
        Self {
            file: text::json_path(path),
            kind: kind.to_string().replace(' ', "-"),
            algorithm: algorithm.to_string(),
            fingerprint: fingerprint.to_string(),
            encrypted: None,
            verified: None,
            carries_key: None,
            claims: None,
        }
    }
}

impl Inspect {
    pub fn run(self) -> Outcome {
        paths::check_stdin_is_read_once(&self.files)?;
        secret_key::forbid_core_dumps()?;
        let mut tally = Tally::default();
        for path in &self.files {
            let outcome = self.show_file(path, &mut tally);
            tally.record(outcome);
        }
        tally.outcome()
    }

    fn show_file(&self, path: &Path, tally: &mut Tally) -> Outcome {
        if path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("toml")) {
            return policy::show(path, self.json, tally);
        }
        let text = read(&paths::place(path))?;
        let error = match inspect(&text) {
            // The names in a manifest could spell a block.
            Ok(blocks) if !is_manifest(&text[..text.len().min(40)]) => {
                check_unencrypted_keys(&text).about(path)?;
                return self.show_blocks(path, &text, &blocks, tally);
            }
            Err(error) if !is_manifest(&text) => error,
            _ => return manifest::show(path, &text, self.json, tally),
        };
        match FileKind::all_of(&text).first() {
            Some(kind) => Err(Failure::malformed(format_args!(
                "{}, but a key, signature, manifest or policy is needed",
                kind.said_of(path)
            ))),
            None => Err(error).about(path),
        }
    }

    fn show_blocks(&self, path: &Path, text: &[u8], blocks: &[Summary], tally: &mut Tally) -> Outcome {
        let signers = Vec::from_iter(blocks.iter().filter(|it| it.kind == Kind::Signature).map(|it| it.fingerprint));
        let signatures = (!signers.is_empty()).then(|| SignatureFile::parse(text)).transpose().about(path)?;
        let keys = Vec::from_iter(signatures.iter().flat_map(SignatureFile::keys));
        for block in blocks {
            let is_signature = block.kind == Kind::Signature;
            let record = Record {
                encrypted: (block.kind == Kind::SecretKey).then_some(block.protected),
                verified: is_signature.then_some(false),
                carries_key: is_signature.then(|| keys.iter().any(|key| key.fingerprint() == block.fingerprint)),
                claims: block.unverified_claims.as_ref().map(ClaimsRecord::from),
                ..Record::of(path, block.kind, block.algorithm, block.fingerprint)
            };
            self.show(path, &record, tally);
        }
        for key in keys.iter().filter(|key| !signers.contains(&key.fingerprint())) {
            if let Ok(algorithm) = key.algorithm() {
                self.show(path, &Record::of(path, "signer key", algorithm, key.fingerprint()), tally);
            }
        }
        if !keys.is_empty() && !self.json {
            tally.print("A key in a signature file proves nothing. Get its fingerprint from the publisher.");
        }
        signatures.and_then(|file| file.damage()).map_or(Ok(()), Err).about(path)
    }

    fn show(&self, path: &Path, record: &Record, tally: &mut Tally) {
        if self.json {
            return tally.print(text::json(record));
        }
        tally.print(format_args!("{}:", Shown(path)));
        tally.print(format_args!("  kind: {}", record.kind));
        tally.print(format_args!("  algorithm: {}", record.algorithm));
        tally.print(format_args!("  fingerprint: {}", record.fingerprint));
        if let Some(encrypted) = record.encrypted {
            tally.print(format_args!("  encrypted: {}", if encrypted { "yes" } else { "no" }));
        }
        if let Some(carries_key) = record.carries_key {
            tally.print(format_args!("  carries its key: {}", if carries_key { "yes" } else { "no" }));
        }
        for (label, value) in record.claims.iter().flat_map(ClaimsRecord::labelled) {
            tally.print(format_args!("  {label} (unverified): {value}"));
        }
    }
}

/// Reads a key, a signature or a manifest. Only a manifest may be larger than a key file.
fn read(place: &Place) -> crate::Result<Contents> {
    let mut input = place.open()?;
    // What is looked at here is not wiped, so it must end before any secret could start.
    let is_large = input.size().is_some_and(|size| size > Limit::KEY_OR_SIGNATURE.bytes() as u64);
    let kind = input.peek(|start| ListKind::of(start.take(if is_large { u64::MAX } else { 40 })));
    let is_manifest = kind.flatten().in_file(place.path())? == Some(ListKind::Manifest);
    input.read_secret(if is_manifest { Limit::MANIFEST } else { Limit::KEY_OR_SIGNATURE }).in_file(place.path())
}

fn is_manifest(text: &[u8]) -> bool {
    matches!(ListKind::of(text), Ok(Some(ListKind::Manifest)))
}
