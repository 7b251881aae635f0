//! What `verify` prints.

use std::borrow::Cow;
use std::fmt::Display;

use serde::Serialize;

use super::scope::Scope;
use crate::cli::failure::{self, FailedEntry, Failure, Outcome};
use crate::cli::terminal::tally::Tally;
use crate::cli::terminal::text::{self, ClaimsRecord};
use crate::cli::terminal::{print, warnings};
use crate::encoding::text::Shown;
use crate::files::disk::Place;
use crate::files::{Claims, TrustedKeys, Verified, Warnings};
use crate::{Algorithm, Code, Error, KeyName};

/// A trusted key whose signature counts.
pub struct Signer {
    pub algorithm: Algorithm,
    pub name: KeyName,
    /// A raw signature has none.
    pub claims: Option<Claims>,
}

#[derive(Serialize)]
struct Record<'a> {
    file: Cow<'a, str>,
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
        let signer = |it: &Verified| Self {
            algorithm: it.algorithm(),
            name: trusted.name_of(it.signer()),
            claims: Some(it.claims().clone()),
        };
        signatures.iter().map(signer).collect()
    }

    fn record(&self) -> SignatureRecord<'_> {
        SignatureRecord {
            algorithm: self.algorithm.to_string(),
            status: self.algorithm.status().to_string(),
            fingerprint: self.name.fingerprint().to_string(),
            label: self.name.label(),
            signer: self.name.signer(),
            claims: self.claims.as_ref().map(ClaimsRecord::from).unwrap_or_default(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Style {
    pub json: bool,
    pub quiet: bool,
    pub stdout_is_taken: bool,
}

pub struct Report {
    style: Style,
    /// They are shown at the end, once for each kind.
    pub warnings: Warnings,
    cautioned: Vec<Algorithm>,
    tally: Tally,
}

impl Report {
    pub fn new(style: Style) -> Self {
        Self { style, warnings: Warnings::default(), cautioned: Vec::new(), tally: Tally::default() }
    }

    /// For a file or folder that has verified by a signature of its own.
    pub fn signed(&mut self, file: &Place, scope: Scope, signers: &[Signer]) {
        self.signers(file, signers);
        self.file(file, scope, Ok(signers));
    }

    /// Each entry that fails against `manifest`, if `error` is that of a folder.
    pub fn entries(&mut self, error: &Error, manifest: &Place) {
        for FailedEntry { path, difference, failure } in failure::of_entries(error) {
            let listed = (difference.cause.code() != Code::Added).then_some(&difference.path[..]);
            self.result(&path, Scope::of_entry(manifest, listed), Err(failure));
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
            if signer.claims.as_ref().is_some_and(|claims| claims.name().is_none()) {
                print::note("qtesla: note: that signature has no name, so it is valid for this content under any name");
            }
            if !self.cautioned.contains(&signer.algorithm) {
                self.cautioned.push(signer.algorithm);
                warnings::on_using(signer.algorithm);
            }
        }
    }

    /// A folder could be replaced by its own file of the same name, which would pass as a download.
    pub fn on_lone_file(&self, file: &Place, manifest: &Place, entries: usize) {
        if entries == 1 || self.tally.has_failed() {
            return;
        }
        let name = |place: &'_ Place| place.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
        let text = format!("only 1 of the {entries} entries in {} was checked", Shown(manifest.path()));
        let is_named_after_it =
            name(manifest).strip_prefix(&name(file)).is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
        if is_named_after_it {
            print::warning(text);
            print::hint(format_args!("to require a folder, write {}/", Shown(file.path())));
        } else {
            self.note(format_args!("qtesla: note: {text}"));
        }
    }

    pub fn note(&self, text: impl Display) {
        if !self.style.quiet {
            print::note(text);
        }
    }

    pub fn file(&mut self, file: &Place, scope: Scope, outcome: Outcome<&[Signer]>) {
        self.result(file.path().as_os_str().as_encoded_bytes(), scope, outcome);
    }

    /// A list that fails has a result of its own, and its files go unchecked.
    pub fn failed_list(&mut self, list: &Place, files: &[Place], failure: Failure) {
        self.file(list, Scope::of_file(true), Err(failure.clone()));
        files.iter().for_each(|file| self.object_for(file, Scope::of_entry(list, None), &failure));
    }

    /// For a failure that keeps every file from being checked.
    pub fn unchecked(&mut self, files: &[&Place], failure: Failure) {
        self.tally.record(Err(failure.clone()));
        files.iter().for_each(|file| self.object_for(file, Scope::default(), &failure));
    }

    pub fn outcome(self) -> Outcome {
        warnings::show(&self.warnings, self.style.quiet);
        self.tally.outcome()
    }

    fn object_for(&mut self, file: &Place, scope: Scope, failure: &Failure) {
        if self.style.json {
            self.tally.print(object(file.path().as_os_str().as_encoded_bytes(), scope, Err(failure)));
        }
    }

    fn result(&mut self, path: &[u8], scope: Scope, outcome: Outcome<&[Signer]>) {
        let verified = outcome.is_ok();
        let verdict = if verified { "OK" } else { "FAILED" };
        let line = if self.style.json {
            object(path, scope, outcome.as_deref())
        } else {
            format!("{}: {verdict}", Shown(path))
        };
        self.tally.record(outcome.map(drop));
        if verified && self.style.quiet {
            return;
        }
        if self.style.stdout_is_taken { print::note(line) } else { self.tally.print(line) }
    }
}

fn object(path: &[u8], scope: Scope, outcome: Result<&[Signer], &Failure>) -> String {
    text::json(&Record {
        file: String::from_utf8_lossy(path),
        verified: outcome.is_ok(),
        error: outcome.err().map(Failure::in_one_line),
        code: outcome.err().and_then(|failure| failure.code).map(Code::word),
        signatures: outcome.unwrap_or_default().iter().map(Signer::record).collect(),
        scope,
    })
}
