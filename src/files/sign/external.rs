//! A key that is elsewhere, and what is likely wrong with an answer that is not its signature.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::encoding::form::Form;
use crate::{Algorithm, Error, Result};

type Sign = Box<dyn FnMut(&[u8]) -> std::result::Result<Vec<u8>, String> + Send>;

/// It is empty once it has failed, since a token locks after a few wrong PINs.
pub(super) struct External(Mutex<Option<Sign>>);

impl External {
    pub(super) fn new(sign: Sign) -> Self {
        Self(Mutex::new(Some(sign)))
    }

    pub(super) fn check_has_not_failed(&self) -> Result<()> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).as_ref().map(drop).ok_or_else(failed_before)
    }

    /// Gives only a signature that `verifies`.
    pub(super) fn sign(
        &self,
        message: &[u8],
        algorithm: Algorithm,
        verifies: impl Fn(&[u8]) -> bool,
    ) -> Result<Vec<u8>> {
        let mut turn = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let mut sign = turn.take().ok_or_else(failed_before)?;
        let answer = sign(message).map_err(|cause| Error::Signer(format!("the signer failed: {cause}")))?;
        if !verifies(&answer) {
            return Err(Error::Signer(format!("the signer returned {}", described(&answer, algorithm, verifies))));
        }
        *turn = Some(sign);
        Ok(answer)
    }
}

impl fmt::Debug for External {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("External")
    }
}

fn failed_before() -> Error {
    Error::Signer("the signer failed earlier, so it was not run again".into())
}

/// It quotes nothing, since a wrong command can print a secret.
fn described(answer: &[u8], algorithm: Algorithm, verifies: impl Fn(&[u8]) -> bool) -> String {
    let (length, needed) = (answer.len(), algorithm.signature_len());
    let form = Form::of(answer);
    if answer.trim_ascii().is_empty() {
        "nothing; make it write the signature to standard output".into()
    } else if length > needed && (verifies(&answer[..needed]) || verifies(&answer[length - needed..])) {
        let extra = length - needed;
        let bytes = if extra == 1 { "byte" } else { "bytes" };
        format!(
            "the signature with {extra} extra {bytes}, such as a prompt or a newline; make it write only the signature"
        )
    } else if form == Form::Json {
        "JSON; extract the signature from it, and decode that".into()
    } else if length > needed && form == Form::Hex {
        "hexadecimal digits; decode them, for example with xxd -r -p".into()
    } else if length > needed && form == Form::Base64 {
        "base64; decode it, for example with base64 -d".into()
    } else if answer.is_ascii() {
        "text instead of a binary signature".into()
    } else if length == needed {
        "a signature that does not verify with this public key; check that it uses the same key, \
         signs the message itself and not a digest, and uses no context"
            .into()
    } else {
        let fitting = Algorithm::all().find(|set| set.signature_len() == length);
        let hint = fitting.map_or(String::new(), |set| format!("; check whether its key is for {set}"));
        format!("{length} bytes, but a signature of {algorithm} has {needed}{hint}")
    }
}
