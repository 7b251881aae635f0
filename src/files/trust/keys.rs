//! The set of trusted keys, and the ways to fill it.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use super::key::{Lattice, TrustedKey};
use super::policy::Minimum;
use super::provenance::Provenance;
use super::refusals;
use super::revoked::Revocations;
use crate::files::format::PublicKeyFile;
use crate::{Fingerprint, KeyName, PreparedVerifyingKey, Result, VerifyingKey};

/// The public keys that you trust, and the rules for them. Verifying starts here.
///
/// There are three usual ways to get one:
///
/// * [`from_fingerprints`](Self::from_fingerprints) needs only the 64 digits that `qtesla keygen` printed.
/// * [`from_armor`](Self::from_armor) reads a public key file.
/// * `from_policy_file` loads a policy with its signers and revocations. It needs the Cargo feature
///   `policy`. [`add_signer`](Self::add_signer) builds the same in code.
///
/// Then call [`verify_path`](Self::verify_path) for a file or folder, or
/// [`verify_manifest`](Self::verify_manifest) for a download. Threads can share it.
#[derive(Debug, Default)]
pub struct TrustedKeys {
    pub(super) keys: Vec<TrustedKey>,
    positions: HashMap<Fingerprint, usize>,
    /// Every key that was given, also if [`pin`](Self::pin) has left it out: revoking it still revokes its twins.
    by_lattice: HashMap<Lattice, Vec<Fingerprint>>,
    pub(super) revocations: Revocations,
    /// Each named signer, with the number of those who were added earlier.
    pub(super) signers: HashMap<Arc<str>, usize>,
    pub(super) required: BTreeSet<Arc<str>>,
    pub(super) minimum: Minimum,
    pub(super) provenance: Provenance,
}

impl TrustedKeys {
    /// Creates an empty set, which trusts nobody.
    pub fn new() -> Self {
        Self::default()
    }

    /// Trusts the keys with these fingerprints, and finds them in each signature file. No other key in such a
    /// file counts.
    ///
    /// Get a fingerprint from the publisher, and never from the download that you want to verify. A signature by
    /// another key gives [`Code::Unpinned`](crate::Code::Unpinned), and one without its key gives
    /// [`Code::Missing`](crate::Code::Missing).
    ///
    /// ```
    /// use qtesla::files::TrustedKeys;
    ///
    /// const RELEASE_KEY: &str = "0b56b8ff77214a9565769e8b26e72b5079f2e24346952da4a7df3ad529542589";
    /// let trusted = TrustedKeys::from_fingerprints([RELEASE_KEY.parse()?]);
    /// # Ok::<(), qtesla::Error>(())
    /// ```
    pub fn from_fingerprints(fingerprints: impl IntoIterator<Item = Fingerprint>) -> Self {
        let mut trusted = Self::new();
        fingerprints.into_iter().for_each(|fingerprint| _ = trusted.entry(fingerprint));
        trusted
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

    /// Keeps only the keys that have one of these fingerprints. Fails if no key is left.
    pub fn pin(&mut self, fingerprints: &[Fingerprint]) -> Result<()> {
        let (pinned, none_is_pinned) = (HashSet::<_>::from_iter(fingerprints), refusals::no_pinned_key(self.names()));
        self.keys.retain(|trusted| pinned.contains(&trusted.name.fingerprint));
        self.positions = self.keys.iter().map(|trusted| trusted.name.fingerprint).zip(0..).collect();
        if self.keys.is_empty() { Err(none_is_pinned) } else { Ok(()) }
    }

    /// Returns the keys in the order in which they were added, including revoked ones. Those that were given
    /// only by fingerprint are left out.
    pub fn keys(&self) -> impl Iterator<Item = &VerifyingKey> {
        self.keys.iter().filter_map(TrustedKey::given)
    }

    /// Returns the fingerprint together with the key's label and signer, if it has them.
    pub fn name_of(&self, fingerprint: Fingerprint) -> KeyName {
        self.with_fingerprint(fingerprint).map_or(fingerprint.into(), |trusted| trusted.name.clone())
    }

    /// Adding many keys at once is faster, since their fingerprints share the vector lanes.
    pub(super) fn add_files(&mut self, files: impl IntoIterator<Item = PublicKeyFile>) {
        let keys: Vec<_> = files.into_iter().flat_map(|file| file.keys).collect();
        // A lone key is sure to be needed. Others wait until a signature names them.
        let (fingerprints, prepared) = match &keys[..] {
            [(key, _)] if self.keys.is_empty() => {
                let (fingerprint, prepared) = key.fingerprint_while_preparing();
                (vec![fingerprint], prepared)
            }
            _ => (VerifyingKey::fingerprints(keys.iter().map(|(key, _)| key)), None),
        };
        self.add_keys(keys, fingerprints, prepared);
    }

    /// `prepared` is the first key, if that is ready.
    pub(super) fn add_keys(
        &mut self,
        keys: Vec<(VerifyingKey, Option<Arc<str>>)>,
        fingerprints: Vec<Fingerprint>,
        mut prepared: Option<PreparedVerifyingKey>,
    ) {
        // Growing the table would hash each whole key again.
        self.by_lattice.reserve(keys.len());
        for ((key, label), fingerprint) in keys.into_iter().zip(fingerprints) {
            if self.with_fingerprint(fingerprint).is_some_and(|trusted| !trusted.is_pinned()) {
                continue;
            }
            let key = Arc::new(key);
            let twins = self.by_lattice.entry(Lattice(key.clone())).or_default();
            twins.push(fingerprint);
            // Another form of a signer's key is that signer's too, or it would count beside them.
            let first_twin = twins[0];
            let inherited = self.with_fingerprint(first_twin).map(|twin| (twin.name.signer.clone(), twin.until));

            let trusted = self.entry(fingerprint);
            trusted.supply(key, prepared.take());
            trusted.name.label = label;
            if let (None, Some(inherited)) = (&trusted.name.signer, inherited) {
                (trusted.name.signer, trusted.until) = inherited;
            }
        }
    }

    /// The key with this fingerprint, which is pinned if it was not trusted yet.
    pub(super) fn entry(&mut self, fingerprint: Fingerprint) -> &mut TrustedKey {
        let position = *self.positions.entry(fingerprint).or_insert(self.keys.len());
        if position == self.keys.len() {
            self.keys.push(TrustedKey::pinned(fingerprint));
        }
        &mut self.keys[position]
    }

    pub(super) fn with_fingerprint(&self, fingerprint: Fingerprint) -> Option<&TrustedKey> {
        self.positions.get(&fingerprint).map(|&position| &self.keys[position])
    }

    /// The fingerprints of the given keys that have the lattice half of `key`.
    pub(super) fn with_lattice_of(&self, key: &VerifyingKey) -> &[Fingerprint] {
        self.by_lattice.get(key.halves().0).map_or(&[], Vec::as_slice)
    }

    pub(super) fn names(&self) -> impl ExactSizeIterator<Item = &KeyName> {
        self.keys.iter().map(|trusted| &trusted.name)
    }

    /// Whether the trusted key with this fingerprint is `key`, with or without an Ed25519 half.
    pub(in crate::files) fn is_form_of(&self, fingerprint: Fingerprint, key: &VerifyingKey) -> bool {
        self.with_lattice_of(key).contains(&fingerprint)
    }

    /// Fails if a file that these keys or their rules were loaded from is inside `folder`.
    pub(crate) fn check_is_not_from(&self, folder: &Path) -> Result<()> {
        self.provenance.check_is_outside(folder)
    }

    /// Whether a key must come from the signature file.
    pub(in crate::files) fn needs_carried_key(&self, fingerprint: Fingerprint) -> bool {
        self.with_fingerprint(fingerprint).is_some_and(TrustedKey::is_pinned)
    }
}
