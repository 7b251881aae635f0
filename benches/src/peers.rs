//! Other people's implementations, timed as `qtesla bench` times ours.

use std::hint::black_box;
use std::time::Instant;

use p384::ecdsa::signature::{Signer, Verifier};

use crate::{Candidate, median};

/// AWS-LC contains the assembly of mldsa-native. Its signing draws its own randomness.
#[cfg(feature = "aws-lc-rs")]
fn aws_lc(set: &'static aws_lc_rs::signature::PqdsaSigningAlgorithm) -> Candidate {
    use aws_lc_rs::signature::{KeyPair, PqdsaKeyPair, UnparsedPublicKey};

    let generate = move |i| PqdsaKeyPair::from_seed(set, &numbered::<32>(i)).unwrap();
    let pair = generate(0);
    let public = UnparsedPublicKey::new(set.verification_algorithm(), pair.public_key().as_ref().to_vec());
    let sign = move |message: &[u8]| {
        let mut signature = vec![0; set.signature_len()];
        pair.sign(message, &mut signature).unwrap();
        signature
    };
    peer("AWS-LC", generate, sign, move |message, signature| public.verify(message, signature).is_ok())
}

pub fn of(set: &str) -> Option<Candidate> {
    match set {
        #[cfg(feature = "aws-lc-rs")]
        "ML-DSA-44" => Some(aws_lc(&aws_lc_rs::signature::ML_DSA_44_SIGNING)),
        #[cfg(feature = "aws-lc-rs")]
        "ML-DSA-65" => Some(aws_lc(&aws_lc_rs::signature::ML_DSA_65_SIGNING)),
        #[cfg(feature = "aws-lc-rs")]
        "ML-DSA-87" => Some(aws_lc(&aws_lc_rs::signature::ML_DSA_87_SIGNING)),
        "ECDSA-P-384" => {
            let generate = |i| p384::ecdsa::SigningKey::from_slice(&numbered::<48>(i + 1)).unwrap();
            let (secret, public) = (generate(0), *generate(0).verifying_key());
            let verify =
                move |message: &[u8], signature: &p384::ecdsa::Signature| public.verify(message, signature).is_ok();
            Some(peer("p384", generate, move |message| secret.sign(message), verify))
        }
        _ => None,
    }
}

fn peer<K, S>(
    name: &str,
    generate: impl Fn(u32) -> K + 'static,
    sign: impl Fn(&[u8]) -> S + 'static,
    verify: impl Fn(&[u8], &S) -> bool + 'static,
) -> Candidate {
    let round = move |iterations| {
        let messages = || (0..iterations).map(numbered::<59>);
        let keygen = median((0..iterations).map(|i| microseconds(|| generate(i))));
        let signing: f64 = messages().map(|message| microseconds(|| sign(&message))).sum();
        let signed = messages().map(|message| (sign(&message), message));
        let verifying =
            median(signed.map(|(signature, message)| microseconds(|| assert!(verify(&message, &signature)))));
        vec![("keygen".into(), keygen), ("sign".into(), signing / f64::from(iterations)), ("verify".into(), verifying)]
    };
    (name.into(), Box::new(round))
}

fn numbered<const N: usize>(i: u32) -> [u8; N] {
    std::array::from_fn(|at| i.to_le_bytes().get(at).copied().unwrap_or(0))
}

fn microseconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e6
}
