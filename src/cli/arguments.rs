//! The top of the command line, and its usage errors.

use clap::Parser;
use clap::error::{ContextKind, ContextValue};

use super::commands::Command;
use super::context::Global;
use super::terminal::text::escaped;

pub const EXIT_STATUSES: &str = "\
Exit status:
  0  Done. For verify: at least one file was checked, and every one verified.
  1  A file did not verify. This wins over 3.
  2  Wrong usage. Nothing was written.
  3  Something is missing, unreadable, unwritable, malformed or past a limit, the passphrase is
     wrong, or the signer failed.";

const EXAMPLES: &str = "\
Examples:
  qtesla keygen --hybrid -o release
  qtesla sign -k release.key dist
  qtesla verify -p release.pub dist/";

/// Sign and verify files and folders with the post-quantum qTESLA scheme, or with ML-DSA
///
/// qTESLA is no standard, three of its parameter sets were withdrawn, and this program has not been
/// audited. For real releases use a hybrid key, with which Ed25519 must verify too. Where a standard
/// is required, use the set ML-DSA-65.
#[derive(Parser)]
#[command(name = "qtesla", version, after_long_help = format!("{EXAMPLES}\n\n{EXIT_STATUSES}"))]
#[command(after_help = "Start with keygen, sign and verify. Each has -h, and --help for more.")]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

/// clap's message, in which no quoted argument can start a line of its own.
pub fn usage_message(mut error: clap::Error) -> String {
    let quoted = error.context().filter(|(kind, _)| *kind != ContextKind::Usage);
    let quoted: Vec<_> = quoted.map(|(kind, value)| (kind, value.clone())).collect();
    for (kind, value) in quoted {
        let value = match value {
            ContextValue::String(text) => ContextValue::String(escaped(text)),
            ContextValue::Strings(texts) => ContextValue::Strings(texts.iter().map(escaped).collect()),
            ContextValue::StyledStr(text) => ContextValue::StyledStr(escaped(text).into()),
            ContextValue::StyledStrs(tips) => {
                ContextValue::StyledStrs(tips.iter().map(|tip| escaped(tip).into()).collect())
            }
            other => other,
        };
        error.insert(kind, value);
    }
    error.render().to_string()
}
