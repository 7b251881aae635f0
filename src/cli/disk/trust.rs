//! Loading a policy and trusted keys, with hints about files of the wrong kind.

use std::path::{Path, PathBuf};

use super::file_kind::ExpectedKind;
use super::paths::place;
use crate::cli::failure::{Failure, Outcome};
use crate::cli::terminal::warnings;
use crate::encoding::text::Shown;
use crate::files::TrustedKeys;
use crate::files::format::FileKind;
use crate::files::trust::settings::{LoadError, Source, TrustSettings};

pub fn sources(paths: &[PathBuf]) -> Vec<Source> {
    paths.iter().map(|path| place(path).into()).collect()
}

pub fn read_policy(path: &Path) -> Outcome<TrustSettings> {
    let policy = place(path);
    let text = policy.read(TrustSettings::LIMIT)?;
    FileKind::Policy.explain(path, &text, TrustSettings::parse(&text, &TrustSettings::folder_of(&policy)?))
}

/// The keys in these files and folders, without any rules.
pub fn load_keys(paths: &[PathBuf]) -> Outcome<TrustedKeys> {
    load(&TrustSettings { keys: sources(paths), ..TrustSettings::default() }, None)
}

/// `policy` is the file that some of the settings came from.
pub fn load(settings: &TrustSettings, policy: Option<&Path>) -> Outcome<TrustedKeys> {
    let trusted = settings.load().map_err(|fault| match policy.zip(fault.line) {
        Some((policy, line)) => explained(&fault).about(format_args!("{}: line {line}", Shown(policy))),
        None => explained(&fault),
    })?;
    warnings::show(&trusted.warnings(), false);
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
