//! The options of `verify`, as they are typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use qtesla::Fingerprint;
use qtesla::internal::parse_time_or_span;

use crate::cli::disk::selection::Selection;

const KEYS: &str = "Whom to trust";
const SIGNED: &str = "What is signed";

/// Verify files and folders against trusted public keys
///
/// Prints "FILE: OK" or "FILE: FAILED" for each. A file verifies if enough trusted keys have signed
/// it under its present name. A folder verifies if they have signed FOLDER.manifest, and nothing in
/// it was changed, removed or added. Signers, times and comments go to standard error.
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

    /// Copy the one FILE here, or to standard output for -, once it has verified
    #[arg(short, long, value_name = "PATH")]
    pub(super) output: Option<PathBuf>,

    /// Let -o replace an existing file, atomically, once FILE has verified
    ///
    /// The file keeps its mode, without the set-ID bits, and may be a program that is running. A
    /// symlink is followed. A file that this run reads, or that holds a key or a signature, is never
    /// replaced.
    #[arg(long, requires = "output")]
    pub(super) replace: bool,

    /// Print one JSON object for each file
    #[arg(long)]
    pub(super) json: bool,

    /// Print only failures
    #[arg(short, long)]
    pub(super) quiet: bool,

    /// A file of trusted keys, or a folder of *.pub files; may be repeated
    #[arg(short, long, value_name = "PUB", required_unless_present = "policy", help_heading = KEYS)]
    pub(super) public_key: Vec<PathBuf>,

    /// Take the trusted keys and their rules from this TOML file
    ///
    /// It can name signers, require some of them, and retire keys. It can also set public-key,
    /// fingerprint, revoked, threshold and since, which work like those options. Its paths are relative
    /// to its own folder. --revoked adds to it; any other option that it sets too is an error.
    #[arg(long, value_name = "FILE", help_heading = KEYS)]
    pub(super) policy: Option<PathBuf>,

    /// Trust only the key with this fingerprint; may be repeated
    #[arg(long, value_name = "HEX", help_heading = KEYS)]
    pub(super) fingerprint: Vec<Fingerprint>,

    /// A file of fingerprints, one to a line, whose keys count for nothing; may be repeated
    #[arg(long, value_name = "FILE", help_heading = KEYS, hide_short_help = true)]
    pub(super) revoked: Vec<PathBuf>,

    /// Demand valid signatures by N distinct trusted keys [default: 1]
    #[arg(long, value_name = "N", help_heading = KEYS)]
    pub(super) threshold: Option<NonZeroUsize>,

    /// Demand a signed time of WHEN or later: a date (UTC), an RFC 3339 time, or a span such as 90d or 12h
    #[arg(long, value_name = "WHEN", value_parser = parse_time_or_span, help_heading = KEYS, hide_short_help = true)]
    pub(super) since: Option<u64>,

    /// Demand exactly this comment, such as a version
    #[arg(long, value_name = "TEXT", help_heading = SIGNED)]
    pub(super) comment: Option<String>,

    /// Demand this signed name, not the file's own
    #[arg(long, conflicts_with = "any_name", help_heading = SIGNED, hide_short_help = true)]
    pub(super) name: Option<OsString>,

    /// Accept a signature that was made under any name
    #[arg(long, help_heading = SIGNED, hide_short_help = true)]
    pub(super) any_name: bool,

    /// The signature of the one FILE or list [default: its path and .qsig]
    #[arg(short, long, value_name = "SIG", help_heading = SIGNED)]
    pub(super) signature: Option<PathBuf>,

    /// Verify this manifest, then check the one FOLDER or the FILEs against it
    #[arg(long, value_name = "PATH", group = "list", help_heading = SIGNED)]
    pub(super) manifest: Option<PathBuf>,

    /// Verify this sha256sum or sha512sum list, then check the FILEs, or every entry, against it
    #[arg(
        long,
        value_name = "LIST",
        group = "list",
        conflicts_with_all = ["exclude", "follow_links"],
        help_heading = SIGNED,
        hide_short_help = true
    )]
    pub(super) checksums: Option<PathBuf>,

    /// The entry of the manifest or list that the one FILE is
    #[arg(long, value_name = "PATH", requires = "list", help_heading = SIGNED, hide_short_help = true)]
    pub(super) entry: Option<PathBuf>,

    /// Pass over the missing entries of a FOLDER, or of --checksums; one file at least must be there
    #[arg(long, help_heading = SIGNED, hide_short_help = true)]
    pub(super) ignore_missing: bool,

    /// Verify the bare signature FILE.sig, as other software writes it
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
