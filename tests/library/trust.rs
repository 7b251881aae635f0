use qtesla::files::{Claims, ExpectedName, FileDigest, FileSigner, Policy, SignatureFile, TrustedKeys, Verified};
use qtesla::{Code, Randomness, Result, SigningKey};

use crate::key;

fn block(key: &SigningKey, content: &[u8], name: &str) -> String {
    let claims = Claims::at(7).unwrap().with_name(name.as_bytes()).unwrap();
    FileSigner::new(key, Randomness::Fresh).sign(&FileDigest::of_bytes(content), &claims).unwrap().to_armor()
}

fn trusting(keys: &[&SigningKey]) -> TrustedKeys {
    let mut trusted = TrustedKeys::new();
    trusted.add_armor(keys.iter().map(|key| key.verifying_key().to_armor()).collect::<String>()).unwrap();
    trusted
}

/// The verdict on empty content.
fn verdict(trusted: &TrustedKeys, blocks: &[&str], name: ExpectedName, threshold: usize) -> Result<Vec<Verified>> {
    let policy = Policy::new(name).with_threshold(threshold.try_into().unwrap());
    trusted.verify(&SignatureFile::parse(blocks.concat()).unwrap(), &FileDigest::of_bytes(b""), &policy)
}

#[test]
fn each_name_rule_admits_exactly_its_signatures() {
    let signer = key("I", 1);
    let blocks = ["a", "b", ""].map(|name| block(&signer, b"", name));
    for (rule, admitted) in [
        (ExpectedName::OfFile(b"a"), [true, false, true]),
        (ExpectedName::Exactly(b"a"), [true, false, false]),
        (ExpectedName::OfStream, [false, false, true]),
        (ExpectedName::Any, [true, true, true]),
    ] {
        let refusals = blocks.each_ref().map(|block| verdict(&trusting(&[&signer]), &[block], rule, 1).err());
        assert_eq!(refusals.each_ref().map(Option::is_none), admitted, "{rule:?}");
        assert!(refusals.iter().flatten().all(|error| error.code() == Code::Name && error.is_rejection()));
    }
}

#[test]
fn threshold_counts_distinct_trusted_keys_with_valid_signatures() {
    let [alice, bob, carol, stranger] = [1, 2, 3, 4].map(|seed| key("I", seed));
    let alice_hybrid = key("I+Ed25519", 1);
    let trusted = trusting(&[&alice, &alice, &alice_hybrid, &bob, &carol]);
    assert_eq!(trusted.keys().count(), 4);
    let blocks = [
        block(&stranger, b"", "a"),
        block(&carol, b"other content", "a"),
        block(&carol, b"", "other name"),
        block(&alice, b"", "a"),
        block(&alice, b"", "a"),
        block(&alice_hybrid, b"", "a"),
        block(&bob, b"", "a"),
    ];
    let with =
        |threshold| verdict(&trusted, &blocks.each_ref().map(String::as_str), ExpectedName::OfFile(b"a"), threshold);
    for threshold in [1, 2] {
        let signers: Vec<_> = with(threshold).unwrap().iter().map(Verified::signer).collect();
        assert_eq!(signers, [&alice, &bob].map(|key| key.verifying_key().fingerprint()));
    }
    assert_eq!(with(1).unwrap()[0].algorithm(), alice.algorithm());
    assert!(
        with(3).is_err_and(|error| error.code() == Code::Threshold && error.to_string().contains("only 2 of the 3"))
    );
}

#[test]
fn failure_tells_a_stranger_from_a_bad_signature() {
    let (ours, stranger) = (key("I", 1), key("I", 2));
    let refusal = |block: String| verdict(&trusting(&[&ours]), &[&block], ExpectedName::OfFile(b"a"), 1).unwrap_err();
    assert_eq!(refusal(block(&ours, b"other", "other")).code(), Code::Changed);
    let (error, [signer, trusted]) =
        (refusal(block(&stranger, b"", "a")), [&stranger, &ours].map(|key| key.verifying_key().fingerprint()));
    assert_eq!(error.code(), Code::Untrusted);
    assert!(error.to_string().contains(&format!("signed by: {signer}; trusted: {trusted}")), "{error}");
}

#[test]
fn failure_is_that_of_the_signature_that_got_furthest() {
    let [alice, bob, carol] = [1, 2, 3].map(|seed| key("I", seed));
    let mut trusted = trusting(&[&alice, &bob, &carol]);
    trusted.revoke(alice.verifying_key().fingerprint().to_string()).unwrap();
    let [revoked, forged, misnamed] = [block(&alice, b"", "a"), block(&bob, b"other", "a"), block(&carol, b"", "b")];
    let refusal = |blocks: &[&str]| verdict(&trusted, blocks, ExpectedName::OfFile(b"a"), 1).unwrap_err();
    for blocks in [[&*revoked, &forged], [&forged, &revoked]] {
        assert_eq!(refusal(&blocks).code(), Code::Changed);
    }
    for blocks in [[&*forged, &misnamed], [&misnamed, &forged]] {
        assert_eq!(refusal(&blocks).code(), Code::Name);
    }
}

#[test]
fn each_way_to_add_a_key_trusts_it() {
    let [alice, bob] = [1, 2].map(|seed| key("I", seed).verifying_key().clone());
    let mut trusted = TrustedKeys::new();
    trusted.add(alice.clone());
    trusted.add_armor(format!("# bob\n{}", bob.to_armor())).unwrap();
    assert!(trusted.keys().eq([&alice, &bob]));
    assert_eq!(trusted.name_of(bob.fingerprint()).label(), Some("bob"));
}

#[test]
fn key_has_its_fingerprint_whether_it_is_trusted_first_or_later() {
    for name in ["I", "p-III", "p-III-2019", "p-I+Ed25519", "TESLA#-I", "ML-DSA-65"] {
        let (signer, other) = (key(name, 1), key("I", 2));
        for keys in [[&signer, &other], [&other, &signer]] {
            let verified = verdict(&trusting(&keys), &[&block(&signer, b"", "a")], ExpectedName::OfFile(b"a"), 1);
            assert_eq!(verified.unwrap()[0].signer(), signer.verifying_key().fingerprint(), "{name}");
        }
    }
}

#[test]
fn pinning_keeps_only_the_pinned_keys() {
    let [alice, bob] = [1, 2].map(|seed| key("I", seed));
    let mut trusted = trusting(&[&alice, &bob]);
    trusted.pin(&[bob.verifying_key().fingerprint()]).unwrap();
    assert_eq!(trusted.keys().collect::<Vec<_>>(), [bob.verifying_key()]);
    assert_eq!(trusted.pin(&[alice.verifying_key().fingerprint()]).unwrap_err().code(), Code::Unpinned);
    assert_eq!(trusted.keys().count(), 0);
}

#[test]
fn file_with_a_bad_block_adds_no_key() {
    let (good, mut trusted) = (key("I", 1).verifying_key().to_armor(), TrustedKeys::new());
    assert!(trusted.add_armor(good.clone() + &good.replacen("AQ", "A?", 1)).is_err());
    assert!(trusted.add_armor("no key").is_err() && trusted.add_armor(format!("#{good}")).is_ok());
    assert_eq!(trusted.keys().count(), 0);
}

#[test]
fn raw_signature_is_found_among_the_keys_of_its_length() {
    // III-speed and p-I-2019 make signatures of one length.
    let (signer, others) = (key("p-I-2019", 1), [key("III-speed", 2), key("p-I-2019", 3), key("I", 4)]);
    let (signature, trusted) = (signer.sign(b"content").unwrap(), trusting(&[&others[0], &others[1], &signer]));
    let expected = (signer.algorithm(), signer.verifying_key().fingerprint());
    let verified = trusted.verify_raw(&signature, &b"content"[..]).unwrap();
    assert_eq!((verified.algorithm(), verified.signer()), expected);
    assert_eq!(trusted.verify_raw(&signature, &b"other"[..]).unwrap_err().code(), Code::Changed);
    let refusal = trusting(&[&others[2]]).verify_raw(&signature, &b"content"[..]).unwrap_err();
    assert!(refusal.to_string().contains("2848 bytes") && refusal.is_rejection());
}

#[test]
fn external_signer_is_checked_and_not_asked_again_after_a_failure() {
    use std::sync::atomic::{AtomicUsize, Ordering};
    static CALLS: AtomicUsize = AtomicUsize::new(0);

    let (pair, digest) = (libcrux_ml_dsa::ml_dsa_44::generate_key_pair([1; 32]), FileDigest::of_bytes(b""));
    let public = key("ML-DSA-44", 1).verifying_key().clone();
    let signer = FileSigner::external(&public, move |message| {
        let context = if CALLS.fetch_add(1, Ordering::Relaxed) == 1 { &b"wrong"[..] } else { b"" };
        let signature = libcrux_ml_dsa::ml_dsa_44::sign(&pair.signing_key, message, context, [0; 32]);
        signature.map(|signature| signature.as_slice().to_vec()).map_err(|_| "it could not sign")
    });
    let sign = || signer.sign(&digest, &Claims::at(7).unwrap());
    let trusted = TrustedKeys::from_armor(public.to_armor()).unwrap();
    assert!(trusted.verify(&sign().unwrap(), &digest, &Policy::default()).is_ok());
    assert_eq!([sign(), sign()].map(|failed| failed.unwrap_err().code()), [Code::Signer; 2]);
    assert_eq!(CALLS.load(Ordering::Relaxed), 2);
}

#[test]
fn keys_that_are_added_together_keep_their_fingerprints_and_labels() {
    let sets = ["I", "p-III", "p-I+Ed25519", "ML-DSA-44", "TESLA#-I"];
    let keys: Vec<_> = (0..11).map(|i| key(sets[usize::from(i) % 5], i).verifying_key().clone()).collect();
    for engine in qtesla::Backend::all().filter_map(qtesla::Engine::new) {
        let file = |(i, key): (usize, &qtesla::VerifyingKey)| format!("# {i}\n{}", key.to_armor());
        let mut trusted = TrustedKeys::new();
        engine.run(|| trusted.add_armor(String::from_iter(keys.iter().chain(&keys).enumerate().map(file)))).unwrap();
        assert!(trusted.keys().eq(&keys));
        assert!(
            keys.iter().enumerate().all(|(i, key)| trusted.name_of(key.fingerprint()).label() == Some(&i.to_string()))
        );
    }
}
