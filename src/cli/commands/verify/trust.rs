//! Whom `verify` trusts, and what their signatures must say.

use std::path::{Path, PathBuf};

use super::options::Verify;
use crate::cli::disk::paths::checked_name;
use crate::cli::disk::trust::{read_policy, sources};
use crate::cli::failure::{About, Failure, Outcome};
use crate::encoding::text::Shown;
use crate::files::trust::settings::TrustSettings;
use crate::files::{ExpectedName, Policy};

pub struct Trust {
    pub settings: TrustSettings,
    pub policy_file: Option<PathBuf>,
    comment: Option<String>,
    name: Name,
}

enum Name {
    Own,
    Exactly(Vec<u8>),
    Any,
}

impl Trust {
    pub fn of(options: &Verify) -> Outcome<Self> {
        let name = match &options.name {
            Some(name) => Name::Exactly(checked_name(name)?.into()),
            None if options.any_name => Name::Any,
            None => Name::Own,
        };
        let mut settings = TrustSettings {
            keys: sources(&options.public_key),
            fingerprints: options.fingerprint.clone(),
            revoked: sources(&options.revoked),
            threshold: options.threshold,
            since: options.since,
            required: Vec::new(),
        };
        if let Some(path) = &options.policy {
            settings = combine(settings, read_policy(path)?, path)?;
            if options.raw {
                check_suits_raw(&settings)?;
            }
        }
        Ok(Self { settings, policy_file: options.policy.clone(), comment: options.comment.clone(), name })
    }

    pub fn policy(&self) -> Policy<'_> {
        let policy = Policy::new(match &self.name {
            Name::Own => ExpectedName::Own,
            Name::Exactly(name) => ExpectedName::Exactly(name),
            Name::Any => ExpectedName::Any,
        });
        self.comment.as_deref().map_or(policy, |comment| policy.with_comment(comment))
    }

    /// Each file that public keys are read from.
    pub fn key_files(&self) -> impl Iterator<Item = PathBuf> {
        let files = self.settings.keys.iter().flat_map(|source| source.key_files().unwrap_or_default());
        files.map(|file| file.path().into())
    }
}

/// Only revocations add up. Any other setting may come from just one of the two.
fn combine(options: TrustSettings, policy: TrustSettings, path: &Path) -> Outcome<TrustSettings> {
    let twice = [
        ("public-key", !options.keys.is_empty() && !policy.keys.is_empty()),
        ("fingerprint", !options.fingerprints.is_empty() && !policy.fingerprints.is_empty()),
        ("threshold", options.threshold.is_some() && policy.threshold.is_some()),
        ("since", options.since.is_some() && policy.since.is_some()),
    ];
    if let Some((option, _)) = twice.iter().find(|(_, is_twice)| *is_twice) {
        return Err(Failure::usage(format_args!("--{option} is given, but {} sets it too", Shown(path)))
            .with_hint("leave out the option, or remove the setting from the policy"));
    }
    if options.keys.is_empty() && policy.keys.is_empty() {
        return Err(
            Failure::malformed("the policy trusts no keys").with_hint("add public-key or [signers] to it, or use -p")
        )
        .about(path);
    }
    Ok(TrustSettings {
        keys: [policy.keys, options.keys].concat(),
        fingerprints: [policy.fingerprints, options.fingerprints].concat(),
        revoked: [policy.revoked, options.revoked].concat(),
        threshold: policy.threshold.or(options.threshold),
        since: policy.since.or(options.since),
        required: policy.required,
    })
}

fn check_suits_raw(settings: &TrustSettings) -> Outcome {
    let rules = [
        ("threshold", settings.threshold.is_some()),
        ("since", settings.since.is_some()),
        ("require", !settings.required.is_empty()),
        ("until", settings.keys.iter().any(|key| key.until.is_some())),
    ];
    match rules.iter().find(|(_, is_set)| *is_set) {
        Some((rule, _)) => Err(Failure::usage(format_args!("--raw cannot be used with a policy that sets {rule}"))),
        None => Ok(()),
    }
}
