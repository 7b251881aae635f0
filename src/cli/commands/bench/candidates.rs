//! What is timed: each operation of each set on each back end.

use std::rc::Rc;

use serde::Serialize;

use super::inputs::Inputs;
use super::operations::{self, Iteration, Operation};
use super::sets::Set;
use crate::sets::ParameterSet;
use crate::{Algorithm, Backend, Engine, SigningKey};

pub struct Candidate {
    pub set: Set,
    pub backend: &'static str,
    pub threads: usize,
    pub operation: Operation,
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

impl Candidate {
    pub fn new(set: Set, backend: &'static str, (operation, iteration): (Operation, Iteration)) -> Self {
        Self { set, backend, threads: 1, operation, iteration, signer: None, kernel: None }
    }
}

pub fn of_operations(set: Set, inputs: Inputs, engines: &[Engine]) -> Vec<Candidate> {
    match set {
        Set::Listed(ParameterSet::Signature(algorithm)) => of_signatures(algorithm, inputs, engines),
        Set::Listed(ParameterSet::Exchange(algorithm)) => {
            let mut candidates = Vec::new();
            for engine in engines {
                for timed in operations::of_exchange(algorithm, inputs, engine) {
                    let candidate = Candidate::new(set, engine.backend().name(), timed);
                    candidates.push(Candidate { threads: engine.threads(), ..candidate });
                }
            }
            candidates
        }
        // Its crate chooses its own code, so that is shown instead of the back end.
        Set::Ed25519 => {
            let provider = set.facts().provider.unwrap_or_default();
            operations::of_ed25519(inputs).into_iter().map(|timed| Candidate::new(set, provider, timed)).collect()
        }
    }
}

fn of_signatures(algorithm: Algorithm, inputs: Inputs, engines: &[Engine]) -> Vec<Candidate> {
    let set = Set::of(algorithm);
    let key = Rc::new(SigningKey::from_seed(algorithm, &inputs.signing_seed()));
    let mut candidates: Vec<Candidate> = Vec::new();
    for engine in engines {
        // ML-DSA's crate has no code for AVX-512, no threads and no prepared keys.
        let backend = match engine.backend() {
            Backend::Avx512 if set.is_ml_dsa() => Backend::Avx2.name(),
            backend => backend.name(),
        };
        if candidates.iter().any(|earlier| earlier.backend == backend) {
            continue;
        }
        for (operation, iteration) in operations::of_signatures(&key, inputs, engine) {
            if operation.is_prepared && set.is_ml_dsa() {
                continue;
            }
            candidates.push(Candidate {
                threads: if set.is_ml_dsa() { 1 } else { engine.threads() },
                signer: operation.retries.then(|| Rc::clone(&key)),
                ..Candidate::new(set, backend, (operation, iteration))
            });
        }
    }
    candidates
}
