//! The keys that count, their labels, and those that are revoked.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::OnceLock;

use super::revoked::Revocations;
use super::signers::Rules;
use crate::files::format::PublicKeyFile;
use crate::files::warning::{Concern, Warnings};
use crate::{Error, Fingerprint, KeyName, PreparedVerifyingKey, Result, VerifyingKey};

/// Whom to trust: public keys, and the rules that go with them. Verifying starts here.
///
/// Load it with [`from_armor`](Self::from_armor) or `from_policy_file`, or build it with
/// [`add_signer`](Self::add_signer). Then call [`verify_path`](Self::verify_path) for a file or
/// folder, or [`verify_manifest`](Self::verify_manifest) for a download. Threads may share it.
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
    /// A set that trusts nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// The keys of a public key file, as [`add_armor`](Self::add_armor) reads them.
    pub fn from_armor(text: impl AsRef<[u8]>) -> Result<Self> {
        let mut trusted = Self::new();
        trusted.add_armor(text).map(|()| trusted)
    }

    /// Trusts `key`.
    pub fn add(&mut self, key: VerifyingKey) {
        self.add_files([PublicKeyFile { keys: vec![(key, None)] }]);
    }

    /// Trusts every key in a public key file, but for those that are commented out with `#` or in
    /// a newer format. On an error, none of them is added. A `# text` line directly above a key is
    /// its label.
    pub fn add_armor(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        PublicKeyFile::parse(text).map(|file| self.add_files([file]))
    }

    /// The same, with the label for keys that have no such line, such as the file's name.
    pub fn add_armor_labelled(&mut self, text: impl AsRef<[u8]>, label: &str) -> Result<()> {
        PublicKeyFile::parse(text).map(|file| self.add_files([file.with_label(label)]))
    }

    /// Trusts the keys of all `files`. That is faster than one file at a time.
    pub fn add_files(&mut self, files: impl IntoIterator<Item = PublicKeyFile>) {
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

    /// Keeps only the keys that have one of these fingerprints, and fails if that leaves none.
    pub fn pin(&mut self, fingerprints: &[Fingerprint]) -> Result<()> {
        let (keys, names) = self.fingerprints_and_names();
        let pinned: HashSet<_> = fingerprints.iter().collect();
        let unpinned = self.keys.extract_if(.., |trusted| !pinned.contains(&trusted.name.fingerprint));
        self.unpinned.extend(unpinned.map(|trusted| (trusted.name.fingerprint, trusted.key)));
        self.positions = self.keys.iter().map(|trusted| trusted.name.fingerprint).zip(0..).collect();
        if self.keys.is_empty() { Err(Error::NoPinnedKey { keys, names }) } else { Ok(()) }
    }

    /// Makes keys count for nothing, whether they are added before or after. Each line of `text` is
    /// a fingerprint, perhaps followed by a reason. Empty lines and `#` lines are skipped. Any other
    /// line is an error, and then none is revoked. A fingerprint that is glued to the text before it
    /// counts too, and keys that [count once](super::Policy::with_threshold) are revoked together.
    pub fn revoke(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.revoked_at_hand.take();
        self.revocations.add_list(text.as_ref())
    }

    /// Of each key that still counts, though a list of revoked keys has it in a reason or a comment.
    pub fn warnings(&self) -> Warnings {
        let (mut warnings, mut seen) = (Warnings::default(), HashSet::new());
        for &key in self.revocations.mentioned.iter().filter(|&&key| seen.insert(key)) {
            if self.with_fingerprint(key).is_some() && self.check_is_not_revoked(key).is_ok() {
                warnings.add(Concern::NotRevoked, format_args!("{:#}", self.name_of(key)));
            }
        }
        warnings
    }

    /// The keys, in the order in which they were added. Revoked ones are among them.
    pub fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.keys.iter().map(|trusted| &trusted.key)
    }

    /// A fingerprint with the label that it has here, if any.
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
        let revoked = |reason| Err(Error::Revoked { signer: self.name_of(fingerprint), reason });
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

    pub(super) fn fingerprints_and_names(&self) -> (Vec<Fingerprint>, Vec<KeyName>) {
        self.keys.iter().map(|trusted| (trusted.name.fingerprint, trusted.name.clone())).unzip()
    }
}
