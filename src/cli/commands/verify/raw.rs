//! `verify --raw`. A bare signature does not name its key, so each trusted key is tried.

use std::path::Path;
use std::sync::OnceLock;

use qtesla::files::TrustedKeys;
use qtesla::{Algorithm, Error, MessageStream, PreparedVerifyingKey, Signature, VerifyingKey};

use super::report::Signer;
use crate::cli::failure::{About, Failure, Outcome};
use crate::cli::input::{self, Input, Limit};
use crate::cli::progress::Progress;

pub struct Keys<'a>(Vec<(&'a VerifyingKey, OnceLock<(PreparedVerifyingKey, Signer)>)>);

impl<'a> Keys<'a> {
    pub fn of(trusted: &'a TrustedKeys) -> Outcome<Self> {
        let (usable, others): (Vec<_>, Vec<_>) = trusted.keys().partition(|key| key.algorithm().can_stream());
        if let ([], [key, ..]) = (&usable[..], &others[..]) {
            MessageStream::new(key.algorithm())?;
        }
        Ok(Self(usable.into_iter().map(|key| (key, OnceLock::new())).collect()))
    }

    pub fn verify(&self, path: &Path, signature_path: &Path, progress: &Progress) -> Outcome<Vec<Signer>> {
        let mut content = Input::open(path)?;
        let signature = Signature::from(&input::read(signature_path, Limit::KEY_OR_SIGNATURE)?[..]);
        let length = signature.as_bytes().len();
        let fits = |algorithm: &Algorithm| {
            algorithm.signature_len() == length && self.0.iter().any(|(key, _)| key.algorithm() == *algorithm)
        };
        let algorithms: Vec<_> = Algorithm::all().filter(fits).collect();
        if algorithms.is_empty() {
            let cause = format!("no trusted key makes raw signatures of this length, {length} bytes");
            return Err(Failure::rejected(cause)).about(signature_path);
        }

        let mut messages =
            algorithms.iter().map(|&algorithm| MessageStream::new(algorithm)).collect::<Result<Vec<_>, _>>()?;
        content.feed(&mut messages, |bytes| progress.advance(bytes)).about(path)?;
        let mut failure = Error::InvalidSignature;
        for (algorithm, message) in algorithms.into_iter().zip(messages) {
            for (key, prepared) in self.0.iter().filter(|(key, _)| key.algorithm() == algorithm) {
                let (prepared, signer) = prepared.get_or_init(|| (key.prepare(), signer_of(key)));
                match prepared.verify_stream(message.clone(), &signature) {
                    Ok(()) => return Ok(vec![signer.clone()]),
                    Err(error) => failure = error,
                }
            }
        }
        Err(Failure::rejected(failure)).about(path)
    }
}

fn signer_of(key: &VerifyingKey) -> Signer {
    Signer {
        algorithm: key.algorithm().to_string(),
        fingerprint: key.fingerprint().to_string(),
        claims: Default::default(),
    }
}
