//! Whom `verify` trusts, and what their signatures must say.

use qtesla::files::{ExpectedName, Limit, Policy, TrustedKeys};

use super::policy::Rules;
use crate::cli::disk::file_kind::FileKind;
use crate::cli::disk::paths::place;
use crate::cli::disk::trusted_keys;
use crate::cli::failure::{About, Outcome};
use crate::cli::terminal::warnings;

pub struct Trust {
    pub rules: Rules,
    pub policy_file: Option<std::path::PathBuf>,
    pub comment: Option<String>,
    pub name: Name,
}

pub enum Name {
    Own,
    Exactly(Vec<u8>),
    Any,
}

impl Trust {
    pub fn keys(&self) -> Outcome<TrustedKeys> {
        let mut trusted = trusted_keys::load(&self.rules.public_keys)?;
        for path in &self.rules.revoked {
            let text = place(path).read(Limit::KEY_OR_SIGNATURE)?;
            let hint = |kind: &FileKind| format!("{}, and qtesla inspect shows fingerprints", kind.said_of(path));
            trusted
                .revoke(&text)
                .about(path)
                .map_err(|failure| failure.with_hint(FileKind::all_of(&text).first().map(hint)))?;
        }
        if !self.rules.fingerprints.is_empty() {
            trusted.pin(&self.rules.fingerprints)?;
        }
        warnings::show(&trusted.warnings(), false);
        Ok(trusted)
    }

    pub fn policy(&self) -> Policy<'_> {
        let mut policy = Policy::new(match &self.name {
            Name::Own => ExpectedName::Own,
            Name::Exactly(name) => ExpectedName::Exactly(name),
            Name::Any => ExpectedName::Any,
        });
        policy = self.rules.threshold.into_iter().fold(policy, Policy::with_threshold);
        policy = self.comment.as_deref().into_iter().fold(policy, Policy::with_comment);
        self.rules.since.into_iter().fold(policy, Policy::with_since)
    }
}
