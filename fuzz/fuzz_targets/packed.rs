//! Changes to real packed keys and signatures. The first two bytes choose the set and what is
//! changed; the rest are xored into it from a place that the next two choose. They also stand for
//! the answer of an outside signer, and for the messages of a key exchange.
#![no_main]

use std::sync::LazyLock;

use qtesla::files::{Claims, FileDigest, FileSigner};
use qtesla::{Algorithm, Backend, Engine, Randomness, Signature, SigningKey, VerifyingKey, kex};

static SIGNED: LazyLock<Vec<(SigningKey, Signature)>> = LazyLock::new(|| {
    let keys =
        Algorithm::all().filter(|set| set.public_key_len() < 1 << 21).map(|set| SigningKey::from_seed(set, &[1; 32]));
    keys.map(|key| (key.clone(), key.prepare().sign(b"", Randomness::Deterministic).unwrap())).collect()
});

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [set, part, low, high, noise @ ..] = input else { return };
    // The last set has a key of a megabyte, and is chosen rarely.
    let (key, signature) = &SIGNED[if *set == 255 { SIGNED.len() - 1 } else { usize::from(*set) % (SIGNED.len() - 1) }];
    let changed = |bytes: &[u8]| {
        let (start, mut bytes) = (usize::from(u16::from_le_bytes([*low, *high])) % bytes.len(), bytes.to_vec());
        bytes[start..].iter_mut().zip(noise).for_each(|(byte, noise)| *byte ^= noise);
        bytes
    };
    let engines: Vec<_> = Backend::all().filter_map(Engine::new).collect();
    let engine = &engines[usize::from(part / 8) % engines.len()];
    engine.run(|| match part % 8 {
        0 => {
            if let Ok(public) = VerifyingKey::from_bytes(key.algorithm(), &changed(key.verifying_key().as_bytes())) {
                let _ = public.verify(b"", signature);
            }
        }
        // Whatever key is accepted must sign correctly.
        1 => {
            if let Ok(other) = SigningKey::from_bytes(key.algorithm(), &changed(&key.to_bytes().unwrap())) {
                let signature = other.prepare().sign(b"", Randomness::Deterministic).unwrap();
                other.verifying_key().verify(b"", &signature).unwrap();
            }
        }
        2 => {
            let other = Signature::from(changed(signature.as_bytes()));
            assert_eq!(key.verifying_key().verify(b"", &other).is_ok(), other == *signature);
        }
        3 => {
            let answer = [changed(signature.as_bytes()), noise.to_vec()][usize::from(low % 2)].clone();
            let signer = FileSigner::external(key.verifying_key(), move |_| Ok::<_, String>(answer.clone()));
            assert!(signer.sign(&FileDigest::of_bytes(b""), &Claims::at(0).unwrap()).is_err());
        }
        4 => {
            for set in kex::Algorithm::all() {
                let (secret, offer) = kex::offer(set).unwrap();
                let (_, answer) = kex::accept(set, &changed(&offer)).unwrap();
                secret.finish(&changed(&answer)).unwrap();
            }
        }
        _ => {
            let _ = (VerifyingKey::from_bytes(key.algorithm(), noise), SigningKey::from_bytes(key.algorithm(), noise));
            assert!(key.verifying_key().verify(b"", &noise.into()).is_err());
        }
    });
});
