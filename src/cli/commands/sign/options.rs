//! The options of `sign`, as they are typed.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use crate::cli::disk::selection::Selection;
use crate::cli::secrets::secret_key::KeyOption;

/// Sign files and folders
///
/// For a file, writes the signature FILE.qsig next to it. For a folder, writes the list of its files to
/// FOLDER.manifest, and signs that. An earlier signature is overwritten, unless you use --append or
/// --require.
///
/// The signature covers the content, the file's name, the time and the comment. The time is now, or
/// SOURCE_DATE_EPOCH if that is set.
#[derive(Args)]
#[command(group = ArgGroup::new("keeping").multiple(true), after_help = "\
Examples:
  qtesla sign -k release.key --comment 'version 1.0' dist
  qtesla sign -k bob.key --require alice.pub dist.manifest
  qtesla sign -k release.pub --signer ./sign-in-vault v1.manifest")]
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

    /// Write the folder's manifest here [default: FOLDER.manifest]
    #[arg(long, value_name = "PATH")]
    pub(super) manifest: Option<PathBuf>,

    #[command(flatten)]
    pub(super) selection: Selection,

    /// Add your signature to the existing ones, instead of overwriting them
    ///
    /// If a folder already has a manifest, the folder must match it.
    #[arg(long, group = "keeping")]
    pub(super) append: bool,

    /// Like --append, but only if this key has already signed; repeatable
    ///
    /// Each PUB is a key file or a folder of *.pub files, and each needs a valid
    /// signature of the same content and name. Your own key does not count, and revocations are not read.
    /// Without --comment, your signature takes the comment of those signatures.
    #[arg(long, value_name = "PUB", group = "keeping")]
    pub(super) require: Vec<PathBuf>,

    /// With --append, remove signatures by these keys that no longer verify; repeatable
    #[arg(long, value_name = "PUB", requires = "keeping", hide_short_help = true)]
    pub(super) drop_stale: Vec<PathBuf>,

    /// Use no randomness; a hardware fault while signing the same file again can then leak the key
    #[arg(long, hide_short_help = true)]
    pub(super) deterministic: bool,

    /// Write a raw signature of the content to FILE.sig, for other software to verify
    #[arg(
        long,
        conflicts_with_all = ["comment", "name", "manifest", "append", "require", "drop_stale", "exclude", "follow_links"],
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
    #[arg(value_name = "FILE", required = true)]
    pub(super) files: Vec<PathBuf>,
}
