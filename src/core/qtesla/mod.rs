//! qTESLA, byte for byte as in its authors' software. `docs/schemes.md` lists where that differs
//! from their paper, whose names for values are used here.

mod attempts;
mod gen_a;
mod hashes;
mod keygen;
mod keys;
mod mask;
pub(crate) mod params;
mod secrets;
mod sign;
#[cfg(feature = "cli")]
mod steps;
mod verify;

#[cfg(test)]
mod experiments;
#[cfg(test)]
mod tests;

use super::engine::Engine;
use super::scheme::{About, Expansion, KeyFlaw, Lwe, PackedKeys, Prehash, Scheme, Signed, Signer, Sizes, Verifier};
use super::xof::lanes::Job;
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
            ("k", self.k as f64),
            ("q", self.ring.q.into()),
            ("sigma", self.sigma()),
            ("h", self.h as f64),
            ("L_E", self.l_e.into()),
            ("L_S", self.l_s.into()),
            ("B", self.b.into()),
            ("d", self.d.into()),
        ]
    }

    fn key_recovery(&self) -> Lwe {
        Lwe { dimension: self.n(), samples: self.k * self.n(), q: self.ring.q, sigma: self.sigma() }
    }

    #[cfg(feature = "cli")]
    fn steps(&'static self, engine: &Engine) -> Vec<super::steps::Step> {
        steps::all(self, engine.kernels)
    }

    fn prehash(&self) -> Option<Prehash> {
        Some(Prehash { strength: self.xof, bytes: self.revision.digest_bytes() })
    }

    fn generate(&'static self, engine: &Engine, seed: &[u8; 32]) -> PackedKeys {
        keygen::generate(self, engine, seed)
    }

    fn check_public_key(&'static self, engine: &Engine, public: &[u8]) -> Result<(), KeyFlaw> {
        keys::check_public_key(self, engine.kernels, public)
    }

    fn public_key_of(&'static self, engine: &Engine, secret: &[u8]) -> Result<(Vec<u8>, Expansion), KeyFlaw> {
        keygen::public_key_of(self, engine.kernels, secret)
    }

    fn signer(&'static self, engine: &Engine, secret: &[u8]) -> Box<dyn Signer> {
        self.signer_after(engine, secret, &Expansion::default())
    }

    fn signer_after(&'static self, engine: &Engine, secret: &[u8], expansion: &Expansion) -> Box<dyn Signer> {
        Box::new(sign::SigningKey::from_packed(self, engine.kernels, secret, expansion))
    }

    fn verifier(&'static self, engine: &Engine, public: &[u8]) -> Box<dyn Verifier> {
        Box::new(verify::VerifyingKey::new(self, engine.kernels, public, None))
    }

    fn verifier_beside(&'static self, engine: &Engine, public: &[u8], job: Job) -> Option<Box<dyn Verifier>> {
        Some(Box::new(verify::VerifyingKey::new(self, engine.kernels, public, Some(job))))
    }

    fn sign_once(&'static self, engine: &Engine, secret: &[u8], digest: &[u8], r: &[u8; 32]) -> Signed {
        sign::sign_once(self, engine, secret, digest, r)
    }

    fn verify_once(&'static self, engine: &Engine, public: &[u8], digest: &[u8], signature: &[u8]) -> bool {
        verify::verify_once(self, engine, public, digest, signature)
    }
}
