//! The top of the command line, and its usage errors.

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue, ErrorKind};

use super::commands::Command;
use super::context::Global;
use super::failure::Failure;
use super::terminal::text::escaped;

pub const EXIT_STATUSES: &str = "\
Exit status:
  0  Success. For verify: at least one file was checked, and all of them passed.
  1  A file failed verification. If 3 applies too, the status is 1.
  2  Usage error. Nothing was written.
  3  Any other error: a file is missing, unreadable, unwritable, malformed or too large, the
     passphrase is wrong, or the --signer command failed.";

const EXAMPLES: &str = "\
Examples:
  qtesla keygen -o release
  qtesla sign -k release.key app-1.0.tar.gz
  qtesla verify --fingerprint \"$RELEASE_FINGERPRINT\" app-1.0.tar.gz";

/// Sign and verify files and folders with the post-quantum qTESLA scheme, or with ML-DSA
///
/// qTESLA is not a standard, three of its parameter sets were withdrawn, and this program has not been
/// audited. So keygen adds an Ed25519 key by default, and a forger has to break both. If you need a
/// standard, use keygen -a ML-DSA-65.
#[derive(Parser)]
#[command(name = "qtesla", version, after_long_help = format!("{EXAMPLES}\n\n{EXIT_STATUSES}"))]
#[command(
    after_help = "Start with keygen, sign and verify. Run qtesla COMMAND -h for help, or --help for all options."
)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub global: Global,
}

/// For `verify -k`, where clap would only say how to pass a file that is named so.
pub fn on_secret_key_option(error: &clap::Error, words: &[OsString]) -> Option<Failure> {
    let Some(ContextValue::String(option)) = error.get(ContextKind::InvalidArg) else { return None };
    let is_meant = error.kind() == ErrorKind::UnknownArgument && ["-k", "--key"].contains(&&**option);
    (is_meant && words.iter().any(|word| word == "verify"))
        .then(|| Failure::usage(format_args!("verify has no option {option}")).with_hint("use -p to name a public key"))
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
