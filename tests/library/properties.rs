//! Seeded properties: a failure shows again in every run.

use std::io::{Seek, Write};

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD;
use k12::digest::ExtendableOutput;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use qtesla::files::{Claims, ExpectedName, FileDigest, FileSigner, Policy, SignatureFile, TrustedKeys};
use qtesla::{Algorithm, Backend, Engine, MessageStream, Randomness, SigningKey, VerifyingKey};

/// Every set whose keys are quick to make, and two hybrids.
fn keys() -> impl Strategy<Value = SigningKey> {
    let hybrids = ["I+Ed25519", "ML-DSA-87+Ed25519"].map(|name| name.parse().unwrap());
    let sets: Vec<_> = Algorithm::all().filter(|set| set.public_key_len() < 1 << 20).chain(hybrids).collect();
    (select(sets), any::<[u8; 32]>()).prop_map(|(set, seed)| SigningKey::from_seed(set, &seed))
}

fn claims() -> impl Strategy<Value = Claims> {
    (0..253402300800u64, vec(any::<u8>(), 0..40), "\\PC{0,20}").prop_map(|(time, name, comment)| {
        Claims::at(time).unwrap().with_name(&name).unwrap().with_comment(&comment).unwrap()
    })
}

fn engines() -> impl Strategy<Value = Engine> {
    let single = select(Backend::all().filter_map(Engine::new).collect::<Vec<_>>());
    (single, 1..5usize).prop_map(|(engine, threads)| engine.with_threads(threads.try_into().unwrap()))
}

fn verifies(key: &SigningKey, text: &str) -> bool {
    let (mut trusted, policy) = (TrustedKeys::new(), Policy::new(ExpectedName::Any));
    trusted.add(key.verifying_key().clone());
    SignatureFile::parse(text).and_then(|file| trusted.verify(&file, &FileDigest::of_bytes(b""), &policy)).is_ok()
}

fn signed(key: &SigningKey, claims: &Claims) -> String {
    FileSigner::new(key, Randomness::Deterministic).sign(&FileDigest::of_bytes(b""), claims).unwrap().to_armor()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn every_encoding_of_a_key_reads_back(key in keys()) {
        let (algorithm, public) = (key.algorithm(), key.verifying_key());
        prop_assert_eq!(algorithm.to_string().parse::<Algorithm>()?, algorithm);
        prop_assert_eq!(public.fingerprint().to_string().parse::<qtesla::Fingerprint>()?, public.fingerprint());
        prop_assert_eq!(&VerifyingKey::from_armor(public.to_armor())?, public);
        prop_assert_eq!(&VerifyingKey::from_bytes(algorithm, public.as_bytes())?, public);

        let mut copies = vec![SigningKey::from_armor(key.to_armor(None)?, None)?];
        if !algorithm.is_hybrid() {
            let packed = SigningKey::from_bytes(algorithm, &key.to_bytes()?)?;
            copies.push(SigningKey::from_armor(packed.to_armor(None)?, None)?);
        }
        if let Ok(der) = key.to_der() {
            copies.push(SigningKey::from_der(&der)?);
            prop_assert_eq!(&VerifyingKey::from_der(&public.to_der()?)?, public);
        }
        let sign = |key: &SigningKey| key.prepare().sign(b"", Randomness::Deterministic).unwrap();
        prop_assert!(copies.iter().all(|copy| copy.verifying_key() == public && sign(copy) == sign(&key)));
    }

    #[test]
    fn signature_file_reads_back(key in keys(), claims in claims()) {
        let text = signed(&key, &claims);
        prop_assert!(verifies(&key, &text));
        let trusted = TrustedKeys::from_armor(key.verifying_key().to_armor())?;
        let verified = trusted.verify(&SignatureFile::parse(&text)?, &FileDigest::of_bytes(b""), &Policy::new(ExpectedName::Any))?;
        prop_assert_eq!(verified[0].claims(), &claims);
        prop_assert_eq!(SignatureFile::parse(&text)?.to_armor(), text);
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn no_other_body_verifies(key in keys(), claims in claims(), places in vec(any::<Index>(), 8), change in 1..=255u8) {
        let text = signed(&key, &claims);
        let first_block = text.lines().skip(1).take_while(|line| !line.starts_with('-'));
        let body = STANDARD.decode(first_block.collect::<String>())?;
        let armor = |body: &[u8]| format!("-----BEGIN QTESLA SIGNATURE-----{}-----END QTESLA SIGNATURE-----", STANDARD.encode(body));
        prop_assert!(verifies(&key, &armor(&body)));
        // Half of the places are in the header, which is short.
        for (i, place) in places.iter().enumerate() {
            let (mut changed, mut longer, at) = (body.clone(), body.clone(), place.index([120, body.len()][i % 2]));
            changed[at] ^= change;
            longer.insert(at, change);
            prop_assert!([&changed[..], &longer, &body[..at]].iter().all(|other| !verifies(&key, &armor(other))));
        }
    }

    #[test]
    fn base64_with_spare_bits_set_is_refused(key in keys(), claims in claims()) {
        type Read = fn(&[u8]) -> Option<qtesla::Error>;
        let files: [(_, Read); 3] = [
            (signed(&key, &claims), |text| SignatureFile::parse(text).err()),
            (key.to_armor(None)?.to_string(), |text| SigningKey::from_armor(text, None).err()),
            (key.verifying_key().to_armor(), |text| VerifyingKey::from_armor(text).err()),
        ];
        for (text, read) in files {
            let mut text = text.into_bytes();
            let first_block = String::from_utf8_lossy(&text).find("-----END").unwrap();
            if let Some(padding) = text[..first_block].iter().position(|&byte| byte == b'=') {
                text[padding - 1] += 1;
                prop_assert!(read(&text).unwrap().to_string().contains("not valid base64"));
            }
        }
    }

    #[test]
    fn bytes_never_depend_on_the_engine_or_on_pieces(key in keys(), engine in engines(), pieces in vec(vec(any::<u8>(), 0..300), 0..4)) {
        let (algorithm, message) = (key.algorithm(), pieces.concat());
        let generate = || SigningKey::from_seed(algorithm, key.verifying_key().fingerprint().as_bytes());
        let (key, twin) = (generate(), engine.run(generate));
        prop_assert_eq!(key.verifying_key(), twin.verifying_key());
        let signature = key.prepare().sign(&message, Randomness::Deterministic)?;
        prop_assert_eq!(&engine.run(|| twin.prepare().sign(&message, Randomness::Deterministic))?, &signature);
        engine.run(|| key.verifying_key().verify(&message, &signature))?;
        if let Ok(mut stream) = engine.run(|| MessageStream::new(algorithm)) {
            pieces.iter().for_each(|piece| stream.update(piece));
            prop_assert_eq!(key.prepare().sign_stream(stream, Randomness::Deterministic)?, signature);
        }
    }

    #[test]
    #[ignore = "slow; .ci/run runs it"]
    fn digest_is_kt256_around_the_ends_of_leaves_and_pieces(
        leaves in select(vec![0, 1, 2, 5, 17, 33, 129, 145, 257, 400]),
        offset in 0..3usize,
        engine in engines(),
    ) {
        let content: Vec<u8> = (0..(8192 * leaves + offset).saturating_sub(1)).map(|i| (i % 251) as u8).collect();
        let mut expected = [0; 64];
        k12::Kt256::digest_xof(&content, &mut expected);
        let mut file = tempfile::tempfile()?;
        file.write_all(&content)?;
        file.rewind()?;
        for digest in engine.run(|| [FileDigest::of_bytes(&content), FileDigest::of_file(&file, |_| ()).unwrap()]) {
            prop_assert_eq!(digest.as_bytes(), &expected);
        }
    }
}

#[test]
fn digest_is_kt256_over_many_pieces_and_threads() {
    let content: Vec<u8> = (0..70 << 20).map(|i: u32| (i % 251) as u8).collect();
    let mut expected = [0; 64];
    k12::Kt256::digest_xof(&content, &mut expected);
    let engine = Engine::default().with_threads(3.try_into().unwrap());
    assert_eq!(engine.run(|| FileDigest::of_bytes(&content)).as_bytes(), &expected);
}
