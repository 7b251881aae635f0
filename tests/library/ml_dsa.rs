//! ML-DSA against published cases, whose origins `tests/vectors/README.md` gives.

use qtesla::{Algorithm, Backend, Engine, Randomness, SigningKey, VerifyingKey};
use serde_json::Value;
use sha2::{Digest, Sha256};

fn cases(kind: &str) -> Vec<Value> {
    let text = std::fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/vectors/ml-dsa.json")).unwrap();
    let cases = serde_json::from_slice::<Value>(&text).unwrap()[kind].as_array().unwrap().clone();
    assert!(!cases.is_empty());
    cases
}

fn set_of(case: &Value) -> Algorithm {
    case["set"].as_str().unwrap().parse().unwrap()
}

fn bytes(digits: &Value) -> Vec<u8> {
    hex::decode(digits.as_str().unwrap()).unwrap()
}

#[test]
fn seeds_give_the_keys_of_acvp() {
    for case in cases("acvp_key_generation") {
        let key = SigningKey::from_seed(set_of(&case), &bytes(&case["seed"]).try_into().unwrap());
        let digest = Sha256::digest(key.verifying_key().as_bytes());
        assert_eq!(digest[..], bytes(&case["public_key_sha256"]), "case {}", case["tcId"]);
    }
}

#[test]
fn signatures_get_the_verdicts_of_wycheproof() {
    for group in cases("wycheproof_verification") {
        let (set, public) = (set_of(&group), bytes(&group["public_key"]));
        for case in group["cases"].as_array().unwrap() {
            let verdict = VerifyingKey::from_bytes(set, &public)
                .and_then(|key| key.verify(&bytes(&case["message"]), &bytes(&case["signature"]).into()));
            assert_eq!(verdict.is_ok(), case["valid"], "{set}, case {}", case["tcId"]);
        }
    }
}

#[test]
fn every_back_end_gives_the_same_bytes_and_refuses_another_message() {
    for set in Algorithm::all().filter(|set| set.provider().is_some()) {
        let signed = || {
            let key = SigningKey::from_seed(set, &[7; 32]);
            let signature = key.prepare().sign(b"one", Randomness::Deterministic).unwrap();
            let public = key.verifying_key().clone();
            assert!(public.verify(b"one", &signature).is_ok() && public.verify(b"two", &signature).is_err());
            (public, signature)
        };
        assert!(Backend::all().filter_map(Engine::new).all(|engine| engine.run(signed) == signed()), "{set}");
    }
}
