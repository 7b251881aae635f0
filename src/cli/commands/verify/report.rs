//! What `verify` prints.

use std::fmt::Display;
use std::path::Path;

use serde::Serialize;

use super::hints;
use super::scope::Scope;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text::{self, ClaimsRecord, json_path};
use crate::cli::terminal::{print, warnings};
use crate::encoding::text::Shown;
use crate::files::disk::Place;
use crate::files::verify::Subject;
use crate::files::{TrustedKeys, Verdict, Verified, Warnings};
use crate::{Algorithm, Code, Error, KeyName};

/// A trusted key whose signature counts.
pub struct Signer {
    signature: Verified,
    name: KeyName,
}

#[derive(Serialize)]
struct Record<'a> {
    file: String,
    verified: bool,
    error: Option<String>,
    code: Option<&'a str>,
    signatures: Vec<SignatureRecord<'a>>,
    #[serde(flatten)]
    scope: Scope,
}

#[derive(Serialize)]
struct SignatureRecord<'a> {
    algorithm: String,
    status: String,
    fingerprint: String,
    label: Option<&'a str>,
    signer: Option<&'a str>,
    #[serde(flatten)]
    claims: ClaimsRecord,
}

impl Signer {
    pub fn all_of(signatures: &[Verified], trusted: &TrustedKeys) -> Vec<Self> {
        signatures.iter().map(|it| Self { signature: it.clone(), name: trusted.name_of(it.signer()) }).collect()
    }

    fn record(&self) -> SignatureRecord<'_> {
        SignatureRecord {
            algorithm: self.signature.algorithm().to_string(),
            status: self.signature.algorithm().status().to_string(),
            fingerprint: self.name.fingerprint().to_string(),
            label: self.name.label(),
            signer: self.name.signer(),
            claims: self.signature.signed_claims().map(ClaimsRecord::from).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub json: bool,
    pub quiet: bool,
    pub stdout_is_taken: bool,
    pub list_only: bool,
}

pub struct Report {
    style: Style,
    /// They are shown at the end, once for each kind.
    pub warnings: Warnings,
    cautioned: Vec<Algorithm>,
    /// While every result is that of a list alone, those lists. They pass only if something else follows.
    lone_lists: Option<Vec<(Place, Vec<Signer>)>>,
    tally: Tally,
}

impl Report {
    pub fn new(style: Style) -> Self {
        let lone_lists = (!style.list_only).then(Vec::new);
        Self { style, warnings: Warnings::default(), cautioned: Vec::new(), lone_lists, tally: Tally::default() }
    }

    /// For a file or folder that has verified by a signature of its own.
    pub fn passed(&mut self, file: &Place, scope: Scope, signers: Vec<Signer>, verdict: Verdict) {
        if let (Subject::ListAlone, Some(lists)) = (verdict.subject(), &mut self.lone_lists) {
            lists.push((file.clone(), signers));
        } else {
            self.pass_lone_lists();
            self.signers(file, &signers);
            self.file(file, scope, Ok(&signers));
        }
        self.missing(verdict.missing, verdict.first_missing());
        match (verdict.excluded, verdict.first_excluded()) {
            (0, _) => {}
            (1, only) => {
                print::note(format_args!("qtesla: note: skipped 1 excluded entry, which was not verified ({only})"))
            }
            (count, first) => print::note(format_args!(
                "qtesla: note: skipped {count} excluded entries, which were not verified (first: {first})"
            )),
        }
        self.warnings.merge(verdict.warnings);
    }

    /// What was skipped is part of the result, so `-q` does not hide it.
    pub fn missing(&self, count: usize, first: &str) {
        match count {
            0 => {}
            1 => print::note(format_args!("qtesla: note: skipped 1 missing entry ({first})")),
            _ => print::note(format_args!("qtesla: note: skipped {count} missing entries (first: {first})")),
        }
    }

    /// Each entry that fails against `list`, if `error` is about several.
    pub fn entries(&mut self, error: &Error, list: &Place) {
        for difference in error.differences() {
            let listed = (difference.cause.code() != Code::Added).then_some(&difference.path[..]);
            let path = difference.cause.path().expect("each difference has its whole path");
            self.result(path, Scope::of_entry(list, listed), Err((&difference.cause).into()));
        }
    }

    pub fn signers(&mut self, file: &Place, signers: &[Signer]) {
        for signer in signers.iter().filter(|_| !self.style.quiet) {
            let SignatureRecord { algorithm, fingerprint, label, claims, .. } = signer.record();
            let label = label.map_or(String::new(), |label| format!(", label: {label}"));
            let claims: String = claims.labelled().map(|(label, value)| format!(", {label}: {value}")).collect();
            let who = signer.name.signer().map_or(String::new(), |name| format!("{name} with "));
            print::note(format_args!(
                "{} is signed by {who}{fingerprint} ({algorithm}){label}{claims}",
                Shown(file.path())
            ));
            if signer.signature.signed_claims().is_some_and(|claims| claims.name().is_none()) {
                print::note("qtesla: note: that signature has no name, so it is valid for this content under any name");
            }
            let algorithm = signer.signature.algorithm();
            if !self.cautioned.contains(&algorithm) {
                self.cautioned.push(algorithm);
                warnings::on_using(algorithm);
            }
        }
    }

    pub fn note(&self, text: impl Display) {
        if !self.style.quiet {
            print::note(text);
        }
    }

    pub fn file(&mut self, file: &Place, scope: Scope, outcome: Outcome<&[Signer]>) {
        self.result(file.path(), scope, outcome);
    }

    /// A list that fails has a result of its own, and its files fail with it.
    pub fn failed_list(&mut self, list: &Place, files: &[Place], failure: Failure) {
        self.file(list, Scope::of_file(true), Err(failure.clone()));
        files.iter().for_each(|file| self.line(file.path(), Scope::of_entry(list, None), Err(&failure)));
    }

    /// For a failure that keeps every file from being checked.
    pub fn unchecked(&mut self, files: &[&Place], failure: Failure) {
        self.tally.record(Err(failure.clone()));
        files.iter().for_each(|file| self.line(file.path(), Scope::default(), Err(&failure)));
    }

    pub fn outcome(mut self) -> Outcome {
        for (list, _) in self.lone_lists.take().unwrap_or_default() {
            self.file(&list, Scope::of_file(true), Err(hints::on_lone_list(&list)));
        }
        warnings::show(&self.warnings, self.style.quiet);
        self.tally.outcome()
    }

    fn pass_lone_lists(&mut self) {
        for (list, signers) in self.lone_lists.take().unwrap_or_default() {
            self.signers(&list, &signers);
            self.file(&list, Scope::of_file(true), Ok(&signers));
        }
    }

    fn result(&mut self, path: &Path, scope: Scope, outcome: Outcome<&[Signer]>) {
        self.pass_lone_lists();
        self.tally.record(outcome.clone().map(drop));
        self.line(path, scope, outcome.as_deref());
    }

    fn line(&mut self, path: &Path, scope: Scope, outcome: Result<&[Signer], &Failure>) {
        let line = match outcome {
            Ok(_) if self.style.quiet => return,
            _ if self.style.json => object(path, scope, outcome),
            Ok(_) => format!("{}: OK", Shown(path)),
            Err(_) => format!("{}: FAILED", Shown(path)),
        };
        if self.style.stdout_is_taken { print::note(line) } else { self.tally.print(line) }
    }
}

fn object(path: &Path, scope: Scope, outcome: Result<&[Signer], &Failure>) -> String {
    text::json(&Record {
        file: json_path(path),
        verified: outcome.is_ok(),
        error: outcome.err().map(Failure::in_one_line),
        code: outcome.err().and_then(|failure| failure.code).map(Code::word),
        signatures: outcome.unwrap_or_default().iter().map(Signer::record).collect(),
        scope,
    })
}
