mod checksums;
mod raw;
mod report;

use std::ffi::{OsStr, OsString};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use clap::Args;
use qtesla::Fingerprint;
use qtesla::files::{Claims, ExpectedName, FileDigest, Policy, SignatureFile, TrustedKeys};

use crate::cli::arguments::Context;
use crate::cli::batch::{self, Hashing};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::input::{self, Input, Limit, is_dash, with_suffix};
use crate::cli::progress::Progress;
use report::{Report, Signer};

/// Verify files against trusted public keys
///
/// Prints "FILE: OK" or "FILE: FAILED" for each file. A file verifies if enough trusted keys have
/// signed it under its present name. Signers, times and comments go to standard error.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla verify -p release.pub dist/*
  qtesla verify -p maintainers.pub --threshold 2 --checksums SHA256SUMS app.tar.gz
  qtesla verify -p downloaded.pub --fingerprint \"$RELEASE_FINGERPRINT\" app.tar.gz")]
pub struct Verify {
    /// A file of one or more trusted keys; may be repeated
    #[arg(short, long, value_name = "PUB", required = true)]
    public_key: Vec<PathBuf>,

    /// The signature of the one FILE, or of LIST [default: FILE.qsig]
    #[arg(short, long, value_name = "SIG")]
    signature: Option<PathBuf>,

    /// Trust only the key with this fingerprint; may be repeated
    #[arg(long, value_name = "HEX")]
    fingerprint: Vec<Fingerprint>,

    /// Demand valid signatures by N distinct trusted keys [default: 1]
    #[arg(long, value_name = "N")]
    threshold: Option<NonZeroUsize>,

    /// Demand this signed name, not the file's own
    #[arg(long, conflicts_with = "any_name")]
    name: Option<OsString>,

    /// Accept a signature that was made under any name
    #[arg(long)]
    any_name: bool,

    /// Verify this sha256sum or sha512sum list, then check the FILEs, or every entry, against it
    #[arg(long, value_name = "LIST")]
    checksums: Option<PathBuf>,

    /// Pass over the entries of LIST whose files are missing
    #[arg(long, conflicts_with = "files", requires = "checksums")]
    ignore_missing: bool,

    /// Verify the bare signature FILE.sig, as other qTESLA software writes it
    #[arg(long, conflicts_with_all = ["name", "any_name", "threshold", "checksums"])]
    raw: bool,

    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,

    /// Print only failures
    #[arg(short, long)]
    quiet: bool,

    /// The files to verify, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "checksums")]
    files: Vec<PathBuf>,
}

impl Verify {
    pub fn run(self, context: &Context) -> Outcome {
        self.check_usage()?;
        let trusted = self.trusted_keys()?;
        let mut report = Report::new(self.json, self.quiet);
        let files = || batch::without_signatures(&self.files, batch::signature_suffix(self.raw));

        if let Some(list) = &self.checksums {
            checksums::run(&self, context, &trusted, list, &mut report)?;
        } else if self.raw {
            let keys = raw::Keys::of(&trusted)?;
            let verify = |path: &&Path, progress: &Progress| keys.verify(path, &self.signature_of(path), progress);
            batch::run(context, Hashing::Serial, &files(), verify, |path, outcome| report.signed_file(path, outcome));
        } else {
            let verify = |path: &&Path, progress: &Progress| {
                let mut input = Input::open(path)?;
                let name = input.name(path);
                self.decide(&trusted, path, name, || input.digest(|bytes| progress.advance(bytes)))
            };
            batch::run(context, Hashing::Tree, &files(), verify, |path, outcome| report.signed_file(path, outcome));
        }
        report.outcome()
    }

    fn check_usage(&self) -> Outcome {
        input::check_stdin_is_read_once(
            self.files.iter().chain(&self.public_key).chain(&self.signature).chain(&self.checksums),
        )?;
        let signed = if self.checksums.is_some() { self.checksums.as_slice() } else { &self.files };
        match &self.signature {
            Some(_) if signed.len() > 1 => Err(Failure::usage("-s needs exactly one FILE")),
            None if signed.iter().any(|path| is_dash(path)) => {
                Err(Failure::usage("standard input needs -s to name its signature"))
            }
            _ => self.name.as_deref().map_or(Ok(()), |name| checked_name(name).map(drop)),
        }
    }

    fn trusted_keys(&self) -> Outcome<TrustedKeys> {
        let mut trusted = TrustedKeys::new();
        for path in &self.public_key {
            trusted.add_armor(input::read(path, Limit::KEY_OR_SIGNATURE)?).about(path)?;
        }
        if !self.fingerprint.is_empty() {
            trusted.pin(&self.fingerprint)?;
        }
        Ok(trusted)
    }

    fn signature_of(&self, path: &Path) -> PathBuf {
        self.signature.clone().unwrap_or_else(|| with_suffix(path, batch::signature_suffix(self.raw)))
    }

    /// Verifies the content of `path`, which is called `name` unless it is a stream.
    fn decide(
        &self,
        trusted: &TrustedKeys,
        path: &Path,
        name: Option<&[u8]>,
        digest: impl FnOnce() -> qtesla::Result<FileDigest>,
    ) -> Outcome<Vec<Signer>> {
        let signature_path = self.signature_of(path);
        let signatures =
            SignatureFile::parse(input::read(&signature_path, Limit::KEY_OR_SIGNATURE)?).about(&signature_path)?;
        let name = match &self.name {
            Some(name) => ExpectedName::Exactly(name.as_encoded_bytes()),
            None if self.any_name => ExpectedName::Any,
            None => name.map_or(ExpectedName::OfStream, ExpectedName::OfFile),
        };
        let policy = Policy::new(name).with_threshold(self.threshold.unwrap_or(NonZeroUsize::MIN));
        let verdict = trusted.verify(&signatures, &digest().about(path)?, &policy);
        let culprit = if verdict.as_ref().is_err_and(|error| !error.is_rejection()) { &signature_path } else { path };
        Ok(verdict.about(culprit)?.iter().map(Signer::from).collect())
    }
}

/// The value of `--name`, if a file could have been signed under it.
pub fn checked_name(name: &OsStr) -> Outcome<&[u8]> {
    let name = name.as_encoded_bytes();
    if name.is_empty() || name.contains(&b'/') {
        return Err(Failure::usage("--name takes a file's name alone: not empty, and without a folder"));
    }
    Claims::at(0)?.with_name(name).map(|_| name).map_err(Failure::usage)
}
