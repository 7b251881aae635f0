use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use clap::Args;
use qtesla::files::{self, Claims, FileSigner, SignatureFile};
use qtesla::{MessageStream, Randomness};

use crate::cli::arguments::Context;
use crate::cli::batch::{self, Hashing};
use crate::cli::failure::{About, Failure, Outcome, Tally};
use crate::cli::file_id::Inputs;
use crate::cli::input::{self, Input, is_dash, with_suffix};
use crate::cli::output::{Content, Output};
use crate::cli::print::{self, Shown};
use crate::cli::progress::Progress;
use crate::cli::secret_key::KeyOption;

/// Sign files
///
/// Writes FILE.qsig beside each FILE, in the place of an earlier signature. The file's name, the
/// time and the comment are signed with it. The time is now, or SOURCE_DATE_EPOCH.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla sign -k release.key --comment 'version 1.0' dist/*
  qtesla sign -k bob.key --append SHA256SUMS
  tar c src | qtesla sign -k release.key --name src.tar -o src.tar.qsig -")]
pub struct Sign {
    #[command(flatten)]
    key: KeyOption,

    /// Write the one FILE's signature here, or to standard output for -
    #[arg(short, long, value_name = "SIG")]
    output: Option<PathBuf>,

    /// Text to sign with the file, which verify shows
    #[arg(long, value_name = "TEXT")]
    comment: Option<String>,

    /// Sign the one FILE under this name
    #[arg(long)]
    name: Option<OsString>,

    /// Keep the other signers' blocks in the signature file
    #[arg(long)]
    append: bool,

    /// Use no randomness; a hardware fault while signing the same file again can then leak the key
    #[arg(long)]
    deterministic: bool,

    /// Write the bare signature of the content to FILE.sig, as other qTESLA software expects
    #[arg(long, conflicts_with_all = ["comment", "name", "append"])]
    raw: bool,

    /// The files to sign, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

/// What all files share.
struct Job<'a> {
    options: &'a Sign,
    signer: FileSigner,
    inputs: Inputs,
    mode: Mode,
}

enum Mode {
    File(Claims),
    Raw(Box<MessageStream>),
}

impl Sign {
    pub fn run(self, context: &Context) -> Outcome {
        let read_paths = || self.files.iter().chain(&self.key.key).chain(&context.passphrase_file);
        input::check_stdin_is_read_once(read_paths())?;
        if self.files.len() > 1 && (self.output.is_some() || self.name.is_some()) {
            return Err(Failure::usage("-o and --name need exactly one FILE"));
        }
        let claims = (!self.raw).then(|| self.claims()).transpose()?;

        let key = self.key.load(context)?;
        let (mode, hashing) = match claims {
            Some(claims) => (Mode::File(claims), Hashing::Tree),
            None => (Mode::Raw(MessageStream::new(key.algorithm())?.into()), Hashing::Serial),
        };
        let files = batch::without_signatures(&self.files, batch::signature_suffix(self.raw));
        let others = self.key.key.iter().chain(&context.passphrase_file).map(PathBuf::as_path);
        let job = Job {
            options: &self,
            signer: FileSigner::new(
                &key,
                if self.deterministic { Randomness::Deterministic } else { Randomness::Fresh },
            ),
            inputs: Inputs::of(files.iter().copied().chain(others)),
            mode,
        };

        let mut tally = Tally::default();
        batch::run(
            context,
            hashing,
            &files,
            |path, progress| job.sign(path, progress),
            |path, outcome| {
                if path.extension().is_some_and(|ending| ending == "qsig") {
                    print::warning(format_args!("{} looks like a signature itself", Shown(*path)));
                }
                tally.record(outcome.map(|warning| warning.into_iter().for_each(print::warning)));
            },
        );
        tally.outcome()
    }

    fn claims(&self) -> Outcome<Claims> {
        let claims = match std::env::var_os("SOURCE_DATE_EPOCH") {
            None => Claims::at(SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs()))?,
            Some(text) => {
                let claims = text.to_str().and_then(|text| Claims::at(text.trim().parse().ok()?).ok());
                claims.ok_or_else(|| {
                    Failure::usage("SOURCE_DATE_EPOCH must be seconds since 1970, before the year 10000")
                })?
            }
        };
        let claims = claims.with_comment(self.comment.as_deref().unwrap_or_default()).map_err(Failure::usage)?;
        match &self.name {
            Some(name) if name.is_empty() => {
                print::warning("--name is empty, so the signature will fit a file of any name");
                Ok(claims)
            }
            Some(name) => claims.with_name(super::verify::checked_name(name)?).map_err(Failure::usage),
            None => Ok(claims),
        }
    }
}

impl Job<'_> {
    /// Returns a warning, if there is one.
    fn sign(&self, path: &Path, progress: &Progress) -> Outcome<Option<String>> {
        let destination = match &self.options.output {
            Some(output) => output.clone(),
            None if is_dash(path) => path.into(),
            None => with_suffix(path, batch::signature_suffix(self.options.raw)),
        };
        let output = Output::public(&destination, &self.inputs);
        let mut input = Input::open(path)?;
        let refuse_empty_pipe = |input: &Input| match input.is_empty_stream() {
            true => Err(Failure::trouble("the pipe is empty, which usually means that the command before it failed"))
                .about(path),
            false => Ok(()),
        };

        match &self.mode {
            Mode::Raw(empty) => {
                let mut message = [MessageStream::clone(empty)];
                input.feed(&mut message, |bytes| progress.advance(bytes)).about(path)?;
                refuse_empty_pipe(&input)?;
                let [message] = message;
                let signature = self.signer.sign_raw(message).about(path)?;
                output.update(|old| replace_raw(old, signature.as_bytes())).map(|()| None)
            }
            Mode::File(claims) => {
                let digest = input.digest(|bytes| progress.advance(bytes)).about(path)?;
                refuse_empty_pipe(&input)?;
                let claims = match input.name(path).filter(|_| self.options.name.is_none()) {
                    Some(name) => &claims.clone().with_name(name).about(path)?,
                    None => claims,
                };
                let drops_others = self.store(output, &self.signer.sign(&digest, claims).about(path)?)?;
                let shown = Shown(destination.as_path());
                Ok(drops_others
                    .then(|| format!("{shown} held another key's signature, which is gone; --append keeps those")))
            }
        }
    }

    /// Returns whether another key's block went with the earlier file.
    fn store(&self, output: Output, signature: &SignatureFile) -> Outcome<bool> {
        let mut drops_others = false;
        output.update(|old| {
            if !old.is_empty() && !SignatureFile::is_all_of(old) {
                return Err(not_a_signature());
            }
            let file = if self.options.append && !old.is_empty() {
                &SignatureFile::parse(old)?.merged_with(signature.clone())?
            } else {
                let is_other = |signer| signer != Some(self.signer.fingerprint());
                drops_others = SignatureFile::parse(old).is_ok_and(|old| old.claimed_signers().any(is_other));
                signature
            };
            Ok(file.to_armor().into_bytes().into())
        })?;
        Ok(drops_others)
    }
}

fn replace_raw(old: &[u8], signature: &[u8]) -> Outcome<Content> {
    // A key file can have a signature's length by chance.
    let is_earlier_signature = old.len() == signature.len() && files::inspect(old).is_err();
    if old.is_empty() || is_earlier_signature { Ok(signature.to_vec().into()) } else { Err(not_a_signature()) }
}

fn not_a_signature() -> Failure {
    Failure::trouble(
        "it holds something other than signatures, which would be lost; remove it or choose another output",
    )
}
