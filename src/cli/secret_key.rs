//! Finding and unlocking the secret key, and keeping it out of places where it would be seen.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::Args;
use qtesla::files::SecretKeyFile;
use qtesla::{SigningKey, Zeroizing};

use super::arguments::Context;
use super::failure::{About, Failure, Outcome};
use super::input::{self, Limit};
use super::{passphrase, progress};

const VARIABLE: &str = "QTESLA_SECRET_KEY";

#[derive(Args)]
pub struct KeyOption {
    /// The secret key file [default: the text in QTESLA_SECRET_KEY]
    #[arg(short, long, value_name = "KEY")]
    pub key: Option<PathBuf>,
}

impl KeyOption {
    pub fn load(&self, context: &Context) -> Outcome<SigningKey> {
        forbid_core_dumps()?;
        let (text, name) = match &self.key {
            Some(path) => (input::read(path, Limit::KEY_OR_SIGNATURE)?, path.as_path()),
            None => (from_environment()?, Path::new(VARIABLE)),
        };
        unlock(context, &SecretKeyFile::parse(&text).about(name)?, name)
    }
}

fn from_environment() -> Outcome<Zeroizing<Vec<u8>>> {
    match std::env::var_os(VARIABLE).map(|text| Zeroizing::new(text.into_encoded_bytes())) {
        None => {
            Err(Failure::usage(format_args!("no secret key: name its file with -k, or put its text in {VARIABLE}")))
        }
        Some(text) if text.trim_ascii().is_empty() => {
            Err(Failure::usage(format_args!("{VARIABLE} is set but empty; was the secret passed to this job?")))
        }
        Some(text) => Ok(text),
    }
}

pub fn unlock(context: &Context, file: &SecretKeyFile, name: &Path) -> Outcome<SigningKey> {
    let passphrase = file.is_protected().then(|| passphrase::of_key(context, name)).transpose()?;
    progress::during("unlocking the key", || file.unlock(passphrase.as_deref().map(String::as_str))).about(name)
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
        forbidden.map_err(|error| Failure::trouble(format_args!("core dumps cannot be turned off: {error}")))?;
    }
    Ok(())
}

/// Refuses key text where a path belongs, which any message about that "path" would print.
pub fn refuse_in_arguments(words: &[OsString]) -> Outcome {
    // Unquoted, the text comes as several words. It may also have lost its markers, or have been
    // put through base64 once more for a secret store.
    let text = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>().join(" ");
    let markers = ["SECRET KEY-----", "PRIVATE KEY-----", "EXCHANGE STATE-----"];
    let has_marker = markers.iter().any(|marker| text.to_ascii_uppercase().contains(marker));
    let is_digit = |c: char| c.is_ascii_alphanumeric() || c == '+' || c == '/';
    let is_body =
        |run: &str| run.len() >= 64 && ["AQAAA", "kAQAAA", "LS0tLS1CRUdJTi"].iter().any(|start| run.starts_with(start));
    if has_marker || text.split(|c| !is_digit(c)).any(is_body) {
        return Err(Failure::usage(format_args!(
            "an argument holds the text of a key where a path belongs; name the key's file, or put a secret key's text in {VARIABLE}"
        )));
    }
    Ok(())
}
