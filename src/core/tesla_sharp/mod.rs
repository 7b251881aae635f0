//! TESLA#, with a guard that the paper lacks. `docs/schemes.md` fixes the bytes.

pub(crate) mod keys;
pub(crate) mod params;
pub(crate) mod sign;
#[cfg(feature = "cli")]
mod steps;
mod verify;

#[cfg(test)]
mod tests;

use super::engine::Engine;
use super::scheme::{About, Expansion, KeyFlaw, Lwe, PackedKeys, Scheme, Signer, Sizes, Verifier};
use params::Params;

impl Scheme for Params {
    fn about(&self) -> &About {
        &self.about
    }

    fn sizes(&self) -> Sizes {
        self.packed_sizes()
    }

    fn parameters(&self) -> Vec<(&'static str, f64)> {
        vec![
            ("n", self.n() as f64),
            ("q", self.ring.q.into()),
            ("sigma", self.sigma),
            ("omega", self.weight as f64),
            ("B", self.b.into()),
            ("U", self.u.into()),
            ("d", self.d.into()),
        ]
    }

    fn key_recovery(&self) -> Lwe {
        Lwe { dimension: self.n(), samples: 2 * self.n(), q: self.ring.q, sigma: self.sigma }
    }

    #[cfg(feature = "cli")]
    fn steps(&'static self, engine: &Engine) -> Vec<super::steps::Step> {
        steps::all(self, engine.kernels)
    }

    fn generate(&'static self, engine: &Engine, seed: &[u8; 32]) -> PackedKeys {
        keys::generate(self, engine.kernels, seed)
    }

    fn check_public_key(&'static self, engine: &Engine, public: &[u8]) -> Result<(), KeyFlaw> {
        keys::check_public_key(self, engine.kernels, public)
    }

    fn public_key_of(&'static self, engine: &Engine, secret: &[u8]) -> Result<(Vec<u8>, Expansion), KeyFlaw> {
        Ok((keys::public_key_of(self, engine.kernels, secret)?, Expansion::default()))
    }

    fn signer(&'static self, engine: &Engine, secret: &[u8]) -> Box<dyn Signer> {
        Box::new(sign::SigningKey::new(self, engine.kernels, secret))
    }

    fn verifier(&'static self, engine: &Engine, public: &[u8]) -> Box<dyn Verifier> {
        Box::new(verify::VerifyingKey::new(self, engine.kernels, public))
    }
}
