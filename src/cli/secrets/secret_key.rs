//! Finding and unlocking the secret key, and keeping it out of places where it would be seen.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;

use super::passphrase;
use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::progress;
use crate::files::format::{SecretKeyFile, wrong_passphrase};
use crate::{SigningKey, Zeroizing};

pub(super) const VARIABLE: &str = "QTESLA_SECRET_KEY";
/// `-BEGIN QTESLA`, at each of the three offsets that base64 tells apart.
const MARKER_IN_BASE64: [&str; 3] = ["1CRUdJTiBRVEVTTE", "tQkVHSU4gUVRFU0x", "LUJFR0lOIFFURVNM"];
/// The version, and the first bytes of the length of the algorithm's name.
const BODY_START: &str = "AQAAA";

#[derive(Args)]
pub struct KeyOption {
    /// The secret key file, or - for standard input [default: the text in QTESLA_SECRET_KEY]
    #[arg(short, long, value_name = "KEY")]
    pub key: Option<PathBuf>,
}

impl KeyOption {
    pub fn load(&self, context: &Context) -> Outcome<SigningKey> {
        forbid_core_dumps()?;
        match &self.key {
            Some(path) => unlock(context, &FileKind::SecretKey.read(path, |text| SecretKeyFile::parse(text))?, path),
            None => unlock(context, &from_environment()?, Path::new(VARIABLE)),
        }
    }
}

fn from_environment() -> Outcome<SecretKeyFile> {
    let Some(text) = std::env::var_os(VARIABLE).map(|text| Zeroizing::new(text.into_encoded_bytes())) else {
        return Err(Failure::usage("no secret key was given")
            .with_hint(format_args!("name its file with -k, or put its text in {VARIABLE}")));
    };
    if text.trim_ascii().is_empty() {
        return Err(Failure::usage(format_args!("{VARIABLE} is set but empty"))
            .with_hint("check that this job receives the secret"));
    }
    let parsed = SecretKeyFile::parse(&text);
    match parsed.is_err().then(|| mistake_in(&text)).flatten() {
        Some((content, hint)) => Err(Failure::malformed(format_args!("{VARIABLE} contains {content}")).with_hint(hint)),
        None => FileKind::SecretKey.explain(Path::new(VARIABLE), &text, parsed),
    }
}

/// What the variable probably contains instead of a key, and the remedy. It quotes nothing, since the guess
/// may be wrong.
fn mistake_in(text: &[u8]) -> Option<(&'static str, &'static str)> {
    let lossy = Zeroizing::new(String::from_utf8_lossy(text).into_owned());
    let mut joined = Zeroizing::new(String::with_capacity(lossy.len()));
    joined.extend(lossy.split_whitespace());
    let is_written_as_path = joined.starts_with(['/', '.', '~']) || joined.ends_with(".key");
    if joined.contains("-----") {
        None
    } else if MARKER_IN_BASE64.iter().any(|marker| joined.contains(marker)) {
        Some(("a key file in base64", "decode it with base64 -d, or store the file's own text"))
    } else if joined.starts_with(BODY_START) {
        Some(("a key without its BEGIN and END lines", "store the whole key file"))
    } else if is_written_as_path || Path::new(lossy.trim()).exists() {
        Some(("a path instead of the key's text", "give the path to -k"))
    } else {
        None
    }
}

pub fn unlock(context: &Context, file: &SecretKeyFile, name: &Path) -> Outcome<SigningKey> {
    let open =
        |passphrase| progress::during("decrypting the key", || context.wide_engine.run(|| file.unlock(passphrase)));
    if !file.is_protected() {
        return open(None).about(name);
    }
    let candidates = passphrase::candidates_for(context, name)?;
    for candidate in &candidates {
        match open(Some(candidate)) {
            Err(error) if error.is_wrong_passphrase() => {}
            other => return other.about(name),
        }
    }
    Err(wrong_passphrase()).about(name).map_err(|failure| passphrase::explain_wrong(context, failure, &candidates))
}

/// To be called before a secret is read or made, so that a crash cannot put it on disk.
pub fn forbid_core_dumps() -> Outcome {
    #[cfg(unix)]
    {
        use rustix::process::{self, Resource, Rlimit};
        let forbidden = process::setrlimit(Resource::Core, Rlimit { current: Some(0), maximum: Some(0) });
        // Linux ignores the limit when it pipes dumps to a program.
        #[cfg(target_os = "linux")]
        let forbidden = forbidden.and_then(|()| process::set_dumpable_behavior(process::DumpableBehavior::NotDumpable));
        forbidden.map_err(|error| {
            Failure::new(crate::Code::Unreadable, format_args!("core dumps cannot be turned off: {error}"))
        })?;
    }
    Ok(())
}

/// Refuses key text where a path belongs, which any message about that "path" would print.
pub fn refuse_in_arguments(words: &[OsString]) -> Outcome {
    // Unquoted, the text comes as several words. It may also have lost its markers, or have been
    // put through base64 once more for a secret store.
    let text = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let markers = ["SECRETKEY-----", "PRIVATEKEY-----", "EXCHANGESTATE-----"];
    let has_marker = markers.iter().any(|marker| text.to_ascii_uppercase().replace(' ', "").contains(marker));
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let is_body = |run: &str| {
        run.len() >= 64 && [BODY_START, "kAQAAA", "LS0tLS1CRUdJTi"].iter().any(|start| run.starts_with(start))
    };
    if has_marker || text.split(|c| !is_digit(c)).any(is_body) {
        return Err(Failure::usage("an argument contains the text of a key, where a path is expected")
            .with_hint(format_args!("name the key's file, or put a secret key's text in {VARIABLE}")));
    }
    Ok(())
}
