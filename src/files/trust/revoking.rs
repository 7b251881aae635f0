//! Whether a key is revoked.

use std::collections::HashSet;

use super::key::TrustedKey;
use super::keys::TrustedKeys;
use super::refusals;
use crate::files::warning::{Concern, Warnings};
use crate::{Fingerprint, Result, VerifyingKey};

impl TrustedKeys {
    /// Revokes keys, so that their signatures no longer count. This also applies to keys that are added
    /// later. Revoking a plain key also revokes its hybrid.
    ///
    /// Each line of `text` is a fingerprint, optionally followed by a reason. Empty lines and `#` comments
    /// are skipped. Any other line is an error, and then nothing is revoked. A fingerprint that is joined
    /// to the end of the previous line is revoked too.
    ///
    /// A trusted key's fingerprint in a reason is ambiguous, unless it follows `replaced by`. That is an
    /// error too, and the key does not count.
    pub fn revoke(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.revocations.add_list(text.as_ref(), None)?;
        self.check_revocations_are_clear()
    }

    /// Advice about each trusted key that a revocation list has only in a `#` comment.
    pub fn warnings(&self) -> Warnings {
        let (mut warnings, mut seen) = (Warnings::default(), HashSet::new());
        for &key in self.revocations.in_comments.iter().filter(|&&key| seen.insert(key)) {
            if self.with_fingerprint(key).is_some_and(|trusted| !self.is_revoked(trusted)) {
                warnings.add(Concern::NotRevoked, format_args!("{:#}", self.name_of(key)));
            }
        }
        warnings
    }

    pub(super) fn check_revocations_are_clear(&self) -> Result<()> {
        for trusted in self.keys.iter().filter(|_| self.revocations.has_mentions()) {
            match self.check_is_not_revoked(trusted, trusted.given(), &[]) {
                Err(ambiguous) if !ambiguous.is_rejection() => return Err(ambiguous),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn is_revoked(&self, trusted: &TrustedKey) -> bool {
        self.check_is_not_revoked(trusted, trusted.given(), &[]).is_err()
    }

    /// With the `key` at hand, this also looks at its twins: those that we know, and the `carried` ones.
    pub(super) fn check_is_not_revoked(
        &self,
        trusted: &TrustedKey,
        key: Option<&VerifyingKey>,
        carried: &[Fingerprint],
    ) -> Result<()> {
        if self.revocations.is_empty() {
            return Ok(());
        }
        let name = &trusted.name;
        if let Some(reason) = self.revocations.reason_for(name.fingerprint) {
            return Err(refusals::revoked(name, reason));
        }
        let twins = key.map_or(Vec::new(), |key| self.twins_of(trusted, key, carried));
        for &twin in &twins {
            if let Some(reason) = self.revocations.reason_for(twin) {
                return Err(refusals::revoked_with(name, &self.name_of(twin), reason));
            }
        }
        twins.into_iter().chain([name.fingerprint]).try_for_each(|form| self.revocations.check_is_in_no_reason(form))
    }

    /// The fingerprints of other keys with the same lattice half. A hybrid cannot be computed from its
    /// plain key, so it is among them only if it was given, or is `carried`.
    pub(super) fn twins_of(
        &self,
        trusted: &TrustedKey,
        key: &VerifyingKey,
        carried: &[Fingerprint],
    ) -> Vec<Fingerprint> {
        let mut twins = [trusted.other_forms(key), self.with_lattice_of(key), carried].concat();
        twins.retain(|&twin| twin != trusted.name.fingerprint);
        twins
    }
}
