//! The options of `sign`, as they are typed.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use crate::Error;
use crate::cli::disk::allow::Allow;
use crate::cli::disk::selection::Selection;
use crate::cli::secrets::secret_key::KeyOption;
use crate::files::trust::when::parse_time;

/// Sign files and folders
///
/// For a file, writes the signature FILE.qsig next to it. For a folder, writes the list of its files to
/// FOLDER.manifest, and signs that. The signature covers the content, the file's name, the time and the
/// comment. The signature file also carries your public key, so users need only its fingerprint.
///
/// Your own earlier signature is replaced, and those of other keys stay. If they seem to be for another
/// release, nothing is signed until you choose --append or --replace.
#[derive(Args)]
#[command(group = ArgGroup::new("keeping").multiple(true), after_help = "\
Examples:
  qtesla sign -k release.key app-1.0.tar.gz
  qtesla sign -k release.key --comment 'version 1.0' dist
  qtesla sign -k bob.key --require alice.pub dist.manifest")]
pub struct Sign {
    #[command(flatten)]
    pub(super) key: KeyOption,

    /// Sign by running this shell command; -k is then the public key
    ///
    /// Use this for a key in a hardware token or a key service. The command runs once for each signature,
    /// and never again after a failure. It gets the message on standard input, and in the file that
    /// QTESLA_MESSAGE names. It must write the raw signature to standard output.
    #[arg(long, value_name = "COMMAND", requires = "key", conflicts_with_all = ["raw", "deterministic"])]
    pub(super) signer: Option<OsString>,

    /// Write the signature to this file (- for standard output)
    #[arg(short, long, value_name = "SIG")]
    pub(super) output: Option<PathBuf>,

    /// Sign this text too, such as a version number
    #[arg(long, value_name = "TEXT")]
    pub(super) comment: Option<String>,

    /// Sign the file under this name, instead of its own
    #[arg(long)]
    pub(super) name: Option<OsString>,

    /// Sign with this date (UTC) or RFC 3339 time, instead of now
    #[arg(long, value_name = "WHEN", value_parser = parse_signing_time)]
    pub(super) time: Option<u64>,

    /// Write the folder's manifest here [default: FOLDER.manifest]
    #[arg(long, value_name = "PATH")]
    pub(super) manifest: Option<PathBuf>,

    #[command(flatten)]
    pub(super) selection: Selection,

    #[command(flatten)]
    pub(super) allow: Allow,

    /// Discard all earlier signatures, and a folder's earlier manifest
    #[arg(long, conflicts_with = "keeping")]
    pub(super) replace: bool,

    /// Keep all other signatures, and never change a folder's manifest
    ///
    /// They stay even if they have another comment, or are for older content. If a folder already has a
    /// manifest, the folder must match it.
    #[arg(long, group = "keeping")]
    pub(super) append: bool,

    /// Like --append, but only after PUB has signed the same; repeatable
    ///
    /// Each PUB is a key file or a folder of *.pub files, and each needs a valid signature of the same
    /// content and name. Your own key does not count. Without --comment, your signature takes the comment of
    /// those signatures.
    #[arg(long, value_name = "PUB", group = "keeping")]
    pub(super) require: Vec<PathBuf>,

    /// With --require, sign with the earliest time of those signatures
    #[arg(long, requires = "require", conflicts_with = "time")]
    pub(super) keep_time: bool,

    /// With --require, ignore the keys in this file, which has one fingerprint per line; repeatable
    #[arg(long, value_name = "FILE", requires = "require", hide_short_help = true)]
    pub(super) revoked: Vec<PathBuf>,

    /// Like --append, but remove the signatures by these keys that no longer verify; repeatable
    #[arg(long, value_name = "PUB", group = "keeping", hide_short_help = true)]
    pub(super) drop_stale: Vec<PathBuf>,

    /// Leave your public key out of the signature file, so that users need it as a file
    #[arg(long, hide_short_help = true)]
    pub(super) no_key: bool,

    /// Use no randomness, and take the time from SOURCE_DATE_EPOCH if that is set. A hardware fault while
    /// signing the same file again can then leak the key
    #[arg(long, hide_short_help = true)]
    pub(super) deterministic: bool,

    /// Write a raw signature of the content to FILE.sig, for other software to verify
    #[arg(
        long,
        conflicts_with_all = ["comment", "name", "time", "manifest", "keeping", "exclude", "follow_links"],
        hide_short_help = true
    )]
    pub(super) raw: bool,

    /// Print one JSON object for each FILE
    #[arg(long)]
    pub(super) json: bool,

    /// Do not print advice, or what was written
    #[arg(short, long)]
    pub(super) quiet: bool,

    /// The files and folders to sign, or - for standard input
    #[arg(value_name = "FILE", required = true, hide_short_help = true)]
    pub(super) files: Vec<PathBuf>,
}

fn parse_signing_time(text: &str) -> Result<u64, Error> {
    let time = parse_time(text).map_err(|flaw| flaw.of("this"))?;
    time.try_into().map_err(|_| Error::malformed("a time before 1970 cannot be signed"))
}
