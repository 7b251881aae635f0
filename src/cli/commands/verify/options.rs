//! The options of `verify`, as they are typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use crate::Fingerprint;
use crate::cli::disk::selection::Selection;
use crate::files::trust::when::parse_time_or_span;

const KEYS: &str = "Whom to trust";
const SIGNED: &str = "What to check";

/// Verify files and folders against trusted public keys
///
/// Prints "FILE: OK" or "FILE: FAILED" for each argument. A file passes if enough trusted keys have signed
/// it under its current name. A folder passes if they have signed FOLDER.manifest, and nothing in the
/// folder was changed, removed or added. End a folder's path with / to make sure that it is checked as a
/// folder.
///
/// The signers, times and comments are printed to standard error.
#[derive(Args)]
#[command(override_usage = "qtesla verify [OPTIONS] <-p PUB | --policy FILE> <FILE>...")]
#[command(group = ArgGroup::new("list"), after_help = "\
Examples:
  qtesla verify -p release.pub dist/
  qtesla verify --policy trust/policy.toml --manifest v1.manifest app.tgz")]
pub struct Verify {
    /// The files and folders to verify, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "checksums")]
    pub(super) files: Vec<PathBuf>,

    /// If FILE passes, copy it to this path (- for standard output)
    #[arg(short, long, value_name = "PATH")]
    pub(super) output: Option<PathBuf>,

    /// Let -o overwrite an existing file, atomically
    ///
    /// The file keeps its permissions, except the set-ID bits, and may be a running program. A symlink is
    /// followed. A file that this command reads, or that contains a key or a signature, is never
    /// overwritten.
    #[arg(long, requires = "output")]
    pub(super) replace: bool,

    /// Print one JSON object for each file
    #[arg(long)]
    pub(super) json: bool,

    /// Print only failures
    #[arg(short, long)]
    pub(super) quiet: bool,

    /// A trusted public key file, or a folder of *.pub files; repeatable
    #[arg(short, long, value_name = "PUB", required_unless_present = "policy", help_heading = KEYS)]
    pub(super) public_key: Vec<PathBuf>,

    /// Read the trusted keys and their rules from this TOML file
    ///
    /// A policy can name signers, require some of them, and retire keys. It can also set public-key,
    /// fingerprint, revoked, threshold and since, which work like those options. Its paths are relative to
    /// its own folder. You can add more revocations with --revoked, but repeating any other setting as an
    /// option is an error.
    #[arg(long, value_name = "FILE", help_heading = KEYS)]
    pub(super) policy: Option<PathBuf>,

    /// Trust only the key with this fingerprint; repeatable
    #[arg(long, value_name = "HEX", help_heading = KEYS)]
    pub(super) fingerprint: Vec<Fingerprint>,

    /// Ignore signatures by the keys in this file, which has one fingerprint per line; repeatable
    #[arg(long, value_name = "FILE", help_heading = KEYS, hide_short_help = true)]
    pub(super) revoked: Vec<PathBuf>,

    /// Require valid signatures by N different trusted keys [default: 1]
    #[arg(long, value_name = "N", help_heading = KEYS)]
    pub(super) threshold: Option<NonZeroUsize>,

    /// Require a signing time of WHEN or later: a date (UTC), an RFC 3339 time, or an age such as 90d or
    /// 12h
    #[arg(long, value_name = "WHEN", value_parser = parse_time_or_span, help_heading = KEYS, hide_short_help = true)]
    pub(super) since: Option<u64>,

    /// Require this signed comment, such as a version number
    #[arg(long, value_name = "TEXT", help_heading = SIGNED)]
    pub(super) comment: Option<String>,

    /// Require this signed name, instead of the file's own name
    #[arg(long, conflicts_with = "any_name", help_heading = SIGNED, hide_short_help = true)]
    pub(super) name: Option<OsString>,

    /// Accept a signature that was made under any name
    #[arg(long, help_heading = SIGNED, hide_short_help = true)]
    pub(super) any_name: bool,

    /// Read the signature from this file [default: FILE.qsig]
    #[arg(short, long, value_name = "SIG", help_heading = SIGNED)]
    pub(super) signature: Option<PathBuf>,

    /// Check a folder, or single downloads, against this signed manifest
    #[arg(long, value_name = "PATH", group = "list", help_heading = SIGNED)]
    pub(super) manifest: Option<PathBuf>,

    /// Check the files against this signed sha256sum or sha512sum list. Without FILE, check every listed
    /// file
    #[arg(
        long,
        value_name = "LIST",
        group = "list",
        conflicts_with_all = ["exclude", "follow_links"],
        help_heading = SIGNED,
        hide_short_help = true
    )]
    pub(super) checksums: Option<PathBuf>,

    /// Check FILE against the entry with this path in the manifest or checksum list
    #[arg(long, value_name = "PATH", requires = "list", help_heading = SIGNED, hide_short_help = true)]
    pub(super) entry: Option<PathBuf>,

    /// Skip listed files that are missing, in a folder or with --checksums. At least one file must exist
    #[arg(long, help_heading = SIGNED, hide_short_help = true)]
    pub(super) ignore_missing: bool,

    /// Verify the raw signature FILE.sig, as other software writes it
    #[arg(
        long,
        conflicts_with_all = ["name", "any_name", "comment", "since", "threshold", "list", "entry"],
        conflicts_with_all = ["exclude", "follow_links", "ignore_missing"],
        help_heading = SIGNED,
        hide_short_help = true
    )]
    pub(super) raw: bool,

    #[command(flatten, next_help_heading = SIGNED)]
    pub(super) selection: Selection,
}

impl Verify {
    pub fn writes_files(&self) -> bool {
        self.output.is_some()
    }
}
