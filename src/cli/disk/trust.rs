//! Loading a policy and trusted keys, with hints about files of the wrong kind.

use std::path::{Path, PathBuf};

use super::file_kind::{ExpectedKind, FileKind};
use super::paths::place;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::warnings;
use crate::encoding::text::Shown;
use crate::files::TrustedKeys;
use crate::files::trust::settings::{KeyEntry, LoadError, Source, TrustSettings};

/// For the keys in these files and folders, without any rules.
pub fn settings_for(keys: &[PathBuf], revoked: &[PathBuf]) -> TrustSettings {
    let source = |path| Source::of(place(path));
    let (keys, revoked) = (keys.iter().map(source).map(KeyEntry::Unnamed), revoked.iter().map(source));
    TrustSettings { keys: keys.collect(), revoked: revoked.collect(), ..TrustSettings::default() }
}

pub fn read_policy(path: &Path) -> Outcome<TrustSettings> {
    let policy = place(path);
    let text = policy.read(TrustSettings::LIMIT)?;
    let mix_up = || FileKind::Policy.mix_up(path, &FileKind::all_of(&text));
    TrustSettings::parse(&text, &policy).map_err(|error| mix_up().unwrap_or(error.into()))
}

pub fn load(settings: &TrustSettings, quiet: bool) -> Outcome<TrustedKeys> {
    let trusted = settings.load().map_err(|fault| match settings.policy.as_ref().zip(fault.line) {
        Some((policy, line)) => explained(&fault).about(format_args!("{}: line {line}", Shown(policy.path()))),
        None => explained(&fault),
    })?;
    warnings::show(&trusted.warnings(), quiet);
    Ok(trusted)
}

fn explained(LoadError { error, kinds, .. }: &LoadError) -> Failure {
    let failure = Failure::from(error);
    let (Some(path), Some((needed, found))) = (error.path(), kinds) else { return failure };
    match (needed, found.first()) {
        (FileKind::Revocations, Some(found)) => failure.with_hint(format_args!(
            "{}, but this list needs fingerprints, which qtesla inspect shows",
            found.said_of(path)
        )),
        _ => needed.mix_up(path, found).unwrap_or_else(|| needed.with_forgotten_ending(failure, path)),
    }
}
