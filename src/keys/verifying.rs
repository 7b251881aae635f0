//! Public keys.

use std::fmt;

use sha3::{Digest, Sha3_256};

use super::{Message, hybrid};
use crate::core::scheme::Verifier;
use crate::core::xof::lanes::{self, Job};
use crate::core::xof::{Sponge, Strength};
use crate::encoding::fields;
use crate::{Algorithm, Engine, Error, Fingerprint, MessageStream, Result, Signature};

/// A public key. To verify files, add it to [`TrustedKeys`](crate::files::TrustedKeys).
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct VerifyingKey {
    algorithm: Algorithm,
    packed: Vec<u8>,
}

impl VerifyingKey {
    /// Parses a raw public key. Fails if a value is out of range.
    pub fn from_bytes(algorithm: Algorithm, packed: &[u8]) -> Result<Self> {
        algorithm.check_key_length("public key", packed.len(), |set| Some(set.public_key_len()))?;
        let key = Self::trusting(algorithm, packed.to_vec());
        let invalid = |flaw| Error::malformed(format!("this is not a valid {algorithm} public key: {flaw}"));
        let (lattice, ed25519) = key.halves();
        algorithm.scheme().check_public_key(&Engine::current(), lattice).map_err(invalid)?;
        if algorithm.is_hybrid() && !hybrid::is_valid_key(ed25519) {
            return Err(invalid("its Ed25519 half is not a usable point"));
        }
        Ok(key)
    }

    /// For a key that was computed here.
    pub(super) fn trusting(algorithm: Algorithm, packed: Vec<u8>) -> Self {
        Self { algorithm, packed }
    }

    /// The bytes of the raw public key.
    pub fn as_bytes(&self) -> &[u8] {
        &self.packed
    }

    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Computes the fingerprint.
    pub fn fingerprint(&self) -> Fingerprint {
        Fingerprint(Sha3_256::new().chain_update(self.body_before_key()).chain_update(&self.packed).finalize().into())
    }

    /// The fingerprint, and the prepared key if the two can share their lanes.
    pub(crate) fn fingerprint_while_preparing(&self) -> (Fingerprint, Option<PreparedVerifyingKey>) {
        let mut hash = Fingerprinting::of(self);
        let lattice = self.algorithm.scheme().verifier_beside(&Engine::current(), self.halves().0, hash.job());
        (hash.finish(), lattice.map(|lattice| self.prepared_with(lattice)))
    }

    /// The fingerprints of many keys, each in a lane of some thread.
    pub(crate) fn fingerprints<'a>(keys: impl Iterator<Item = &'a Self>) -> Vec<Fingerprint> {
        let (engine, mut hashes) = (Engine::current(), keys.map(Fingerprinting::of).collect::<Vec<_>>());
        let share = hashes.len().div_ceil(engine.threads()).max(engine.kernels.lanes().widest()); // public division
        engine.for_each(hashes.chunks_mut(share), |hashes| {
            lanes::run(engine.kernels, &mut hashes.iter_mut().map(Fingerprinting::job).collect::<Vec<_>>());
        });
        hashes.into_iter().map(Fingerprinting::finish).collect()
    }

    /// The keys with this lattice half that can be computed from this one: without its Ed25519 half, or
    /// under the name of another set of the same size.
    pub(crate) fn other_forms(&self) -> Vec<Self> {
        let (lattice, ed25519) = self.halves();
        let is_other = |set: &Algorithm| *set != self.algorithm && set.scheme().sizes().public_key == lattice.len();
        let form = |set: Algorithm| match set.is_hybrid() {
            true => (!ed25519.is_empty()).then(|| Self::trusting(set, self.packed.clone())),
            false => Some(Self::trusting(set, lattice.to_vec())),
        };
        Algorithm::all_with_hybrids().filter(is_other).filter_map(form).collect()
    }

    /// What a file holds, and what the fingerprint is of.
    pub(crate) fn body(&self) -> Vec<u8> {
        [&self.body_before_key(), self.as_bytes()].concat()
    }

    pub(crate) fn body_before_key(&self) -> Vec<u8> {
        let mut start = fields::header(self.algorithm, 4);
        start.extend(fields::length_of(&self.packed));
        start
    }

    /// Checks the signature of a raw message, as [`PreparedVerifyingKey::verify`] does.
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        let (engine, (lattice, ed25519)) = (Engine::current(), self.halves());
        let message = Message::raw(self.algorithm, engine.kernels, message)?;
        verify_halves(self.algorithm, ed25519, &message, signature.as_bytes(), |signature| {
            self.algorithm.scheme().verify_once(&engine, lattice, &message.for_scheme, signature)
        })
    }

    /// Precomputes what all verifications with this key have in common, so that verifying many messages is
    /// faster.
    pub fn prepare(&self) -> PreparedVerifyingKey {
        self.prepared_with(self.algorithm.scheme().verifier(&Engine::current(), self.halves().0))
    }

    fn prepared_with(&self, lattice: Box<dyn Verifier>) -> PreparedVerifyingKey {
        PreparedVerifyingKey { algorithm: self.algorithm, lattice, ed25519: self.halves().1.to_vec() }
    }

    /// The lattice key, and the Ed25519 key or nothing.
    pub(crate) fn halves(&self) -> (&[u8], &[u8]) {
        self.packed.split_at(self.algorithm.scheme().sizes().public_key)
    }
}

/// A fingerprint of which the most can be computed as a job.
struct Fingerprinting<'a> {
    sponge: Sponge,
    rest: &'a [u8],
}

impl<'a> Fingerprinting<'a> {
    fn of(key: &'a VerifyingKey) -> Self {
        let (mut sponge, start) = (Sponge::sha3_256(Engine::current().kernels), key.body_before_key());
        // A job takes whole blocks only.
        let (rest_of_block, rest) = key.packed.split_at(Strength::Bits256.rate() - start.len());
        sponge.absorb(&start);
        sponge.absorb(rest_of_block);
        Self { sponge, rest }
    }

    fn job(&mut self) -> Job<'_> {
        self.sponge.job(&mut self.rest, usize::MAX)
    }

    fn finish(mut self) -> Fingerprint {
        let mut hash = [0; 32];
        self.sponge.finish(&[self.rest], &mut hash);
        Fingerprint(hash)
    }
}

/// A public key that is prepared for verifying many messages. Threads can share it.
pub struct PreparedVerifyingKey {
    algorithm: Algorithm,
    lattice: Box<dyn Verifier>,
    ed25519: Vec<u8>,
}

impl PreparedVerifyingKey {
    /// The key's algorithm.
    pub fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// Verifies the signature of a raw message. Fails if the message starts with `qtesla file signature`
    /// and a zero byte, so that a file signature cannot pass as a raw one.
    pub fn verify(&self, message: &[u8], signature: &Signature) -> Result<()> {
        let engine = Engine::current();
        self.verify_message(&engine, &Message::raw(self.algorithm, engine.kernels, message)?, signature.as_bytes())
    }

    /// Like [`verify`](Self::verify), for a message that arrived in pieces.
    pub fn verify_stream(&self, message: MessageStream, signature: &Signature) -> Result<()> {
        self.verify_message(&Engine::current(), &message.finish(self.algorithm)?, signature.as_bytes())
    }

    pub(crate) fn verify_message(&self, engine: &Engine, message: &Message, signature: &[u8]) -> Result<()> {
        verify_halves(self.algorithm, &self.ed25519, message, signature, |signature| {
            self.lattice.verify(engine, &message.for_scheme, signature)
        })
    }
}

/// The signature must have its length, its lattice half must verify, and so must a hybrid's other half.
fn verify_halves(
    algorithm: Algorithm,
    ed25519_key: &[u8],
    message: &Message,
    signature: &[u8],
    verify_lattice: impl FnOnce(&[u8]) -> bool,
) -> Result<()> {
    if signature.len() != algorithm.signature_len() {
        return Err(Error::invalid_signature());
    }
    let (lattice, ed25519) = signature.split_at(algorithm.scheme().sizes().signature);
    let valid =
        verify_lattice(lattice) && (!algorithm.is_hybrid() || hybrid::verify(ed25519_key, message.whole, ed25519));
    valid.then_some(()).ok_or_else(Error::invalid_signature)
}

impl fmt::Debug for VerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "VerifyingKey({}, {})", self.algorithm, self.fingerprint())
    }
}

impl fmt::Debug for PreparedVerifyingKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PreparedVerifyingKey").field("algorithm", &self.algorithm).finish_non_exhaustive()
    }
}
