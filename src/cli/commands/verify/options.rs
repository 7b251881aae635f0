//! The options of `verify`, as they are typed.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{ArgGroup, Args};
use qtesla::Fingerprint;

use super::when;

const KEYS: &str = "Whom to trust";
const CLAIMS: &str = "What a signature must say";
const PLACES: &str = "What is signed, and where";
const RESULTS: &str = "Results";

/// Verify files and folders against trusted public keys
///
/// Prints "FILE: OK" or "FILE: FAILED" for each. A file verifies if enough trusted keys have signed
/// it under its present name. A folder verifies if they have signed FOLDER.manifest, and nothing in
/// it was changed, removed or added. Signers, times and comments go to standard error.
#[derive(Args)]
#[command(group = ArgGroup::new("list"), after_help = "\
Examples:
  qtesla verify -p release.pub dist
  qtesla verify -p maintainers/ --threshold 2 --since 90d --revoked revoked.txt app.tgz
  curl -f \"$url/app.tgz\" | qtesla verify -p release.pub --manifest dist.manifest --entry app.tgz -o - - | tar xz")]
pub struct Verify {
    /// The files and folders to verify, or - for standard input
    #[arg(value_name = "FILE", required_unless_present = "checksums")]
    pub(super) files: Vec<PathBuf>,

    /// A file of one or more trusted keys, or a folder of *.pub files; may be repeated
    #[arg(short, long, value_name = "PUB", required = true, help_heading = KEYS)]
    pub(super) public_key: Vec<PathBuf>,

    /// Trust only the key with this fingerprint; may be repeated
    #[arg(long, value_name = "HEX", help_heading = KEYS)]
    pub(super) fingerprint: Vec<Fingerprint>,

    /// A file of fingerprints, one to a line, whose keys count for nothing; may be repeated
    #[arg(long, value_name = "FILE", help_heading = KEYS)]
    pub(super) revoked: Vec<PathBuf>,

    /// Demand valid signatures by N distinct trusted keys [default: 1]
    #[arg(long, value_name = "N", help_heading = KEYS)]
    pub(super) threshold: Option<NonZeroUsize>,

    /// Demand this signed name, not the file's own
    #[arg(long, conflicts_with = "any_name", help_heading = CLAIMS)]
    pub(super) name: Option<OsString>,

    /// Accept a signature that was made under any name
    #[arg(long, help_heading = CLAIMS)]
    pub(super) any_name: bool,

    /// Demand exactly this comment, such as a version
    #[arg(long, value_name = "TEXT", help_heading = CLAIMS)]
    pub(super) comment: Option<String>,

    /// Demand a signed time of WHEN or later: a date (UTC), an RFC 3339 time, or a span such as 90d or 12h
    #[arg(long, value_name = "WHEN", value_parser = when::parse, help_heading = CLAIMS)]
    pub(super) since: Option<u64>,

    /// The signature of the one FILE, or of the list or manifest [default: its path and .qsig]
    #[arg(short, long, value_name = "SIG", help_heading = PLACES)]
    pub(super) signature: Option<PathBuf>,

    /// Verify this manifest, then check the one FOLDER or the FILEs against it
    #[arg(long, value_name = "PATH", group = "list", help_heading = PLACES)]
    pub(super) manifest: Option<PathBuf>,

    /// Verify this sha256sum or sha512sum list, then check the FILEs, or every entry, against it
    #[arg(long, value_name = "LIST", group = "list", help_heading = PLACES)]
    pub(super) checksums: Option<PathBuf>,

    /// The entry of the manifest or list that the one FILE is
    #[arg(long, value_name = "PATH", requires = "list", help_heading = PLACES)]
    pub(super) entry: Option<PathBuf>,

    /// Pass over the entries of LIST whose files are missing
    #[arg(long, conflicts_with_all = ["files", "manifest"], requires = "checksums", help_heading = PLACES)]
    pub(super) ignore_missing: bool,

    /// Verify the bare signature FILE.sig, as other software writes it
    #[arg(
        long,
        conflicts_with_all = ["name", "any_name", "comment", "since", "threshold", "list", "entry"],
        help_heading = PLACES
    )]
    pub(super) raw: bool,

    /// Copy the one FILE here, or to standard output for -, only once it has verified
    #[arg(short, long, value_name = "PATH", help_heading = RESULTS)]
    pub(super) output: Option<PathBuf>,

    /// Print one JSON object for each file
    #[arg(long, help_heading = RESULTS)]
    pub(super) json: bool,

    /// Print only failures
    #[arg(short, long, help_heading = RESULTS)]
    pub(super) quiet: bool,
}

impl Verify {
    pub fn writes_files(&self) -> bool {
        self.output.is_some()
    }
}
