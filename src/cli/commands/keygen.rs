use std::path::PathBuf;

use clap::Args;

use super::key_pair::KeyPairFiles;
use crate::cli::context::Context;
use crate::cli::disk::paths::writer;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::passphrase::NewKeyOptions;
use crate::cli::secrets::secret_key;
use crate::cli::terminal::{print, progress};
use crate::{Algorithm, SigningKey, Status};

/// Generate a key pair, and print its fingerprint
///
/// Writes the secret key to NAME.key and the public key to NAME.pub. It writes both or neither, and never
/// overwrites a file. The secret key is encrypted with the passphrase from --passphrase-file or
/// QTESLA_PASSPHRASE. Without those, it asks for one on a terminal.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla keygen -o release
  qtesla keygen -a ML-DSA-65 -o standard")]
pub struct Keygen {
    /// The parameter set; `qtesla params` lists them [default: qTESLA-p-III+Ed25519]
    #[arg(short, long, value_name = "SET")]
    algorithm: Option<Algorithm>,

    /// Write NAME.key (secret) and NAME.pub (public)
    #[arg(short, long, value_name = "NAME", default_value = "qtesla")]
    output: PathBuf,

    #[command(flatten)]
    protection: NewKeyOptions,

    /// Add an Ed25519 key to the set of -a, so that a forger has to break both
    #[arg(long)]
    hybrid: bool,
}

impl Keygen {
    pub fn run(self, context: &Context) -> Outcome {
        let algorithm = match self.algorithm {
            Some(algorithm) if !self.hybrid => algorithm,
            algorithm => algorithm.unwrap_or_default().with_ed25519().map_err(Failure::usage)?,
        };
        let (files, writer) = (KeyPairFiles::named(&self.output)?, writer(&context.passphrase_file));
        secret_key::forbid_core_dumps()?;
        let passphrase = files.prepare(None, &self.protection, context, &writer)?;
        let key = progress::during("generating the key", || SigningKey::generate(algorithm))?;
        files.write_both(&key, passphrase, context, &writer)?;
        self.protection.note_if_variable_was_used(context);
        // A standard set is chosen so that other software can read the key, which a hybrid would prevent.
        if algorithm.status() != Status::Standard && !algorithm.is_hybrid() && algorithm.with_ed25519().is_ok() {
            print::hint("for real releases use --hybrid, which adds an Ed25519 signature");
        }
        files.say_what_is_next(key.verifying_key());
        Ok(())
    }
}
