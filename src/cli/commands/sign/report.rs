//! What `sign` prints.

use indicatif::HumanBytes;
use serde::Serialize;

use super::hints;
use crate::Code;
use crate::cli::disk::operands::Operand;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text::{self, json_path};
use crate::cli::terminal::{print, warnings};
use crate::encoding::text::Shown;
use crate::files::disk::Place;
use crate::files::lists::manifest::summary::ManifestSummary;
use crate::files::{FileSigner, Signed, Warnings};

#[derive(Serialize)]
struct Record<'a> {
    file: String,
    signed: bool,
    signature: Option<String>,
    manifest: Option<String>,
    algorithm: Option<String>,
    fingerprint: Option<String>,
    error: Option<String>,
    code: Option<&'a str>,
}

#[derive(Default)]
pub struct Report {
    json: bool,
    quiet: bool,
    warnings: Warnings,
    /// The first signature that is not of a manifest, and how many such there are.
    written: Option<(String, usize)>,
    pub has_signed_folder: bool,
    pub has_kept_manifest: bool,
    tally: Tally,
}

impl Report {
    pub fn new(json: bool, quiet: bool) -> Self {
        Self { json, quiet, ..Self::default() }
    }

    pub fn file(&mut self, file: &Place, key: &FileSigner, signed: crate::Result<Signed>) {
        for entry in signed.as_ref().err().into_iter().flat_map(crate::Error::differences) {
            print::failure(&(&entry.cause).into());
        }
        let outcome = signed.map_err(|error| hints::explained(&error));
        self.object(file, Some(key), outcome.as_ref());
        match outcome {
            Ok(signed) => {
                if let Some(summary) = signed.summary() {
                    print::on_terminal(described(file, &signed, summary));
                } else if signed.signature != *"-" {
                    self.written.get_or_insert_with(|| (Shown(signed.signature.as_path()).to_string(), 0)).1 += 1;
                }
                self.has_signed_folder |= signed.manifest.is_some();
                self.has_kept_manifest |= signed.is_manifest_kept;
                self.warnings.merge(signed.warnings);
            }
            Err(failure) => self.tally.record(Err(failure)),
        }
    }

    /// For a failure that keeps every file from being signed.
    pub fn unsigned(&mut self, files: &[Operand], failure: Failure) {
        // Wrong usage has no JSON.
        for file in files.iter().filter(|_| failure.code.is_some()) {
            self.object(&file.place, None, Err(&failure));
        }
        self.tally.record(Err(failure));
    }

    pub fn outcome(self) -> Outcome {
        warnings::show(&self.warnings, self.quiet);
        match self.written.filter(|_| !self.quiet) {
            None => {}
            Some((first, 1)) => print::on_terminal(format_args!("Wrote {first}")),
            Some((first, count)) => print::on_terminal(format_args!("Wrote {count} signatures (first: {first})")),
        }
        self.tally.outcome()
    }

    fn object(&mut self, file: &Place, key: Option<&FileSigner>, outcome: Result<&Signed, &Failure>) {
        if !self.json {
            return;
        }
        let (signed, failure) = (outcome.ok(), outcome.err());
        self.tally.print(text::json(&Record {
            file: json_path(file.path()),
            signed: signed.is_some(),
            signature: signed.map(|signed| json_path(&signed.signature)),
            manifest: signed.and_then(|signed| signed.manifest.as_deref().map(json_path)),
            algorithm: key.map(|key| key.algorithm().to_string()),
            fingerprint: key.map(|key| key.fingerprint().to_string()),
            error: failure.map(Failure::in_one_line),
            code: failure.and_then(|failure| failure.code).map(Code::word),
        }));
    }
}

/// For a manifest. Two signers can compare these lines, also with what `inspect` shows.
fn described(file: &Place, signed: &Signed, summary: &ManifestSummary) -> String {
    let (signature, manifest) =
        (Shown(signed.signature.as_path()), Shown(signed.manifest.as_deref().unwrap_or(file.path())));
    let (entries, bytes) = (text::entries(summary.entries), HumanBytes(summary.bytes));
    let listed = format!("{manifest} ({entries}, {bytes}, SHA-256 {})", summary.sha256);
    if signed.manifest.is_none() || signed.is_manifest_kept {
        format!("Wrote {signature} for {listed}")
    } else {
        format!("Wrote {listed} and {signature}")
    }
}
