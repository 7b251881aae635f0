//! A key that is elsewhere, and what is likely wrong with an answer that is not its signature.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use crate::encoding::form::Form;
use crate::error::Cause;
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
        let answer = sign(message).map_err(|cause| Error::new(Cause::Signer, format!("the signer failed: {cause}")))?;
        if !verifies(&answer) {
            return Err(wrong_answer(&answer, algorithm, verifies));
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
    Error::new(Cause::Signer, "the signer failed earlier, so it was not run again")
}

/// It quotes nothing, since a wrong command can print a secret.
fn wrong_answer(answer: &[u8], algorithm: Algorithm, verifies: impl Fn(&[u8]) -> bool) -> Error {
    let returned = |what: &str| Error::new(Cause::Signer, format!("the signer returned {what}"));
    let (length, needed) = (answer.len(), algorithm.signature_len());
    let form = Form::of(answer);
    if answer.trim_ascii().is_empty() {
        returned("nothing").with_hint("make it write the signature to standard output")
    } else if length > needed && (verifies(&answer[..needed]) || verifies(&answer[length - needed..])) {
        let extra = length - needed;
        let bytes = if extra == 1 { "byte" } else { "bytes" };
        returned(&format!("the signature with {extra} extra {bytes}, such as a prompt or a newline"))
            .with_hint("make it write only the signature")
    } else if form == Form::Json {
        returned("JSON").with_hint("extract the signature from it, and decode that")
    } else if length > needed && form == Form::Hex {
        returned("hexadecimal digits").with_hint("decode them, for example with xxd -r -p")
    } else if length > needed && form == Form::Base64 {
        returned("base64").with_hint("decode it, for example with base64 -d")
    } else if answer.is_ascii() {
        returned("text instead of a binary signature")
    } else if length == needed {
        returned("a signature that does not verify with this public key").with_hint(
            "check that it uses the same key, signs the message itself and not a digest, and uses no context",
        )
    } else {
        let fitting = Algorithm::all().find(|set| set.signature_len() == length);
        returned(&format!("{length} bytes, but a signature of {algorithm} has {needed}"))
            .explained(|_| fitting.map(|set| format!("check whether its key is for {set}")))
    }
}
