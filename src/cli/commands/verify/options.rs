//! The options of `verify`, as they are typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use crate::Fingerprint;
use crate::cli::disk::selection::Selection;
use crate::files::trust::when::parse_time_or_span;

/// Verify files and folders against trusted public keys
///
/// Prints "FILE: OK" or "FILE: FAILED" for each argument. A file passes if enough trusted keys have signed
/// it under its current name. A folder passes if they have signed FOLDER.manifest, and nothing in the
/// folder was changed, removed or added. End a folder's path with / to make sure that it is checked as a
/// folder.
///
/// A manifest or checksum list that you name as FILE stands for the files next to it, which are checked too.
///
/// The signers, times and comments are printed to standard error.
#[derive(Args)]
#[command(override_usage = "qtesla verify [OPTIONS] <--fingerprint HEX | -p PUB | --policy FILE> <FILE>...")]
#[command(group = ArgGroup::new("list"), after_help = "\
Examples:
  qtesla verify --fingerprint \"$RELEASE_FINGERPRINT\" app-1.0.tar.gz
  qtesla verify -p release.pub dist/
  qtesla verify --policy policy.toml --manifest v1.manifest app.tgz")]
pub struct Verify {
    /// The files and folders to verify, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "checksums", hide_short_help = true)]
    pub(super) files: Vec<PathBuf>,

    /// Trust the key with this fingerprint; repeatable
    ///
    /// Get the fingerprint from the publisher. The key itself is taken from the signature file. With -p, or a
    /// policy that has keys, this adds no key: it leaves out those with other fingerprints.
    #[arg(long, value_name = "HEX")]
    pub(super) fingerprint: Vec<Fingerprint>,

    /// A trusted public key file, or a folder of *.pub files; repeatable
    #[arg(short, long, value_name = "PUB")]
    pub(super) public_key: Vec<PathBuf>,

    /// Read the trusted keys and their rules from this TOML file
    ///
    /// A policy can name signers, require some of them, and retire keys. It can also set public-key,
    /// fingerprint, revoked, threshold and since, which work like those options. Its paths are relative to
    /// its own folder. You can add more revocations with --revoked, but repeating any other setting as an
    /// option is an error.
    #[arg(long, value_name = "FILE")]
    pub(super) policy: Option<PathBuf>,

    /// Ignore signatures by the keys in this file, which has one fingerprint per line; repeatable
    #[arg(long, value_name = "FILE", hide_short_help = true)]
    pub(super) revoked: Vec<PathBuf>,

    /// Require valid signatures by N different trusted keys [default: 1]
    #[arg(long, value_name = "N")]
    pub(super) threshold: Option<NonZeroUsize>,

    /// Require a signing time of WHEN or later: a date (UTC), an RFC 3339 time, or an age such as 90d or
    /// 12h
    #[arg(long, value_name = "WHEN", hide_short_help = true)]
    #[arg(value_parser = |text: &str| parse_time_or_span(text).map_err(|flaw| flaw.of("this")))]
    pub(super) since: Option<u64>,

    /// Require this signed comment, such as a version number
    #[arg(long, value_name = "TEXT")]
    pub(super) comment: Option<String>,

    /// Require this signed name, instead of the file's own name
    #[arg(long, conflicts_with = "any_name")]
    pub(super) name: Option<OsString>,

    /// Accept a signature that was made under any name
    #[arg(long)]
    pub(super) any_name: bool,

    /// Read the signature from this file [default: FILE.qsig]
    #[arg(short, long, value_name = "SIG")]
    pub(super) signature: Option<PathBuf>,

    /// Verify the raw signature FILE.sig, as other software writes it
    #[arg(long, conflicts_with_all = ["name", "any_name", "comment", "since", "threshold", "list", "entry"])]
    pub(super) raw: bool,

    /// Check a folder, or single downloads, against this signed manifest
    #[arg(long, value_name = "PATH", group = "list")]
    pub(super) manifest: Option<PathBuf>,

    /// Check the files against this signed sha256sum or sha512sum list
    ///
    /// Without FILE, every listed file is checked, relative to the working directory.
    #[arg(long, value_name = "LIST", group = "list", conflicts_with_all = ["exclude", "follow_links"])]
    pub(super) checksums: Option<PathBuf>,

    /// Check FILE against the entry with this path in the manifest or list
    #[arg(long, value_name = "PATH", requires = "list")]
    pub(super) entry: Option<PathBuf>,

    /// Check only the signature of a list, and none of the files in it
    #[arg(long, conflicts_with = "list")]
    pub(super) list_only: bool,

    /// Skip listed files that are missing, in a folder or with --checksums. At least one file must exist
    #[arg(long, hide_short_help = true)]
    pub(super) ignore_missing: bool,

    #[command(flatten)]
    pub(super) selection: Selection,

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

    /// Print only failures, and how many entries were skipped
    #[arg(short, long)]
    pub(super) quiet: bool,
}

impl Verify {
    pub fn writes_files(&self) -> bool {
        self.output.is_some()
    }
}
