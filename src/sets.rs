//! What `qtesla params` and `qtesla bench` need to know about a set beyond the public API.

use crate::core::newhope;
use crate::core::scheme::Lwe;
use crate::core::steps::Step;
use crate::{Algorithm, Engine, kex};

/// A parameter set of any scheme.
#[derive(Clone, Copy, PartialEq)]
pub enum ParameterSet {
    /// For signing.
    Signature(Algorithm),
    /// For key exchange.
    Exchange(kex::Algorithm),
}

impl ParameterSet {
    /// The security that the authors claim for the scheme.
    pub fn claimed_security(self) -> &'static str {
        match self {
            Self::Signature(set) => set.claimed_security(),
            Self::Exchange(set) => set.params().claimed_security,
        }
    }

    /// The authors' estimate for the lattice problem alone, where that is another figure than their claim.
    pub fn lattice_hardness(self) -> Option<&'static str> {
        match self {
            Self::Signature(set) => set.scheme().lattice_hardness(),
            Self::Exchange(set) => set.params().lattice_hardness,
        }
    }

    /// The problem of finding the secret key from the public key.
    pub fn key_recovery(self) -> Lwe {
        match self {
            Self::Signature(set) => set.scheme().key_recovery(),
            Self::Exchange(set) => set.params().key_recovery(),
        }
    }

    /// The set's numbers, under the names that its paper gives them.
    pub fn parameters(self) -> Vec<(&'static str, f64)> {
        match self {
            Self::Signature(set) => set.parameters(),
            Self::Exchange(set) => set.params().parameters(),
        }
    }

    /// The steps of its operations, to be timed on one thread. A set from another crate has none.
    pub fn steps(self, engine: &Engine) -> Vec<Step> {
        match self {
            Self::Signature(set) => set.scheme().steps(engine),
            Self::Exchange(set) => newhope::steps::all(set.params(), engine.kernels),
        }
    }
}
