//! Whom `verify` trusts, and what their signatures must say.

use std::path::Path;

use super::options::Verify;
use crate::cli::disk::paths::checked_name;
use crate::cli::disk::trust::{read_policy, settings_for};
use crate::cli::failure::{Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::trust::Minimum;
use crate::files::trust::settings::TrustSettings;
use crate::files::{ExpectedName, Policy};

impl Verify {
    pub(super) fn expected(&self) -> Outcome<Policy<'_>> {
        let policy = Policy::new(match &self.name {
            Some(name) => ExpectedName::Exactly(checked_name(name)?),
            None if self.any_name => ExpectedName::Any,
            None => ExpectedName::Own,
        });
        Ok(self.comment.as_deref().map_or(policy, |comment| policy.with_comment(comment)))
    }

    pub(super) fn trust_settings(&self) -> Outcome<TrustSettings> {
        let options = TrustSettings {
            fingerprints: self.fingerprint.clone(),
            minimum: Minimum { threshold: self.threshold, since: self.since },
            ..settings_for(&self.public_key, &self.revoked)
        };
        match &self.policy {
            Some(path) => combine(options, read_policy(path)?, path),
            None => Ok(options),
        }
    }
}

/// Only revocations add up. Any other setting may come from just one of the two.
fn combine(options: TrustSettings, policy: TrustSettings, path: &Path) -> Outcome<TrustSettings> {
    let twice = [
        ("public-key", !options.keys.is_empty() && !policy.keys.is_empty()),
        ("fingerprint", !options.fingerprints.is_empty() && !policy.fingerprints.is_empty()),
        ("threshold", options.minimum.threshold.is_some() && policy.minimum.threshold.is_some()),
        ("since", options.minimum.since.is_some() && policy.minimum.since.is_some()),
    ];
    if let Some((option, _)) = twice.iter().find(|(_, is_twice)| *is_twice) {
        return Err(Failure::usage(format_args!("--{option} is given, but {} sets it too", Shown(path)))
            .with_hint("leave out the option, or remove the setting from the policy"));
    }
    Ok(TrustSettings {
        keys: [policy.keys, options.keys].concat(),
        fingerprints: [policy.fingerprints, options.fingerprints].concat(),
        revoked: [policy.revoked, options.revoked].concat(),
        minimum: policy.minimum.stricter(options.minimum),
        ..policy
    })
}
