//! qTESLA, byte for byte as in its authors' software. `docs/schemes.md` lists where that differs
//! from their paper, whose names for values are used here.

pub(crate) mod gen_a;
pub(crate) mod hashes;
pub(crate) mod keygen;
pub(crate) mod keys;
pub(crate) mod params;
pub(crate) mod secrets;
pub(crate) mod sign;
pub(crate) mod verify;

#[cfg(test)]
mod tests;

use super::engine::Engine;
use super::scheme::{About, KeyFlaw, PackedKeys, Prehash, Scheme, Signer, Sizes, Verifier};
use params::Params;

impl Scheme for Params {
    fn about(&self) -> &About {
        &self.about
    }

    fn sizes(&self) -> Sizes {
        self.packed_sizes()
    }

    fn prehash(&self) -> Option<Prehash> {
        Some(Prehash { strength: self.xof, bytes: self.revision.digest_bytes() })
    }

    fn has_stable_seeds(&self) -> bool {
        true
    }

    fn generate(&'static self, engine: &Engine, seed: &[u8; 32]) -> PackedKeys {
        keygen::generate(self, engine, seed)
    }

    fn check_public_key(&'static self, engine: &Engine, public: &[u8]) -> Result<(), KeyFlaw> {
        keys::check_public_key(self, engine.kernels, public)
    }

    fn public_key_of(&'static self, engine: &Engine, secret: &[u8]) -> Result<Vec<u8>, KeyFlaw> {
        keygen::public_key_of(self, engine.kernels, secret)
    }

    fn signer(&'static self, engine: &Engine, secret: &[u8]) -> Box<dyn Signer> {
        Box::new(sign::SigningKey::new(self, engine.kernels, secret))
    }

    fn verifier(&'static self, engine: &Engine, public: &[u8]) -> Box<dyn Verifier> {
        Box::new(verify::VerifyingKey::new(self, engine, public))
    }
}
