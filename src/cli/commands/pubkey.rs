use std::path::PathBuf;

use clap::Args;

use super::key_pair;
use crate::cli::context::Context;
use crate::cli::disk::paths::{place, writer};
use crate::cli::failure::Outcome;
use crate::cli::secrets::secret_key::KeyOption;
use crate::files::disk::Output;

/// Print the public key of a secret key
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla pubkey -k release.key -o release.pub")]
pub struct Pubkey {
    #[command(flatten)]
    key: KeyOption,

    /// Write the public key to this file (- for standard output)
    #[arg(short, long, value_name = "PUB", default_value = "-")]
    output: PathBuf,
}

impl Pubkey {
    pub fn run(self, context: &Context) -> Outcome {
        let key = self.key.load(context)?;
        key_pair::check_makes_a_pair(&self.output, key.verifying_key())?;
        let public = key.verifying_key().to_armor();
        let writer = writer(self.key.key.iter().chain(&context.passphrase_file));
        writer.write(&[(&Output::public(place(&self.output)), public.as_bytes())])?;
        Ok(())
    }
}
