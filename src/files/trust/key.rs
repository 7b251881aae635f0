//! One trusted key.

use std::borrow::Borrow;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, OnceLock};

use crate::files::format::SignatureFile;
use crate::{Fingerprint, KeyName, PreparedVerifyingKey, Result, VerifyingKey};

#[derive(Debug)]
pub(super) struct TrustedKey {
    pub(super) name: KeyName,
    /// Only signatures with an earlier time count.
    pub(super) until: Option<u64>,
    /// Whether only its fingerprint was given, so that each signature file must carry the key.
    is_pinned: bool,
    key: OnceLock<Arc<VerifyingKey>>,
    prepared: OnceLock<PreparedVerifyingKey>,
    other_forms: OnceLock<Vec<Fingerprint>>,
}

/// One vote toward a threshold.
#[derive(PartialEq, Eq, Hash)]
pub(super) enum Voter<'a> {
    Signer(&'a str),
    /// The lattice half of a key without a name.
    Key(&'a [u8]),
    /// A pinned key without a name, which is not at hand.
    Pin(Fingerprint),
}

impl TrustedKey {
    pub(super) fn pinned(fingerprint: Fingerprint) -> Self {
        let (key, prepared, other_forms) = Default::default();
        Self { name: fingerprint.into(), until: None, is_pinned: true, key, prepared, other_forms }
    }

    /// It then no longer needs a signature file to carry it.
    pub(super) fn supply(&mut self, key: Arc<VerifyingKey>, prepared: Option<PreparedVerifyingKey>) {
        (self.is_pinned, self.key) = (false, key.into());
        self.prepared = prepared.map(OnceLock::from).unwrap_or_default();
    }

    pub(super) fn is_pinned(&self) -> bool {
        self.is_pinned
    }

    /// The key, unless only its fingerprint was given.
    pub(super) fn given(&self) -> Option<&VerifyingKey> {
        self.key.get().filter(|_| !self.is_pinned).map(Arc::as_ref)
    }

    /// The key with which to check a signature in `file`. A pinned key must be in this very file, so that no
    /// verdict depends on which files were verified before.
    pub(super) fn key_for(&self, file: &SignatureFile) -> Result<Option<&VerifyingKey>> {
        if let Some(key) = self.key.get() {
            return Ok((!self.is_pinned || file.keys().any(|carried| carried.is(key))).then_some(key));
        }
        let Some(carried) = file.keys().find(|carried| carried.fingerprint() == self.name.fingerprint) else {
            return Ok(None);
        };
        let key = carried.parse()?;
        Ok(Some(self.key.get_or_init(|| key.into())))
    }

    /// Here and below, `key` is what [`given`](Self::given) or [`key_for`](Self::key_for) returned.
    pub(super) fn prepared(&self, key: &VerifyingKey) -> &PreparedVerifyingKey {
        self.prepared.get_or_init(|| key.prepare())
    }

    pub(super) fn other_forms(&self, key: &VerifyingKey) -> &[Fingerprint] {
        self.other_forms.get_or_init(|| VerifyingKey::fingerprints(key.other_forms().iter()))
    }

    pub(super) fn voter<'a>(&'a self, key: Option<&'a VerifyingKey>) -> Voter<'a> {
        match (self.name.signer(), key) {
            (Some(signer), _) => Voter::Signer(signer),
            (None, Some(key)) => Voter::Key(key.halves().0),
            (None, None) => Voter::Pin(self.name.fingerprint),
        }
    }
}

/// A key that is equal to any other with the same lattice half.
#[derive(Debug)]
pub(super) struct Lattice(pub(super) Arc<VerifyingKey>);

impl Borrow<[u8]> for Lattice {
    fn borrow(&self) -> &[u8] {
        self.0.halves().0
    }
}

impl Hash for Lattice {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.halves().0.hash(hasher);
    }
}

impl PartialEq for Lattice {
    fn eq(&self, other: &Self) -> bool {
        self.0.halves().0 == other.0.halves().0
    }
}

impl Eq for Lattice {}
