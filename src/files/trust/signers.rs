//! Named signers, retired keys, and the rules that hold for every file.

use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::sync::Arc;

use super::key::TrustedKey;
use super::keys::TrustedKeys;
use super::refusals::listed_twice;
use crate::encoding::text::first_few;
use crate::files::format::PublicKeyFile;
use crate::{Error, Fingerprint, Result, VerifyingKey};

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

    /// Like [`add_signer`](Self::add_signer), for a key that each signature file must carry. See
    /// [`from_fingerprints`](Self::from_fingerprints).
    pub fn add_signer_by_fingerprint(&mut self, name: &str, key: Fingerprint, until: Option<u64>) -> Result<()> {
        if let Some(earlier) = self.with_fingerprint(key) {
            return Err(listed_twice(&earlier.name, name));
        }
        self.assign(key, name, until);
        Ok(())
    }

    /// Requires a signature by the signer `name` on every file. That signature also counts toward the
    /// threshold. Fails if no such signer [was added](Self::add_signer).
    pub fn require_signer(&mut self, name: &str) -> Result<()> {
        let Some((signer, _)) = self.signers.get_key_value(name) else {
            let known = first_few(self.signer_names().into_iter().map(|name| format!("{name:?}")));
            return Err(Error::malformed(format!("{name:?} is required, but is not one of the signers [{known}]")));
        };
        self.required.insert(signer.clone());
        Ok(())
    }

    /// Requires signatures by this many different signers on every file. A call's own
    /// [threshold](super::Policy::with_threshold) can raise that number, but not lower it.
    pub fn set_threshold(&mut self, threshold: NonZeroUsize) {
        self.minimum.threshold = Some(threshold);
    }

    /// Applies [`Policy::with_since`](super::Policy::with_since) to every file. If a call has such a
    /// time too, the later one holds.
    pub fn set_since(&mut self, time: u64) {
        self.minimum.since = Some(time);
    }

    pub(super) fn add_keys_of_signer(&mut self, name: &str, file: PublicKeyFile, until: Option<u64>) -> Result<()> {
        if file.keys.is_empty() {
            return Err(Error::malformed(format!("the key file of the signer {name:?} contains no key")));
        }
        let fingerprints = VerifyingKey::fingerprints(file.keys.iter().map(|(key, _)| key));
        let mut new_keys = HashSet::new();
        for ((key, _), &fingerprint) in file.keys.iter().zip(&fingerprints) {
            let is_listed = self.with_fingerprint(fingerprint).is_some() || !new_keys.insert(key.halves().0);
            if let Some(&earlier) = self.with_lattice_of(key).first().or(is_listed.then_some(&fingerprint)) {
                return Err(listed_twice(&self.name_of(earlier), name));
            }
        }
        self.add_keys(file.keys, fingerprints.clone(), None);
        fingerprints.into_iter().for_each(|key| self.assign(key, name, until));
        Ok(())
    }

    fn assign(&mut self, key: Fingerprint, name: &str, until: Option<u64>) {
        let (name, number) = (Arc::<str>::from(name), self.signers.len());
        self.signers.entry(name.clone()).or_insert(number);
        let trusted = self.entry(key);
        (trusted.name.signer, trusted.until) = (Some(name), until);
    }

    /// In the order in which they were added.
    pub(super) fn signer_names(&self) -> Vec<&str> {
        let mut names = Vec::from_iter(self.signers.keys().map(|name| &**name));
        names.sort_by_key(|&name| self.signers[name]);
        names
    }

    /// Twins among a signer's keys are refused when they are added. Fingerprints hide them until a key turns up.
    pub(super) fn check_is_listed_once(
        &self,
        trusted: &TrustedKey,
        key: &VerifyingKey,
        carried: &[Fingerprint],
    ) -> Result<()> {
        let Some(signer) = trusted.name.signer().filter(|_| trusted.is_pinned()) else { return Ok(()) };
        match self.twins_of(trusted, key, carried).into_iter().find_map(|twin| self.with_fingerprint(twin)) {
            Some(twin) => Err(listed_twice(&twin.name, signer)
                .with_hint(format!("{} has the same lattice key, so keep only one of them", trusted.name))),
            None => Ok(()),
        }
    }
}
