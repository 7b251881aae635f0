//! Signing through the command of `--signer`, for a key that never comes to us.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::{passphrase, pasted};
use crate::cli::disk::file_kind::{ExpectedKind, FileKind};
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::child::{self, OutputSize};
use crate::cli::terminal::progress;
use crate::files::FileSigner;
use crate::{VerifyingKey, Zeroizing};

const MESSAGE: &str = "QTESLA_MESSAGE";
/// Room for any signature in any encoding, so that the encoding can be named.
const MOST_OUTPUT: usize = 1 << 20;

pub fn signer(public_key: &Path, script: OsString) -> Outcome<FileSigner> {
    pasted::refuse_as_path(public_key)?;
    let mut is_secret = false;
    let key = FileKind::PublicKey.read(public_key, |text| {
        is_secret = holds_secret_key(text);
        VerifyingKey::from_armor(text)
    });
    if is_secret {
        return Err(Failure::usage("with --signer, -k takes the public key, but this is a secret key"));
    }
    let key = key?;
    let size = OutputSize { expected: key.algorithm().signature_len(), limit: MOST_OUTPUT };
    Ok(FileSigner::external(&key, move |message| sign(&script, message, size)))
}

/// In our form or in another program's.
fn holds_secret_key(text: &[u8]) -> bool {
    let upper = Zeroizing::new(text.to_ascii_uppercase());
    FileKind::all_of(text).contains(&FileKind::SecretKey) || memchr::memmem::find(&upper, b"PRIVATE KEY-----").is_some()
}

fn sign(script: &OsStr, message: &[u8], size: OutputSize) -> Result<Vec<u8>, String> {
    let mut command = child::shell(script);
    command.env_remove(pasted::VARIABLE).env_remove(passphrase::VARIABLE);
    let ran = progress::hidden(|| child::run(command, MESSAGE, message, size));
    let (status, output) = ran.map_err(|error| format!("the command could not be run: {error}"))?;
    match status.code() {
        _ if output.len() > MOST_OUTPUT => Err("it printed more than 1 MiB, which is too much for a signature".into()),
        Some(0) => Ok(output),
        Some(126) => Err("the command is not executable (status 126)".into()),
        Some(127) => Err("the command was not found (status 127)".into()),
        _ => Err(format!("the command ended with {status}")),
    }
}
