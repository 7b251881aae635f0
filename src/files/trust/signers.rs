//! Named signers, retired keys, and the rules that hold for every file.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::keys::{TrustedKey, TrustedKeys};
use crate::files::format::PublicKeyFile;
use crate::{Error, Result};

/// What [`TrustedKeys`] require of every file, on top of a call's own [`Policy`](super::Policy).
#[derive(Debug, Default)]
pub(super) struct Rules {
    /// In the order in which they were added.
    pub(super) signers: Vec<Arc<str>>,
    pub(super) required: Vec<Arc<str>>,
    pub(super) threshold: Option<NonZeroUsize>,
    pub(super) since: Option<u64>,
}

/// One vote toward a threshold.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Voter<'a> {
    Signer(&'a str),
    /// The lattice half of a key without a name.
    Key(&'a [u8]),
}

impl TrustedKey {
    pub(super) fn voter(&self) -> Voter<'_> {
        self.name.signer().map_or(Voter::Key(self.key.halves().0), Voter::Signer)
    }
}

impl TrustedKeys {
    /// Trusts the keys in `file` as those of the signer `name`. Call it again to give that signer
    /// more keys. A signer counts once toward a threshold, however many of their keys have signed.
    ///
    /// `until` retires these keys: a signature counts only if its signed time, in seconds since 1970,
    /// is earlier. Whoever holds a key can backdate a signature, so retire only a key that was
    /// destroyed, and [revoke](Self::revoke) any other.
    ///
    /// It fails, and adds nothing, if `file` has no key, or has one that is already trusted.
    ///
    /// ```
    /// use qtesla::files::TrustedKeys;
    ///
    /// # let [alice, old_alice, bob] = [1, 2, 3].map(|seed| {
    /// #     qtesla::SigningKey::from_seed("ML-DSA-44".parse().unwrap(), &[seed; 32]).verifying_key().to_armor()
    /// # });
    /// let mut trusted = TrustedKeys::new();
    /// trusted.add_signer("alice", alice, None)?;
    /// trusted.add_signer("alice", old_alice, Some(1_798_761_600))?;
    /// trusted.add_signer("bob", bob, None)?;
    /// trusted.require_signer("bob")?;
    /// trusted.set_threshold(2.try_into().unwrap());
    /// # Ok::<(), qtesla::Error>(())
    /// ```
    pub fn add_signer(&mut self, name: &str, file: impl AsRef<[u8]>, until: Option<u64>) -> Result<()> {
        self.add_keys_of_signer(name, PublicKeyFile::parse(file)?, until)
    }

    pub(super) fn add_keys_of_signer(&mut self, name: &str, file: PublicKeyFile, until: Option<u64>) -> Result<()> {
        if file.keys.is_empty() {
            return Err(Error::malformed(format!("the key file of the signer {name:?} contains no key")));
        }
        let mut new_keys = HashSet::new();
        for (key, _) in &file.keys {
            let earlier = self.with_lattice_key_of(key);
            if earlier.is_some() || !new_keys.insert(key.halves().0) {
                let earlier = earlier.map_or(key.fingerprint().to_string(), |earlier| earlier.name.to_string());
                return Err(Error::malformed(format!(
                    "the key {earlier:?} is listed twice, the second time for {name:?}"
                )));
            }
        }

        let (name, first_new) = (Arc::<str>::from(name), self.keys.len());
        self.add_files([file]);
        for trusted in &mut self.keys[first_new..] {
            (trusted.name.signer, trusted.until) = (Some(name.clone()), until);
        }
        if !self.rules.signers.contains(&name) {
            self.rules.signers.push(name);
        }
        Ok(())
    }

    /// Requires a signature by the signer `name` on every file. That signature also counts toward the
    /// threshold. Fails if no such signer [was added](Self::add_signer).
    pub fn require_signer(&mut self, name: &str) -> Result<()> {
        let Some(signer) = self.rules.signers.iter().find(|signer| ***signer == *name) else {
            let known = &self.rules.signers;
            return Err(Error::malformed(format!("{name:?} is required, but is not one of the signers {known:?}")));
        };
        if !self.rules.required.contains(signer) {
            self.rules.required.push(signer.clone());
        }
        Ok(())
    }

    /// Requires signatures by this many different signers on every file. A call's own
    /// [threshold](super::Policy::with_threshold) can raise that number, but not lower it.
    pub fn set_threshold(&mut self, threshold: NonZeroUsize) {
        self.rules.threshold = Some(threshold);
    }

    /// Applies [`Policy::with_since`](super::Policy::with_since) to every file. If a call has such a
    /// time too, the later one holds.
    pub fn set_since(&mut self, time: u64) {
        self.rules.since = Some(time);
    }

    /// A raw signature is by one key, and has no time.
    pub(super) fn check_rules_suit_raw(&self) -> Result<()> {
        let Rules { required, threshold, since, .. } = &self.rules;
        let has_retired_key = self.keys.iter().any(|trusted| trusted.until.is_some());
        if threshold.is_some_and(|it| it.get() > 1) || since.is_some() || !required.is_empty() || has_retired_key {
            let cause =
                "a raw signature cannot be checked against a threshold, a time, a required signer or a retired key";
            return Err(Error::malformed(cause));
        }
        Ok(())
    }
}
