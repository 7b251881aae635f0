use std::borrow::Cow;
use std::path::{Path, PathBuf};

use clap::Args;
use qtesla::Kind;
use qtesla::files::{self, Limit, Summary};
use serde::Serialize;

use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::secret_key;
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text::{self, ClaimsRecord, Shown};

/// Show what key and signature files hold
///
/// It needs no passphrase and verifies nothing: anyone could have written a signature's claims.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla inspect release.pub app.tar.gz.qsig
  qtesla inspect --json release.pub | jq -r .fingerprint")]
pub struct Inspect {
    /// Print one JSON object for each block
    #[arg(long)]
    json: bool,

    /// Key or signature files, or - for standard input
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
            match blocks_of(path) {
                Ok(blocks) => blocks.iter().for_each(|block| self.show(path, block, &mut tally)),
                Err(failure) => tally.record(Err(failure)),
            }
        }
        tally.outcome()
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

fn blocks_of(path: &Path) -> Outcome<Vec<Summary>> {
    let text = paths::place(path).read(Limit::KEY_OR_SIGNATURE)?;
    files::inspect(&text).about(path).map_err(|failure| match FileKind::all_of(&text).first() {
        Some(kind) => Failure::trouble(format_args!("{}, but a key or signature file is needed", kind.said_of(path))),
        None => failure,
    })
}
