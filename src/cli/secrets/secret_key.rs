//! Finding and unlocking the secret key, and keeping it out of places where it would be seen.

use std::path::{Path, PathBuf};

use clap::Args;

use super::pasted::VARIABLE;
use super::{passphrase, pasted};
use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::terminal::{print, progress};
use crate::encoding::text::Shown;
use crate::files::disk::check_no_key_is_stranded;
use crate::files::format::SecretKeyFile;
use crate::{SigningKey, Zeroizing};

/// `-BEGIN QTESLA`, at each of the three offsets that base64 tells apart.
const MARKER_IN_BASE64: [&str; 3] = ["1CRUdJTiBRVEVTTE", "tQkVHSU4gUVRFU0x", "LUJFR0lOIFFURVNM"];

#[derive(Args)]
pub struct KeyOption {
    /// The secret key file, or - for standard input [default: the text in QTESLA_SECRET_KEY]
    #[arg(short, long, value_name = "KEY")]
    pub key: Option<PathBuf>,
}

impl KeyOption {
    pub fn load(&self, context: &Context) -> Outcome<SigningKey> {
        self.load_with_advice(context, false)
    }

    /// With `advises`, it points out an unencrypted key that others can read.
    pub fn load_with_advice(&self, context: &Context, advises: bool) -> Outcome<SigningKey> {
        forbid_core_dumps()?;
        let Some(path) = &self.key else { return unlock(context, &from_environment()?, Path::new(VARIABLE)) };
        let file = read(FileKind::SecretKey, path, |text| SecretKeyFile::parse(text))?;
        if advises && !file.is_protected() && others_can_read(path) {
            let path = Shown(path.as_path());
            print::warning(format_args!("other users can read {path}, which has no passphrase"));
            print::hint(format_args!("run chmod 600 {path}"));
        }
        unlock(context, &file, path)
    }
}

/// Reads a file that may hold a secret, and gives it to `parse`.
pub fn read<T, E: Into<Failure>>(kind: FileKind, path: &Path, parse: impl FnOnce(&[u8]) -> Result<T, E>) -> Outcome<T> {
    pasted::refuse_as_path(path)?;
    kind.read(path, parse).or_else(|failure| {
        check_no_key_is_stranded(path)?;
        Err(failure)
    })
}

/// A check that a file still has the `text` that we read, for when its lock is held.
pub fn unchanged_from(text: &[u8]) -> impl Fn(&[u8]) -> crate::Result<()> {
    move |present| match present == text {
        true => Ok(()),
        false => Err(crate::Error::refused_write("another program has just changed or deleted the file")),
    }
}

#[cfg(unix)]
fn others_can_read(path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    path != "-" && path.metadata().is_ok_and(|file| file.is_file() && file.mode() & 0o044 != 0)
}

#[cfg(not(unix))]
fn others_can_read(_: &Path) -> bool {
    false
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
    } else if joined.starts_with(pasted::BODY_START) {
        Some(("a key without its BEGIN and END lines", "store the whole key file"))
    } else if is_written_as_path || Path::new(lossy.trim()).exists() {
        Some(("a path instead of the key's text", "give the path to -k"))
    } else {
        None
    }
}

pub fn unlock(context: &Context, file: &SecretKeyFile, name: &Path) -> Outcome<SigningKey> {
    let open = |passphrase: Option<&str>| {
        progress::during("decrypting the key", || context.wide_engine.run(|| file.unlock(passphrase)))
    };
    if file.is_protected() { passphrase::open(context, name, |text| open(Some(text))) } else { open(None).about(name) }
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
