use std::path::PathBuf;

use clap::Args;

use super::key_pair::KeyPairFiles;
use crate::cli::context::Context;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths::writer;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::secrets::key_format::Format;
use crate::cli::secrets::passphrase::NewKeyOptions;
use crate::cli::secrets::secret_key;
use crate::encoding::form::{Form, from_base64, from_hex, is_printable};
use crate::error::Cause;
use crate::files::format::Container;
use crate::{Algorithm, SigningKey, VerifyingKey};

/// Convert another program's key into qtesla key files
///
/// Writes NAME.pub, and also NAME.key if the input is a secret key. Prints the key's fingerprint. A key
/// that is inconsistent, or has values out of range, is refused. A secret key gets a passphrase as in keygen.
#[derive(Args)]
#[command(after_help = "\
Examples:
  qtesla import -a p-I -o theirs public.bin
  qtesla import -o java private.pem")]
pub struct Import {
    /// The input format; der and pem each accept both [default: detect raw, DER, PEM or base64]
    #[arg(long, ignore_case = true)]
    format: Option<Format>,

    /// The key's parameter set [default: qTESLA-p-III, or the set named in DER or PEM]
    #[arg(short, long, value_name = "SET")]
    algorithm: Option<Algorithm>,

    /// Write NAME.pub, and NAME.key for a secret key
    #[arg(short, long, value_name = "NAME")]
    output: PathBuf,

    #[command(flatten)]
    protection: NewKeyOptions,

    /// The public or secret key, or - for standard input
    #[arg(value_name = "FILE")]
    file: PathBuf,
}

enum Key {
    Public(VerifyingKey),
    Secret(SigningKey),
}

impl Import {
    pub fn run(self, context: &Context) -> Outcome {
        if self.algorithm.is_some_and(Algorithm::is_hybrid) {
            return Err(Failure::usage("a hybrid key cannot be imported, because it has no raw format"));
        }
        let files = KeyPairFiles::named(&self.output)?;
        secret_key::forbid_core_dumps()?;
        let key = secret_key::read(FileKind::ForeignKey, &self.file, |bytes| match self.format {
            Some(Format::Raw) => self.unpack(bytes),
            Some(Format::Hex) => self.unpack(&from_hex(bytes).ok_or_else(not_hexadecimal)?),
            Some(Format::Der | Format::Pem) => self.decode(bytes),
            None => self.recognize(bytes),
        })?;
        let writer = writer(context.passphrase_file.iter().chain([&self.file]));
        match key {
            Key::Public(_) if self.protection.encrypt => {
                Err(Failure::usage("--encrypt is for secret keys, but this is a public key"))
            }
            Key::Public(key) => files.write_public(&key, &writer),
            Key::Secret(key) => {
                let passphrase = files.prepare(Some(&key), &self.protection, context, &writer)?;
                files.write_both(&key, passphrase, context, &writer)?;
                self.protection.note_if_variable_was_used(context);
                Ok(())
            }
        }
    }

    fn recognize(&self, bytes: &[u8]) -> Outcome<Key> {
        // A packed secret key is not examined further, so that its bytes steer nothing.
        if Some(bytes.len()) == self.algorithm.unwrap_or_default().secret_key_len() {
            match self.unpack(bytes) {
                Err(_) if !is_printable(bytes) => {}
                key_or_text => return key_or_text,
            }
        }
        match Form::of(bytes) {
            Form::Pem => self.decode(bytes),
            // A short sentence can have the letters of a seed in base64.
            Form::Base64 if bytes.len() < 64 && bytes.trim_ascii().contains(&b' ') => Err(only_text()),
            Form::Base64 => self.unpack_or_decode(&from_base64(bytes).ok_or_else(damaged_base64)?),
            Form::Hex => Err(Failure::malformed("the file is in hexadecimal").with_hint("add --format hex")),
            Form::Json => Err(Failure::malformed("the file is JSON, not a key")
                .with_hint("save the key's value in a file of its own, and import that")),
            Form::Der | Form::Text | Form::Binary => self.unpack_or_decode(bytes),
        }
    }

    /// A packed key can start like DER by chance, and any bytes of the right length are an ML-DSA key.
    fn unpack_or_decode(&self, bytes: &[u8]) -> Outcome<Key> {
        match self.unpack(bytes) {
            Ok(Key::Public(_)) if Container::of(bytes).is_some() => self.decode(bytes),
            Err(_) if Form::of(bytes) == Form::Der => self.decode(bytes),
            unpacked => unpacked,
        }
    }

    /// The length tells a public key from a secret one.
    fn unpack(&self, packed: &[u8]) -> Outcome<Key> {
        let (algorithm, length) = (self.algorithm.unwrap_or_default(), packed.len());
        let has_size_of_key = length == algorithm.public_key_len() || Some(length) == algorithm.secret_key_len();
        // Any bytes of the right length are an ML-DSA key, even an error message.
        if has_size_of_key && self.format.is_none() && is_printable(packed) {
            return Err(only_text());
        }
        if length == algorithm.public_key_len() {
            return Ok(Key::Public(VerifyingKey::from_bytes(algorithm, packed)?));
        }
        if Some(length) == algorithm.secret_key_len() {
            return Ok(Key::Secret(SigningKey::from_bytes(algorithm, packed)?));
        }
        let (public, secret) = (algorithm.public_key_len(), algorithm.secret_key_len().unwrap_or_default());
        let fits = |set: &Algorithm| set.public_key_len() == length || set.secret_key_len() == Some(length);
        let fitting: Vec<_> = Algorithm::all().filter(fits).map(|set| format!("-a {set}")).collect();
        let remedy =
            if fitting.is_empty() { "check -a and --format".into() } else { format!("try {}", fitting.join(" or ")) };
        let cause = format!(
            "the key has {length} bytes, but for {algorithm} a public key has {public} and a secret key {secret}"
        );
        Err(Failure::malformed(cause).with_hint(remedy))
    }

    fn decode(&self, der: &[u8]) -> Outcome<Key> {
        let (algorithm, key) = match SigningKey::from_der(der) {
            Err(error) if error.cause() == Cause::WrongKind => {
                VerifyingKey::from_der(der).map(|key| (key.algorithm(), Key::Public(key)))?
            }
            secret => secret.map(|key| (key.algorithm(), Key::Secret(key)))?,
        };
        match self.algorithm {
            Some(asked) if asked != algorithm => {
                Err(Failure::malformed(format_args!("this key is for {algorithm}, but -a asks for {asked}")))
            }
            _ => Ok(key),
        }
    }
}

fn only_text() -> Failure {
    Failure::malformed("the file holds text, such as an error message, instead of a key")
        .with_hint("if these bytes really are the key, add --format raw")
}

fn not_hexadecimal() -> Failure {
    Failure::malformed("the file must contain only pairs of hexadecimal digits and white space")
}

fn damaged_base64() -> Failure {
    Failure::malformed("the file looks like base64, but characters were lost, added or changed")
}
