use std::path::PathBuf;

use clap::Args;

use super::key_pair::KeyPairFiles;
use crate::cli::context::Context;
use crate::cli::disk::paths::writer;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::{passphrase, secret_key};
use crate::cli::terminal::{print, progress};
use crate::{Algorithm, SigningKey, Status};

/// Generate a key pair, and print its fingerprint
///
/// Writes the secret key to NAME.key and the public key to NAME.pub. It writes both or neither, and never
/// overwrites a file.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla keygen --hybrid --encrypt -o release
  qtesla keygen -a ML-DSA-65 -o standard")]
pub struct Keygen {
    /// The parameter set; `qtesla params` lists them
    #[arg(short, long, value_name = "SET", default_value = "qTESLA-p-III")]
    algorithm: Algorithm,

    /// Write NAME.key (secret) and NAME.pub (public)
    #[arg(short, long, value_name = "NAME", default_value = "qtesla")]
    output: PathBuf,

    /// Protect the secret key with a passphrase
    #[arg(long)]
    encrypt: bool,

    /// Add an Ed25519 key, so that a forger has to break both (recommended for qTESLA)
    #[arg(long)]
    hybrid: bool,
}

impl Keygen {
    pub fn run(self, context: &Context) -> Outcome {
        let algorithm =
            if self.hybrid { self.algorithm.with_ed25519().map_err(Failure::usage)? } else { self.algorithm };
        let (files, writer) = (KeyPairFiles::named(&self.output)?, writer(&context.passphrase_file));
        files.check_are_free(&writer)?;
        secret_key::forbid_core_dumps()?;
        let passphrase = passphrase::for_new_key(context, self.encrypt)?;
        let key = progress::during("generating the key", || SigningKey::generate(algorithm))?;
        files.write_both(&key, passphrase, context, &writer)?;
        // A standard set is chosen so that other software can read the key, which a hybrid would prevent.
        if algorithm.status() != Status::Standard && !algorithm.is_hybrid() && algorithm.with_ed25519().is_ok() {
            print::hint("for real releases use --hybrid, which adds an Ed25519 signature");
        }
        Ok(())
    }
}
