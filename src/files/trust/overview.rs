//! A description of whom a set of keys trusts, and whether anyone can still satisfy it.

use std::collections::HashMap;

use super::keys::TrustedKeys;
use crate::{Algorithm, Error, KeyName, Result};

/// The rules and signers of a [`TrustedKeys`].
pub struct Overview {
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
pub struct SignerOverview {
    /// The name in the policy.
    pub name: Option<String>,
    /// It is empty if none of them is pinned.
    pub keys: Vec<KeyOverview>,
}

/// One key of a signer.
pub struct KeyOverview {
    /// Its fingerprint and label.
    pub name: KeyName,
    /// Its algorithm.
    pub algorithm: Algorithm,
    /// When it is retired.
    pub until: Option<u64>,
    /// Whether it is revoked.
    pub is_revoked: bool,
}

impl Overview {
    /// Describes `trusted`.
    pub fn of(trusted: &TrustedKeys) -> Self {
        let rules = &trusted.rules;
        let named = rules.signers.iter().map(|name| SignerOverview { name: Some(name.to_string()), keys: Vec::new() });
        let mut signers: Vec<_> = named.collect();
        let mut positions: HashMap<_, _> =
            rules.signers.iter().map(|name| super::Voter::Signer(name)).zip(0..).collect();
        for key in &trusted.keys {
            let position = *positions.entry(key.voter()).or_insert_with(|| {
                signers.push(SignerOverview { name: None, keys: Vec::new() });
                signers.len() - 1
            });
            signers[position].keys.push(KeyOverview {
                name: key.name.clone(),
                algorithm: key.key.algorithm(),
                until: key.until,
                is_revoked: trusted.check_is_not_revoked(key.name.fingerprint).is_err(),
            });
        }
        Self {
            threshold: rules.threshold.map_or(1, usize::from),
            required: rules.required.iter().map(|name| name.to_string()).collect(),
            since: rules.since,
            signers,
        }
    }

    /// Counts the signers who can still sign at the time `now`, and fails if they cannot meet the rules.
    pub fn count_active(&self, now: u64) -> Result<usize> {
        let earliest = now.max(self.since.unwrap_or(0));
        let can_sign = |key: &KeyOverview| !key.is_revoked && key.until.is_none_or(|until| earliest < until);
        let active: Vec<_> = self.signers.iter().filter(|signer| signer.keys.iter().any(can_sign)).collect();

        let is_active = |name: &&String| active.iter().any(|signer| signer.name.as_ref() == Some(name));
        if let Some(name) = self.required.iter().find(|name| !is_active(name)) {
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
