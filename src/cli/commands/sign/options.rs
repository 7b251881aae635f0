//! The options of `sign`, as they are typed.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use crate::cli::disk::selection::Selection;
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
    #[arg(long)]
    pub(super) append: bool,

    /// With --append, drop those signatures by these keys that no longer verify; may be repeated
    #[arg(short, long, value_name = "PUB", requires = "append", hide_short_help = true)]
    pub(super) public_key: Vec<PathBuf>,

    /// Use no randomness; a hardware fault while signing the same file again can then leak the key
    #[arg(long, hide_short_help = true)]
    pub(super) deterministic: bool,

    /// Write the bare signature of the content to FILE.sig, as other software expects
    #[arg(
        long,
        conflicts_with_all = ["comment", "name", "manifest", "append", "public_key", "exclude", "follow_links"],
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
