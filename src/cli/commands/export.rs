use std::path::PathBuf;

use clap::Args;

use crate::cli::context::Context;
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::disk::paths::{place, writer};
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::secrets::key_format::{Format, PLAIN_KEY_HINT, hex_line};
use crate::cli::secrets::{pasted, secret_key};
use crate::files::disk::{Limit, Output};
use crate::files::format::to_pem;
use crate::files::format::{SecretKeyFile, Summary};
use crate::{Kind, VerifyingKey, Zeroizing};

/// Convert a key into a format that other programs read
///
/// A secret key is written unencrypted, and needs -o. Hybrid keys, such as keygen's default, cannot be
/// exported.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla export -o release.bin release.pub
  qtesla export --format pem -o release.pem release.pub")]
pub struct Export {
    /// The format to write
    #[arg(long, default_value = "raw", ignore_case = true)]
    format: Format,

    /// Write the key to this file (- for standard output, the default for a public key)
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,

    /// A file with one public or secret key
    #[arg(value_name = "KEYFILE")]
    file: PathBuf,
}

impl Export {
    pub fn run(self, context: &Context) -> Outcome {
        secret_key::forbid_core_dumps()?;
        pasted::refuse_as_path(&self.file)?;
        let text = place(&self.file).read(Limit::KEY_OR_SIGNATURE)?;
        let writer = writer(context.passphrase_file.iter().chain([&self.file]));
        let as_der = matches!(self.format, Format::Der | Format::Pem);
        let is_secret =
            Self::is_secret(&FileKind::PublicKey.explain(&self.file, &text, crate::files::format::inspect(&text))?)
                .about(&self.file)?;
        let output = match &self.output {
            Some(path) => place(path),
            None if is_secret => {
                return Err(Failure::usage("this would print a secret key, unencrypted")
                    .with_hint("name a file with -o, or use -o - to print it"));
            }
            None => place("-"),
        };
        let (output, bytes) = if is_secret {
            let key = secret_key::unlock(context, &SecretKeyFile::parse(&text).about(&self.file)?, &self.file)?;
            (Output::secret(output), if as_der { key.to_der() } else { key.to_bytes() })
        } else {
            let key = VerifyingKey::from_armor(&text).about(&self.file)?;
            (Output::public(output), if as_der { key.to_der() } else { Ok(key.as_bytes().into()) }.map(Zeroizing::new))
        };
        let bytes = bytes.about(&self.file)?;
        let bytes = match self.format {
            Format::Raw | Format::Der => bytes,
            Format::Hex => hex_line(&bytes),
            Format::Pem => to_pem(if is_secret { Kind::SecretKey } else { Kind::PublicKey }, &bytes),
        };
        Ok(writer.write(&[(&output, &bytes)])?)
    }

    fn is_secret(blocks: &[Summary]) -> Outcome<bool> {
        let keys: Vec<_> = blocks.iter().filter(|block| block.kind != Kind::Signature).collect();
        match &keys[..] {
            [] => Err(Failure::malformed("this is a signature, but a key is needed")),
            [key] if key.algorithm.is_hybrid() => Err(Failure::malformed(
                "this is a hybrid key, which cannot be exported because no other software reads it",
            )
            .with_hint(PLAIN_KEY_HINT)),
            [key] => Ok(key.kind == Kind::SecretKey),
            _ => Err(Failure::malformed(format_args!(
                "the file contains {} keys, but exactly one is needed",
                keys.len()
            ))),
        }
    }
}
