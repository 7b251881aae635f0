use std::path::PathBuf;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::{place, writer};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::key_format::{Format, hex_line};
use crate::cli::secrets::secret_key;
use crate::cli::terminal::warnings;
use crate::files::disk::{Limit, Output};
use crate::files::format::to_pem;
use crate::files::format::{SecretKeyFile, Summary};
use crate::{Kind, VerifyingKey, Zeroizing};

/// Convert a key into a format that other programs read
///
/// A secret key is written unencrypted. Hybrid keys cannot be exported.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla export -o release.bin release.pub
  qtesla export --format pem -o release.pem release.pub")]
pub struct Export {
    /// The format to write
    #[arg(long, default_value = "raw", ignore_case = true)]
    format: Format,

    /// Write the key to this file (- for standard output)
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    /// A file with one public or secret key
    #[arg(value_name = "KEYFILE")]
    file: PathBuf,
}

impl Export {
    pub fn run(self, context: &Context) -> Outcome {
        secret_key::forbid_core_dumps()?;
        let text = place(&self.file).read(Limit::KEY_OR_SIGNATURE)?;
        let writer = writer(context.passphrase_file.iter().chain([&self.file]));
        let as_der = matches!(self.format, Format::Der | Format::Pem);
        let is_secret =
            Self::is_secret(&FileKind::PublicKey.explain(&self.file, &text, crate::files::format::inspect(&text))?)
                .about(&self.file)?;
        let (output, bytes) = if is_secret {
            let key = secret_key::unlock(context, &SecretKeyFile::parse(&text).about(&self.file)?, &self.file)?;
            (Output::secret(place(&self.output)), if as_der { key.to_der() } else { key.to_bytes() })
        } else {
            let key = VerifyingKey::from_armor(&text).about(&self.file)?;
            (
                Output::public(place(&self.output)),
                if as_der { key.to_der() } else { Ok(key.as_bytes().into()) }.map(Zeroizing::new),
            )
        };
        let bytes = bytes.about(&self.file)?;
        let bytes = match self.format {
            Format::Raw | Format::Der => bytes,
            Format::Hex => hex_line(&bytes),
            Format::Pem => to_pem(if is_secret { Kind::SecretKey } else { Kind::PublicKey }, &bytes),
        };
        warnings::show(&writer.write(&[(&output, &bytes)])?, false);
        Ok(())
    }

    fn is_secret(blocks: &[Summary]) -> Outcome<bool> {
        let keys: Vec<_> = blocks.iter().filter(|block| block.kind != Kind::Signature).collect();
        match &keys[..] {
            [] => Err(Failure::malformed("this is a signature, but a key is needed")),
            [key] if key.algorithm.is_hybrid() => Err(Failure::malformed(
                "this is a hybrid key, which cannot be exported because no other software reads it",
            )),
            [key] => Ok(key.kind == Kind::SecretKey),
            _ => Err(Failure::malformed(format_args!(
                "the file contains {} keys, but exactly one is needed",
                keys.len()
            ))),
        }
    }
}
