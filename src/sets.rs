//! What `qtesla params` and `qtesla bench` need to know about a set beyond the public API.

use crate::core::newhope;
use crate::core::scheme::{About, Lwe};
use crate::core::steps::Step;
use crate::{Algorithm, Engine, Result, kex};

/// A parameter set of any scheme.
#[derive(Clone, Copy, PartialEq)]
pub enum ParameterSet {
    /// For signing.
    Signature(Algorithm),
    /// For key exchange.
    Exchange(kex::Algorithm),
}

impl ParameterSet {
    /// The error is that of the sets for signing, which names the closest.
    pub fn parse(name: &str) -> Result<Self> {
        name.parse().map(Self::Exchange).or_else(|_| name.parse().map(Self::Signature))
    }

    pub fn name(self) -> String {
        match self {
            Self::Signature(set) => set.to_string(),
            Self::Exchange(set) => set.to_string(),
        }
    }

    pub fn for_signing(self) -> Option<Algorithm> {
        if let Self::Signature(set) = self { Some(set) } else { None }
    }

    /// Its constant facts. A hybrid has those of its lattice half.
    pub(crate) fn about(self) -> &'static About {
        match self {
            Self::Signature(set) => set.scheme().about(),
            Self::Exchange(set) => &set.params().about,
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
