//! The keys that count, their labels, and those that are revoked.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use super::refusals;
use super::revoked::Revocations;
use super::signers::Rules;
use crate::files::format::PublicKeyFile;
use crate::files::warning::{Concern, Warnings};
use crate::{Fingerprint, KeyName, PreparedVerifyingKey, Result, VerifyingKey};

/// The public keys that you trust, and the rules for them. Verifying starts here.
///
/// There are three usual ways to get one:
///
/// * [`from_armor`](Self::from_armor) reads a public key file.
/// * `from_policy_file` loads a policy with its signers and revocations. It needs the Cargo feature
///   `policy`.
/// * [`new`](Self::new) and [`add_signer`](Self::add_signer) build the same in code.
///
/// Then call [`verify_path`](Self::verify_path) for a file or folder, or
/// [`verify_manifest`](Self::verify_manifest) for a download. Threads can share it.
#[derive(Debug, Default)]
pub struct TrustedKeys {
    pub(super) keys: Vec<TrustedKey>,
    positions: HashMap<Fingerprint, usize>,
    /// Those that a pin has left out. Revoking one still revokes its other forms.
    unpinned: HashMap<Fingerprint, VerifyingKey>,
    revocations: Revocations,
    pub(super) rules: Rules,
    /// The revoked fingerprints whose keys are here. It is found anew after each change.
    revoked_at_hand: OnceLock<BTreeSet<Fingerprint>>,
}

#[derive(Debug)]
pub(super) struct TrustedKey {
    pub(super) key: VerifyingKey,
    pub(super) name: KeyName,
    /// Only signatures with an earlier time count.
    pub(super) until: Option<u64>,
    prepared: OnceLock<PreparedVerifyingKey>,
}

impl TrustedKey {
    pub(super) fn prepared(&self) -> &PreparedVerifyingKey {
        self.prepared.get_or_init(|| self.key.prepare())
    }
}

impl TrustedKeys {
    /// Creates an empty set, which trusts nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trusts the keys in a public key file. See [`add_armor`](Self::add_armor) for the details.
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let mut trusted = Self::new();
        trusted.add_armor(text).map(|()| trusted)
    }

    /// Trusts one key that is already parsed. For the text of a key file, use
    /// [`add_armor`](Self::add_armor).
    pub fn add(&mut self, key: VerifyingKey) {
        self.add_files([PublicKeyFile { keys: vec![(key, None)] }]);
    }

    /// Trusts every key in a public key file. Each key counts as a signer of its own; to group one person's
    /// keys, use [`add_signer`](Self::add_signer).
    ///
    /// Keys that are commented out with `#`, or are in a newer format, are skipped. A `# text` line
    /// directly above a key is its label. On an error, no key is added.
    pub fn add_armor(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        PublicKeyFile::parse(text).map(|file| self.add_files([file]))
    }

    /// Like [`add_armor`](Self::add_armor) for many files, and faster than adding them one by one.
    pub(super) fn add_files(&mut self, files: impl IntoIterator<Item = PublicKeyFile>) {
        let keys: Vec<_> = files.into_iter().flat_map(|file| file.keys).collect();
        // A lone key is sure to be needed. Others wait until a signature names them.
        let (fingerprints, mut prepared) = match &keys[..] {
            [(key, _)] if self.keys.is_empty() => {
                let (fingerprint, prepared) = key.fingerprint_while_preparing();
                (vec![fingerprint], prepared)
            }
            _ => (VerifyingKey::fingerprints(keys.iter().map(|(key, _)| key)), None),
        };
        self.revoked_at_hand.take();
        for ((key, label), fingerprint) in keys.into_iter().zip(fingerprints) {
            if self.with_fingerprint(fingerprint).is_none() {
                let prepared = prepared.take().map(OnceLock::from).unwrap_or_default();
                // Another form of a signer's key is that signer's too, or it would count beside them.
                let twin = (!self.rules.signers.is_empty()).then(|| self.with_lattice_key_of(&key)).flatten();
                let (signer, until) = twin.map_or((None, None), |twin| (twin.name.signer.clone(), twin.until));
                self.positions.insert(fingerprint, self.keys.len());
                self.keys.push(TrustedKey { key, name: KeyName { fingerprint, label, signer }, until, prepared });
            }
        }
    }

    /// Keeps only the keys that have one of these fingerprints. Fails if no key is left.
    pub fn pin(&mut self, fingerprints: &[Fingerprint]) -> Result<()> {
        let none_is_pinned = refusals::no_pinned_key(self.names());
        let pinned: HashSet<_> = fingerprints.iter().collect();
        let unpinned = self.keys.extract_if(.., |trusted| !pinned.contains(&trusted.name.fingerprint));
        self.unpinned.extend(unpinned.map(|trusted| (trusted.name.fingerprint, trusted.key)));
        self.positions = self.keys.iter().map(|trusted| trusted.name.fingerprint).zip(0..).collect();
        if self.keys.is_empty() { Err(none_is_pinned) } else { Ok(()) }
    }

    /// Revokes keys, so that their signatures no longer count. This also applies to keys that are added
    /// later.
    ///
    /// Each line of `text` is a fingerprint, optionally followed by a reason. Empty lines and `#` comments
    /// are skipped. Any other line is an error, and then nothing is revoked. A fingerprint that is joined
    /// to the end of the previous line is revoked too. A key and its hybrid form are revoked together.
    pub fn revoke(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.revoked_at_hand.take();
        self.revocations.add_list(text.as_ref())
    }

    /// Warns about each trusted key that a revocation list mentions in a reason or a comment, but does not
    /// revoke.
    pub fn warnings(&self) -> Warnings {
        let (mut warnings, mut seen) = (Warnings::default(), HashSet::new());
        for &key in self.revocations.mentioned.iter().filter(|&&key| seen.insert(key)) {
            if self.with_fingerprint(key).is_some() && self.check_is_not_revoked(key).is_ok() {
                warnings.add(Concern::NotRevoked, format_args!("{:#}", self.name_of(key)));
            }
        }
        warnings
    }

    /// Returns the keys in the order in which they were added, including revoked ones.
    pub fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.keys.iter().map(|trusted| &trusted.key)
    }

    /// Returns the fingerprint together with the key's label and signer, if it has them.
    pub fn name_of(&self, fingerprint: Fingerprint) -> KeyName {
        let unknown = KeyName { fingerprint, label: None, signer: None };
        self.with_fingerprint(fingerprint).map_or(unknown, |trusted| trusted.name.clone())
    }

    /// Whether the trusted key with this fingerprint is `key`, with or without an Ed25519 half.
    pub(in crate::files) fn is_form_of(&self, fingerprint: Fingerprint, key: &VerifyingKey) -> bool {
        self.with_fingerprint(fingerprint).is_some_and(|trusted| trusted.key.halves().0 == key.halves().0)
    }

    pub(super) fn with_lattice_key_of(&self, key: &VerifyingKey) -> Option<&TrustedKey> {
        self.keys.iter().find(|trusted| trusted.key.halves().0 == key.halves().0)
    }

    pub(super) fn with_fingerprint(&self, fingerprint: Fingerprint) -> Option<&TrustedKey> {
        self.positions.get(&fingerprint).map(|&position| &self.keys[position])
    }

    pub(super) fn check_is_not_revoked(&self, fingerprint: Fingerprint) -> Result<()> {
        let revoked = |reason: Option<String>| Err(refusals::revoked(&self.name_of(fingerprint), reason.as_deref()));
        if let Some(reason) = self.revocations.revoked.get(&fingerprint) {
            return revoked(reason.clone());
        }
        let Some(trusted) = self.with_fingerprint(fingerprint) else { return Ok(()) };
        let find_at_hand =
            || self.revocations.revoked.keys().copied().filter(|&it| self.any_key(it).is_some()).collect();
        let mut others = self.revoked_at_hand.get_or_init(find_at_hand).iter();
        let is_other_form =
            |other: &&Fingerprint| self.any_key(**other).is_some_and(|key| key.halves().0 == trusted.key.halves().0);
        let Some(other) = others.find(is_other_form) else { return Ok(()) };
        let reason = self.revocations.revoked[other].as_ref().map_or(String::new(), |reason| format!(": {reason}"));
        revoked(Some(format!("together with {}, which has the same lattice key{reason}", self.name_of(*other))))
    }

    fn any_key(&self, fingerprint: Fingerprint) -> Option<&VerifyingKey> {
        self.with_fingerprint(fingerprint).map(|trusted| &trusted.key).or_else(|| self.unpinned.get(&fingerprint))
    }

    /// How many signers could count toward a threshold, or `enough` if there are as many.
    pub(super) fn count_distinct(&self, enough: usize) -> usize {
        let mut voters = HashSet::new();
        let usable = self.keys.iter().filter(|trusted| self.check_is_not_revoked(trusted.name.fingerprint).is_ok());
        usable.filter(|trusted| voters.insert(trusted.voter())).take(enough).count()
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &KeyName> {
        self.keys.iter().map(|trusted| &trusted.name)
    }
}
