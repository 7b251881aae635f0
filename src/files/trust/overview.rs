//! A description of whom a set of keys trusts, and whether anyone can still satisfy it.

use std::collections::{HashMap, HashSet};

use super::key::Voter;
use super::keys::TrustedKeys;
use crate::{Algorithm, Error, KeyName, Result, VerifyingKey};

/// The rules and signers of a [`TrustedKeys`].
pub(crate) struct Overview {
    /// How many signers must sign.
    pub threshold: usize,
    /// Who must be among them.
    pub required: Vec<String>,
    /// The earliest signed time that counts.
    pub since: Option<u64>,
    /// Each counts once.
    pub signers: Vec<SignerOverview>,
}

/// A named signer, or a key without a name.
pub(crate) struct SignerOverview {
    /// The name in the policy.
    pub name: Option<String>,
    /// It is empty if none of them is pinned.
    pub keys: Vec<KeyOverview>,
}

/// One key of a signer.
pub(crate) struct KeyOverview {
    /// Its fingerprint and label.
    pub name: KeyName,
    /// Its algorithm, unless only its fingerprint is known.
    pub algorithm: Option<Algorithm>,
    /// When it is retired.
    pub until: Option<u64>,
    /// Whether it is revoked.
    pub is_revoked: bool,
}

impl Overview {
    /// Describes `trusted`.
    pub(crate) fn of(trusted: &TrustedKeys) -> Self {
        let names = trusted.signer_names();
        let named = names.iter().map(|name| SignerOverview { name: Some(name.to_string()), keys: Vec::new() });
        let mut signers: Vec<_> = named.collect();
        let mut positions: HashMap<_, _> = names.into_iter().map(Voter::Signer).zip(0..).collect();
        for key in &trusted.keys {
            let position = *positions.entry(key.voter(key.given())).or_insert_with(|| {
                signers.push(SignerOverview { name: None, keys: Vec::new() });
                signers.len() - 1
            });
            signers[position].keys.push(KeyOverview {
                name: key.name.clone(),
                algorithm: key.given().map(VerifyingKey::algorithm),
                until: key.until,
                is_revoked: trusted.is_revoked(key),
            });
        }
        Self {
            threshold: trusted.minimum.signers(),
            required: trusted.required.iter().map(|name| name.to_string()).collect(),
            since: trusted.minimum.since,
            signers,
        }
    }

    /// Counts the signers who can still sign at the time `now`, and fails if they cannot meet the rules.
    pub(crate) fn count_active(&self, now: u64) -> Result<usize> {
        let earliest = now.max(self.since.unwrap_or(0));
        let can_sign = |key: &KeyOverview| !key.is_revoked && key.until.is_none_or(|until| earliest < until);
        let active: Vec<_> = self.signers.iter().filter(|signer| signer.keys.iter().any(can_sign)).collect();

        let names = HashSet::<_>::from_iter(active.iter().filter_map(|signer| signer.name.as_ref()));
        if let Some(name) = self.required.iter().find(|name| !names.contains(name)) {
            return Err(Error::malformed(format!(
                "the policy cannot be met: {name:?} is required, \
                 but all of that signer's keys are revoked, retired or not pinned"
            )));
        }
        if active.len() < self.threshold {
            return Err(Error::malformed(format!(
                "the policy cannot be met: its threshold is {}, but only {} of its signers can still sign",
                self.threshold,
                active.len()
            ))
            .with_hint("add a signer whose key is neither revoked nor retired, or lower the threshold"));
        }
        Ok(active.len())
    }
}
