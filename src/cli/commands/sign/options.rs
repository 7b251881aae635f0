//! The options of `sign`, and the plan that they come to.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::SystemTime;

use clap::Args;
use qtesla::Randomness;
use qtesla::files::{Claims, Companion, Place, TrustedKeys, Writer};

use crate::cli::context::Context;
use crate::cli::disk::paths::{self, place};
use crate::cli::disk::trusted_keys;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::secret_key::KeyOption;

/// Sign files and folders
///
/// Writes FILE.qsig beside each FILE, in the place of an earlier signature. The file's name, the
/// time and the comment are signed with it. The time is now, or SOURCE_DATE_EPOCH.
///
/// A FOLDER is listed in FOLDER.manifest, which is then signed as any file is.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla sign -k release.key --comment 'version 1.0' dist
  qtesla sign -k bob.key --append dist.manifest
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

    /// Write the one FOLDER's manifest here
    #[arg(long, value_name = "PATH")]
    manifest: Option<PathBuf>,

    /// Keep the other signers' blocks in the signature file; a FOLDER must match its manifest
    #[arg(long)]
    append: bool,

    /// With --append, drop those blocks by these keys that no longer verify; may be repeated
    #[arg(short, long, value_name = "PUB", requires = "append")]
    public_key: Vec<PathBuf>,

    /// Use no randomness; a hardware fault while signing the same file again can then leak the key
    #[arg(long)]
    deterministic: bool,

    /// Write the bare signature of the content to FILE.sig, as other software expects
    #[arg(long, conflicts_with_all = ["comment", "name", "manifest", "append", "public_key"])]
    raw: bool,

    /// Give no advice on the key's set or on names
    #[arg(short, long)]
    quiet: bool,

    /// The files and folders to sign, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

pub struct Plan {
    pub key: KeyOption,
    pub randomness: Randomness,
    pub files: Vec<Place>,
    pub claims: Claims,
    pub is_nameless: bool,
    pub is_raw: bool,
    pub signature: Option<Place>,
    pub manifest: Option<Place>,
    /// With `--append`, the keys whose stale blocks are to go.
    pub others: Option<TrustedKeys>,
    pub writer: Writer,
    pub quiet: bool,
}

impl Sign {
    pub(super) fn plan(self, context: &Context) -> Outcome<Plan> {
        let key_files = || self.key.key.iter().chain(&context.passphrase_file).chain(&self.public_key);
        paths::check_stdin_is_read_once(self.files.iter().chain(key_files()))?;
        self.check_usage()?;
        let files = paths::without_signatures(
            &self.files,
            if self.raw { Companion::RawSignature } else { Companion::Signature },
        );
        Ok(Plan {
            randomness: if self.deterministic { Randomness::Deterministic } else { Randomness::Fresh },
            claims: if self.raw { Claims::at(0)? } else { self.claims()? },
            is_nameless: self.name.as_ref().is_some_and(|name| name.is_empty()),
            is_raw: self.raw,
            signature: self.output.as_ref().map(place),
            manifest: self.manifest.as_ref().map(Place::from),
            others: self.append.then(|| trusted_keys::load(&self.public_key)).transpose()?,
            writer: paths::writer(key_files()).sparing(&files),
            files,
            quiet: self.quiet,
            key: self.key,
        })
    }

    fn check_usage(&self) -> Outcome {
        if self.files.len() > 1 && (self.output.is_some() || self.name.is_some() || self.manifest.is_some()) {
            return Err(Failure::usage("-o, --name and --manifest need exactly one FILE"));
        }
        match &self.manifest {
            Some(manifest) if place(manifest).is_stream() => Err(Failure::usage("--manifest must name a regular file")),
            Some(_) if self.files[0].is_file() || place(&self.files[0]).is_stream() => {
                Err(Failure::usage("--manifest is for a FOLDER"))
            }
            manifest => paths::check_folders(&self.files, manifest.is_some(), self.raw),
        }
    }

    fn claims(&self) -> Outcome<Claims> {
        let claims = match std::env::var_os("SOURCE_DATE_EPOCH")
            .filter(|text| !text.as_encoded_bytes().trim_ascii().is_empty())
        {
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
            Some(name) if name.is_empty() => Ok(claims),
            Some(name) => claims.with_name(paths::checked_name(name)?).map_err(Failure::usage),
            None => Ok(claims),
        }
    }
}
