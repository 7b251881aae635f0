mod manifest;
mod policy;

use std::borrow::Cow;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use crate::Kind;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::secret_key;
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text::{self, ClaimsRecord};
use crate::encoding::text::Shown;
use crate::error::InFile;
use crate::files::disk::{Contents, Limit, Place};
use crate::files::format::Summary;
use crate::files::lists::ListKind;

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
  qtesla inspect trust/policy.toml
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
struct Record<'a> {
    file: Cow<'a, str>,
    kind: String,
    algorithm: String,
    fingerprint: String,
    /// Of a secret key.
    #[serde(skip_serializing_if = "Option::is_none")]
    encrypted: Option<bool>,
    /// Of a signature, and always false.
    #[serde(skip_serializing_if = "Option::is_none")]
    verified: Option<bool>,
    #[serde(flatten)]
    claims: Option<ClaimsRecord>,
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
        let error = match crate::files::format::inspect(&text) {
            // The names in a manifest could spell a block.
            Ok(blocks) if !is_manifest(&text[..text.len().min(40)]) => {
                crate::files::format::check_unencrypted_keys(&text).about(path)?;
                blocks.iter().for_each(|block| self.show(path, block, tally));
                return Ok(());
            }
            Err(error) if !is_manifest(&text) => error,
            _ => return manifest::show(path, &text, self.json, tally),
        };
        match FileKind::all_of(&text).first() {
            // It is of another version, or its first line is damaged.
            Some(FileKind::Manifest) => manifest::show(path, &text, self.json, tally),
            Some(kind) => Err(Failure::malformed(format_args!(
                "{}, but a key, signature, manifest or policy is needed",
                kind.said_of(path)
            ))),
            None => Err(error).about(path),
        }
    }

    fn show(&self, path: &Path, block: &Summary, tally: &mut Tally) {
        let record = Record {
            file: path.to_string_lossy(),
            kind: block.kind.to_string().replace(' ', "-"),
            algorithm: block.algorithm.to_string(),
            fingerprint: block.fingerprint.to_string(),
            encrypted: (block.kind == Kind::SecretKey).then_some(block.protected),
            verified: (block.kind == Kind::Signature).then_some(false),
            claims: block.unverified_claims.as_ref().map(ClaimsRecord::from),
        };
        if self.json {
            return tally.print(text::json(&record));
        }
        tally.print(format_args!("{}:", Shown(path)));
        tally.print(format_args!("  kind: {}", record.kind));
        tally.print(format_args!("  algorithm: {}", record.algorithm));
        tally.print(format_args!("  fingerprint: {}", record.fingerprint));
        if let Some(encrypted) = record.encrypted {
            tally.print(format_args!("  encrypted: {}", if encrypted { "yes" } else { "no" }));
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
