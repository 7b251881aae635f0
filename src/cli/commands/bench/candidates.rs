//! What `-a` can name, and the operations that it comes to.

use std::rc::Rc;

use crate::{Algorithm, Engine, SigningKey, kex};
use ed25519_dalek::Signer;
use serde::Serialize;

use super::counter::time;
use super::operations::{self, Messages, Operation, numbered};
use super::turns::Iteration;

const ED25519: &str = "Ed25519";

#[derive(Clone, Copy, PartialEq)]
pub enum Set {
    Signature(Algorithm),
    Exchange(kex::Algorithm),
    Ed25519,
}

#[derive(Clone)]
pub struct Sets(pub Vec<Set>);

impl Sets {
    pub fn of_qtesla() -> Self {
        Self(Algorithm::all().filter(|set| set.to_string().starts_with("qTESLA-")).map(Set::Signature).collect())
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        if text.eq_ignore_ascii_case("all") {
            let signatures = Algorithm::all().map(Set::Signature).chain([Set::Ed25519]);
            return Ok(Self(signatures.chain(kex::Algorithm::all().map(Set::Exchange)).collect()));
        }
        if text.eq_ignore_ascii_case(ED25519) {
            return Ok(Self(vec![Set::Ed25519]));
        }
        let set = text.parse().map(Set::Exchange).or_else(|_| text.parse().map(Set::Signature));
        set.map(|set| Self(vec![set]))
            .map_err(|error| format!("{error} (bench also accepts {ED25519}, NewHope, NewHope-Tor, JarJar and all)"))
    }
}

/// One operation of one set on one back end.
pub struct Candidate {
    pub algorithm: String,
    /// Ours, or the crate of a peer.
    pub backend: &'static str,
    pub threads: usize,
    pub operation: &'static str,
    pub iteration: Iteration,
    /// The key, if the operation signs with one of the library's.
    pub signer: Option<Rc<SigningKey>>,
    pub kernel: Option<Kernel>,
}

/// How a step of `--kernels` is timed.
#[derive(Clone, Copy, Serialize)]
pub struct Kernel {
    /// The calls in each timing. The figures are for one of them.
    pub batch: u32,
    /// The work that one call does.
    pub covers: &'static str,
}

impl Set {
    pub fn name(self) -> String {
        match self {
            Self::Signature(algorithm) => algorithm.to_string(),
            Self::Exchange(algorithm) => algorithm.to_string(),
            Self::Ed25519 => ED25519.into(),
        }
    }

    /// The crate that computes it, unless this one does.
    pub fn provider(self) -> Option<&'static str> {
        match self {
            Self::Signature(algorithm) => algorithm.provider(),
            Self::Exchange(_) => None,
            Self::Ed25519 => Some("ed25519-dalek"),
        }
    }

    pub fn candidates(self, messages: Messages, engines: &[Engine]) -> Vec<Candidate> {
        let key = if let Self::Signature(algorithm) = self { Some(Rc::new(operations::key(algorithm))) } else { None };
        let provider = self.provider();
        // A peer chooses its own code, runs on one thread, and has no prepared keys.
        let is_peer = provider.is_some();
        let mut candidates = Vec::new();
        for engine in &engines[..if is_peer { 1 } else { engines.len() }] {
            let operations = match (self, &key) {
                (Self::Exchange(algorithm), _) => operations::of_exchange(algorithm, engine),
                (_, Some(key)) => operations::of_signatures(key, messages, engine),
                (_, None) => of_ed25519(messages),
            };
            for (operation, iteration) in
                operations.into_iter().filter(|(name, _)| !(is_peer && name.ends_with("-prepared")))
            {
                candidates.push(Candidate {
                    algorithm: self.name(),
                    backend: provider.unwrap_or(engine.backend().name()),
                    threads: if is_peer { 1 } else { engine.threads() },
                    operation,
                    iteration,
                    signer: key.clone().filter(|_| operation.starts_with("sign")),
                    kernel: None,
                });
            }
        }
        candidates
    }
}

fn of_ed25519(messages: Messages) -> Vec<Operation> {
    let key = ed25519_dalek::SigningKey::from_bytes(&[1; 32]);
    let signer = key.clone();
    let verify = move |i| {
        let (public, signature) = (key.verifying_key().to_bytes(), key.sign(&messages.number(i)));
        // From the packed key, as for every other scheme.
        let verify =
            |message: &[u8]| ed25519_dalek::VerifyingKey::from_bytes(&public)?.verify_strict(message, &signature);
        messages.time(i, |message| verify(message).expect("an honest signature does not fail"))
    };
    vec![
        ("keygen", Box::new(|i| time(|| ed25519_dalek::SigningKey::from_bytes(&numbered(i))).0)),
        ("sign", Box::new(move |i| messages.time(i, |message| signer.sign(message)))),
        ("verify", Box::new(verify)),
    ]
}
