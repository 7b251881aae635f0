//! The options of `sign`, as they are typed.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use crate::cli::disk::selection::Selection;
use crate::cli::secrets::secret_key::KeyOption;

/// Sign files and folders
///
/// Writes FILE.qsig beside each FILE, in the place of an earlier signature. The file's name, the
/// time and the comment are signed with it. The time is now, or SOURCE_DATE_EPOCH.
///
/// A FOLDER is listed in FOLDER.manifest, which is then signed as any file is.
#[derive(Args)]
#[command(group = ArgGroup::new("keeping").multiple(true), after_help = "\
Examples:
  qtesla sign -k release.key --comment 'version 1.0' dist
  qtesla sign -k bob.key --require alice.pub dist.manifest
  qtesla sign -k release.pub --signer ./sign-in-vault v1.manifest")]
pub struct Sign {
    #[command(flatten)]
    pub(super) key: KeyOption,

    /// Let this shell command sign, with -k naming the public key
    ///
    /// It runs once for each signature, and never again after a failure. The message is its standard
    /// input, and the file that QTESLA_MESSAGE names. It prints the bare signature.
    #[arg(long, value_name = "COMMAND", requires = "key", conflicts_with_all = ["raw", "deterministic"])]
    pub(super) signer: Option<OsString>,

    /// Write the one FILE's signature here, or to standard output for -
    #[arg(short, long, value_name = "SIG")]
    pub(super) output: Option<PathBuf>,

    /// Text to sign with the file, which verify shows
    #[arg(long, value_name = "TEXT")]
    pub(super) comment: Option<String>,

    /// Sign the one FILE under this name
    #[arg(long)]
    pub(super) name: Option<OsString>,

    /// Write the one FOLDER's manifest here
    #[arg(long, value_name = "PATH")]
    pub(super) manifest: Option<PathBuf>,

    #[command(flatten)]
    pub(super) selection: Selection,

    /// Keep the other signers' signatures; a FOLDER must match its manifest
    #[arg(long, group = "keeping")]
    pub(super) append: bool,

    /// Sign only if a key in PUB has already signed the same content; may be repeated
    ///
    /// This implies --append. Each PUB is a key file or a folder of *.pub files, and each needs a valid
    /// signature under the same name. Your own key does not count, and revocations are not read.
    /// Without --comment, your signature takes the comment of those signatures.
    #[arg(long, value_name = "PUB", group = "keeping")]
    pub(super) require: Vec<PathBuf>,

    /// With --append, remove signatures by these keys that no longer verify; may be repeated
    #[arg(
        long,
        short_alias = 'p',
        alias = "public-key",
        value_name = "PUB",
        requires = "keeping",
        hide_short_help = true
    )]
    pub(super) drop_stale: Vec<PathBuf>,

    /// Use no randomness; a hardware fault while signing the same file again can then leak the key
    #[arg(long, hide_short_help = true)]
    pub(super) deterministic: bool,

    /// Write the bare signature of the content to FILE.sig, as other software expects
    #[arg(
        long,
        conflicts_with_all = ["comment", "name", "manifest", "append", "require", "drop_stale", "exclude", "follow_links"],
        hide_short_help = true
    )]
    pub(super) raw: bool,

    /// Print one JSON object for each FILE
    #[arg(long)]
    pub(super) json: bool,

    /// Give no advice, and do not say what was written
    #[arg(short, long)]
    pub(super) quiet: bool,

    /// The files and folders to sign, or - for standard input
    #[arg(value_name = "FILE", required = true)]
    pub(super) files: Vec<PathBuf>,
}
