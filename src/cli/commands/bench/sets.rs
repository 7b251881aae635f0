//! What `-a` can name, and the facts that stand beside its results.

use ed25519_dalek::{PUBLIC_KEY_LENGTH, SIGNATURE_LENGTH};
use serde::Serialize;

use crate::keys::loosely;
use crate::sets::ParameterSet;
use crate::{Algorithm, Status, kex};

const ED25519: &str = "Ed25519";

#[derive(Clone, Copy, PartialEq)]
pub enum Set {
    Listed(ParameterSet),
    Ed25519,
}

#[derive(Clone)]
pub struct Sets(pub Vec<Set>);

impl Sets {
    /// The sets of the default set's scheme.
    pub fn of_qtesla() -> Self {
        Self::of_family(Set::of(Algorithm::default()).family())
    }

    fn of_family(name: &str) -> Self {
        Self(Set::all().filter(|set| loosely(set.family()) == loosely(name)).collect())
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        if loosely(text) == "all" {
            return Ok(Self(Set::all().collect()));
        }
        let family = Self::of_family(text);
        match ParameterSet::parse(text) {
            Ok(set) => Ok(Self(vec![Set::Listed(set)])),
            Err(_) if !family.0.is_empty() => Ok(family),
            Err(error) => Err(format!(
                "{error} (bench also accepts qTESLA, ML-DSA, {ED25519}, NewHope, NewHope-Tor, JarJar and all)"
            )),
        }
    }
}

/// As JSON names them.
#[derive(Serialize)]
pub struct Facts {
    pub status: String,
    /// As its authors claim it.
    pub nist_category: Option<u8>,
    /// Null for a key exchange.
    pub public_key_bytes: Option<usize>,
    pub signature_bytes: Option<usize>,
    /// The crate that computes it, unless this one does.
    pub provider: Option<&'static str>,
}

impl Set {
    pub fn of(algorithm: Algorithm) -> Self {
        Self::Listed(ParameterSet::Signature(algorithm))
    }

    fn all() -> impl Iterator<Item = Self> {
        let exchanges = kex::Algorithm::all().map(ParameterSet::Exchange).map(Self::Listed);
        Algorithm::all().map(Self::of).chain([Self::Ed25519]).chain(exchanges)
    }

    pub fn name(self) -> String {
        match self {
            Self::Listed(set) => set.name(),
            Self::Ed25519 => ED25519.into(),
        }
    }

    /// The scheme that it is a set of.
    pub fn family(self) -> &'static str {
        match self {
            Self::Listed(set) => set.about().family,
            Self::Ed25519 => ED25519,
        }
    }

    pub fn is_exchange(self) -> bool {
        matches!(self, Self::Listed(ParameterSet::Exchange(_)))
    }

    /// Of the listed sets, only ML-DSA's come from another crate.
    pub fn is_ml_dsa(self) -> bool {
        matches!(self, Self::Listed(set) if set.about().provider.is_some())
    }

    /// Its status, if that is a reason to avoid it.
    pub fn caution(self) -> Option<Status> {
        let Self::Listed(set) = self else { return None };
        set.about().caution.map(|_| set.about().status)
    }

    pub fn facts(self) -> Facts {
        let Self::Listed(set) = self else {
            return Facts {
                status: Status::Standard.to_string(),
                nist_category: None,
                public_key_bytes: Some(PUBLIC_KEY_LENGTH),
                signature_bytes: Some(SIGNATURE_LENGTH),
                provider: Some("ed25519-dalek"),
            };
        };
        Facts {
            status: set.about().status.to_string(),
            nist_category: set.about().claim.nist_category,
            public_key_bytes: set.for_signing().map(Algorithm::public_key_len),
            signature_bytes: set.for_signing().map(Algorithm::signature_len),
            provider: set.about().provider,
        }
    }
}
