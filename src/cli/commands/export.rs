use std::path::PathBuf;

use clap::{Args, ValueEnum};
use qtesla::files::{self, SecretKeyFile};
use qtesla::{Kind, VerifyingKey, Zeroizing};

use crate::cli::arguments::Context;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::file_id::Inputs;
use crate::cli::input::{self, Limit};
use crate::cli::output::{Content, Output};
use crate::cli::secret_key;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// The packed key's bytes
    Raw,
    /// The same in hexadecimal
    Hex,
    /// SubjectPublicKeyInfo or PKCS#8, as Bouncy Castle writes them
    Der,
}

/// Write a key in the form that other qTESLA software reads
///
/// A secret key is written without protection. Hybrid keys have no such form.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla export -o release.bin release.pub
  qtesla export --format der -o release.der release.pub")]
pub struct Export {
    /// The form to write
    #[arg(long, default_value = "raw", ignore_case = true)]
    format: Format,

    /// Write it here, or to standard output for -
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    output: PathBuf,

    /// A file with one public or secret key
    #[arg(value_name = "KEYFILE")]
    file: PathBuf,
}

impl Export {
    pub fn run(self, context: &Context) -> Outcome {
        secret_key::forbid_core_dumps()?;
        let text = input::read(&self.file, Limit::KEY_OR_SIGNATURE)?;
        let inputs = Inputs::of(context.passphrase_file.iter().chain([&self.file]));
        let as_der = self.format == Format::Der;
        let (output, bytes) = if self.is_secret(&text).about(&self.file)? {
            let key = secret_key::unlock(context, &SecretKeyFile::parse(&text).about(&self.file)?, &self.file)?;
            (Output::secret(&self.output, &inputs), if as_der { key.to_der() } else { key.to_bytes() })
        } else {
            let key = VerifyingKey::from_armor(&text).about(&self.file)?;
            (
                Output::public(&self.output, &inputs),
                if as_der { key.to_der() } else { Ok(key.as_bytes().into()) }.map(Zeroizing::new),
            )
        };
        let bytes = bytes.about(&self.file)?;
        output.write(&if self.format == Format::Hex { hex_line(&bytes) } else { bytes })
    }

    fn is_secret(&self, text: &[u8]) -> Outcome<bool> {
        let keys: Vec<_> = files::inspect(text)?.into_iter().filter(|block| block.kind != Kind::Signature).collect();
        match &keys[..] {
            [] => Err(Failure::trouble("it is a signature, but a key is needed")),
            [key] if key.algorithm.is_hybrid() => {
                Err(Failure::trouble("it is a hybrid key, which no other software reads"))
            }
            [key] => Ok(key.kind == Kind::SecretKey),
            _ => Err(Failure::trouble(format_args!("it holds {} keys, but one is needed", keys.len()))),
        }
    }
}

/// Lower-case digits and a line end, made in constant time.
pub fn hex_line(bytes: &[u8]) -> Content {
    let mut line = Zeroizing::new(vec![b'\n'; 2 * bytes.len() + 1]);
    base16ct::lower::encode(bytes, &mut line).expect("there is room for two digits a byte");
    line
}
