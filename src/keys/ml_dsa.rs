//! ML-DSA (FIPS 204), from the `libcrux-ml-dsa` crate: the pure form, with an empty context.

use libcrux_ml_dsa::{
    MLDSAKeyPair, MLDSASignature, MLDSASigningKey, MLDSAVerificationKey, SigningError, VerificationError,
};
use libcrux_ml_dsa::{ml_dsa_44, ml_dsa_65, ml_dsa_87};

use crate::core::scheme::{
    About, Claim, Expansion, Identifier, KeyFlaw, Lwe, PackedKeys, Scheme, Signed, Signer, Sizes, Status, Streaming,
    Verifier,
};
use crate::secret::{Buffer, leaving_no_trace_within};
use crate::{Backend, Engine};

const N: u32 = 256;
const Q: u32 = 8_380_417;
const CONTEXT: &[u8] = b"";
/// The crate keeps its matrix and all secret polynomials on the stack.
const STACK_BYTES: usize = 320 << 10;

macro_rules! functions {
    ($($module:ident)::+) => {
        Functions { generate: $($module)::+::generate_key_pair, sign: $($module)::+::sign, verify: $($module)::+::verify }
    };
}

pub(super) static ALL: [&dyn Scheme; 3] = [
    &Set {
        about: standard("ML-DSA-44", Claim { text: "NIST category 2", nist_category: Some(2) }, 17),
        parameters: &[("k", 4), ("l", 4), ("eta", 2), ("tau", 39), ("gamma_1", 1 << 17), ("omega", 80)],
        portable: functions!(ml_dsa_44::portable),
        fastest: functions!(ml_dsa_44),
    },
    &Set {
        about: standard("ML-DSA-65", Claim { text: "NIST category 3", nist_category: Some(3) }, 18),
        parameters: &[("k", 6), ("l", 5), ("eta", 4), ("tau", 49), ("gamma_1", 1 << 19), ("omega", 55)],
        portable: functions!(ml_dsa_65::portable),
        fastest: functions!(ml_dsa_65),
    },
    &Set {
        about: standard("ML-DSA-87", Claim { text: "NIST category 5", nist_category: Some(5) }, 19),
        parameters: &[("k", 8), ("l", 7), ("eta", 2), ("tau", 60), ("gamma_1", 1 << 19), ("omega", 75)],
        portable: functions!(ml_dsa_87::portable),
        fastest: functions!(ml_dsa_87),
    },
];

const fn standard(name: &'static str, claim: Claim, arc: u32) -> About {
    About {
        name,
        family: "ML-DSA",
        status: Status::Standard,
        caution: None,
        claim,
        lattice_hardness: None,
        identifier: Some(Identifier::Nist(arc)),
        provider: Some("libcrux-ml-dsa"),
        has_stable_seeds: true,
        secret_is_seed: true,
    }
}

type Sign<Key, Signature> = fn(&Key, &[u8], &[u8], [u8; 32]) -> Result<Signature, SigningError>;
type Verify<Key, Signature> = fn(&Key, &[u8], &[u8], &Signature) -> Result<(), VerificationError>;

/// The constants are the bytes in a public key, an expanded secret key and a signature.
struct Set<const P: usize, const K: usize, const S: usize> {
    about: About,
    parameters: &'static [(&'static str, u32)],
    portable: Functions<P, K, S>,
    /// These choose AVX2 or NEON where the processor has them.
    fastest: Functions<P, K, S>,
}

struct Functions<const P: usize, const K: usize, const S: usize> {
    generate: fn([u8; 32]) -> MLDSAKeyPair<P, K>,
    sign: Sign<MLDSASigningKey<K>, MLDSASignature<S>>,
    verify: Verify<MLDSAVerificationKey<P>, MLDSASignature<S>>,
}

impl<const P: usize, const K: usize, const S: usize> Set<P, K, S> {
    fn on(&self, engine: &Engine) -> &Functions<P, K, S> {
        if engine.backend() == Backend::Portable { &self.portable } else { &self.fastest }
    }
}

impl<const P: usize, const K: usize, const S: usize> Scheme for Set<P, K, S> {
    fn about(&self) -> &About {
        &self.about
    }

    fn sizes(&self) -> Sizes {
        Sizes { public_key: P, secret_key: 32, signature: S }
    }

    fn parameters(&self) -> Vec<(&'static str, f64)> {
        let shared = [("n", N), ("q", Q), ("d", 13)];
        shared.iter().chain(self.parameters).map(|&(name, value)| (name, value.into())).collect()
    }

    fn key_recovery(&self) -> Lwe {
        let &[("k", k), ("l", l), ("eta", eta), ..] = self.parameters else {
            unreachable!("each set starts with these")
        };
        // The secrets are uniform in [−η, η].
        let variance = f64::from(eta * (eta + 1)) / 3.0; // public division
        Lwe { dimension: (l * N) as usize, samples: (k * N) as usize, q: Q, sigma: variance.sqrt() }
    }

    fn streaming(&self) -> Option<Streaming> {
        Some(Streaming::InMemory)
    }

    fn generate(&'static self, engine: &Engine, seed: &[u8; 32]) -> PackedKeys {
        leaving_no_trace_within::<STACK_BYTES, _>(|| {
            let pair = (self.on(engine).generate)(*seed);
            let (public, secret) =
                (pair.verification_key.as_slice().into(), Buffer::copy_of(pair.signing_key.as_slice()));
            PackedKeys { public, secret, expansion: Expansion::default() }
        })
    }

    /// Any bytes of the right length are a key.
    fn check_public_key(&'static self, _: &Engine, _: &[u8]) -> Result<(), KeyFlaw> {
        Ok(())
    }

    fn public_key_of(&'static self, _: &Engine, _: &[u8]) -> Result<(Vec<u8>, Expansion), KeyFlaw> {
        Err("only its seed is read")
    }

    fn signer(&'static self, _: &Engine, secret: &[u8]) -> Box<dyn Signer> {
        Box::new(Key { set: self, bytes: Buffer::copy_of(secret) })
    }

    fn verifier(&'static self, _: &Engine, public: &[u8]) -> Box<dyn Verifier> {
        Box::new(Key { set: self, bytes: Buffer::copy_of(public) })
    }
}

/// A public key or an expanded secret one. The crate has nothing more to prepare.
struct Key<const P: usize, const K: usize, const S: usize> {
    set: &'static Set<P, K, S>,
    bytes: Buffer<u8>,
}

impl<const P: usize, const K: usize, const S: usize> Signer for Key<P, K, S> {
    fn sign(&self, engine: &Engine, message: &[u8], coins: &[u8; 32]) -> Signed {
        leaving_no_trace_within::<STACK_BYTES, _>(|| {
            let key = MLDSASigningKey::new(whole(&self.bytes));
            let signature =
                (self.set.on(engine).sign)(&key, message, CONTEXT, *coins).expect("it fails with a chance of 2⁻²⁵⁶");
            Signed { signature: signature.as_slice().into(), attempts: 0 }
        })
    }
}

impl<const P: usize, const K: usize, const S: usize> Verifier for Key<P, K, S> {
    fn verify(&self, engine: &Engine, message: &[u8], signature: &[u8]) -> bool {
        let (key, signature) = (MLDSAVerificationKey::new(whole(&self.bytes)), MLDSASignature::new(whole(signature)));
        (self.set.on(engine).verify)(&key, message, CONTEXT, &signature).is_ok()
    }
}

fn whole<const LENGTH: usize>(bytes: &[u8]) -> [u8; LENGTH] {
    bytes.try_into().expect("its length was checked")
}
