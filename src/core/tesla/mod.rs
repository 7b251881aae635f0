//! TESLA over standard lattices, with matrices in place of polynomials. `docs/schemes.md` fixes
//! the bytes.

mod keys;
mod matrix;
pub(crate) mod params;
mod sign;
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
            ("n", self.n as f64),
            ("m", self.m as f64),
            ("q", self.q.into()),
            ("sigma", self.sigma),
            ("omega", self.weight as f64),
            ("L", self.l.into()),
            ("B", params::B.into()),
            ("U", self.u.into()),
            ("d", self.rounding().d.into()),
        ]
    }

    fn key_recovery(&self) -> Lwe {
        Lwe { dimension: self.n, samples: self.m, q: self.q as u32, sigma: self.sigma }
    }

    #[cfg(feature = "cli")]
    fn steps(&'static self, engine: &Engine) -> Vec<super::steps::Step> {
        steps::all(self, engine.kernels)
    }

    fn generate(&'static self, engine: &Engine, seed: &[u8; 32]) -> PackedKeys {
        keys::generate(self, engine, seed)
    }

    fn check_public_key(&'static self, engine: &Engine, public: &[u8]) -> Result<(), KeyFlaw> {
        keys::check_public_key(self, engine.kernels, public)
    }

    fn public_key_of(&'static self, engine: &Engine, secret: &[u8]) -> Result<(Vec<u8>, Expansion), KeyFlaw> {
        Ok((keys::public_key_of(self, engine, secret)?, Expansion::default()))
    }

    fn signer(&'static self, engine: &Engine, secret: &[u8]) -> Box<dyn Signer> {
        Box::new(sign::SigningKey::new(self, engine.kernels, secret))
    }

    fn verifier(&'static self, engine: &Engine, public: &[u8]) -> Box<dyn Verifier> {
        Box::new(verify::VerifyingKey::new(self, engine.kernels, public))
    }
}
