//! Named signers, against a model that shares no code with the library.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::sync::LazyLock;

use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use qtesla::files::{Claims, FileDigest, FileSigner, Policy, SignatureFile, TrustedKeys};
use qtesla::{Code, Randomness, SigningKey};

use crate::key;

const KEYS: usize = 6;
const SIGNERS: usize = 4;
/// Few enough that a signature often has exactly the time of a limit.
const TIMES: std::ops::Range<u64> = 1..6;

static POOL: LazyLock<Vec<SigningKey>> = LazyLock::new(|| (0..KEYS as u8).map(|seed| key("I", seed)).collect());

#[derive(Clone, Debug)]
struct Key {
    /// `None` for a stranger's key.
    signer: Option<usize>,
    until: Option<u64>,
    is_revoked: bool,
}

#[derive(Clone, Debug)]
struct Signature {
    key: usize,
    time: u64,
    is_valid: bool,
}

#[derive(Clone, Debug)]
struct Case {
    keys: Vec<Key>,
    signatures: Vec<Signature>,
    threshold: usize,
    required: BTreeSet<usize>,
    since: Option<u64>,
}

fn cases() -> impl Strategy<Value = Case> {
    let key = (option::weighted(0.9, 0..SIGNERS), option::weighted(0.3, TIMES), prop::bool::weighted(0.15))
        .prop_map(|(signer, until, is_revoked)| Key { signer, until, is_revoked });
    let signature = (0..KEYS, TIMES, prop::bool::weighted(0.85)).prop_map(|(key, time, is_valid)| Signature {
        key,
        time,
        is_valid,
    });
    (vec(key, KEYS), vec(signature, 1..9), 1..4usize, vec(0..KEYS, 0..3), option::weighted(0.3, TIMES))
        .prop_map(|(keys, signatures, threshold, required, since)| {
            let required = required.into_iter().filter_map(|key| keys[key].signer).collect();
            Case { keys, signatures, threshold, required, since }
        })
        .prop_filter("a policy needs a signer", |case| case.keys.iter().any(|key| key.signer.is_some()))
}

impl Case {
    /// The model: who has signed in a way that counts.
    fn signers(&self) -> BTreeSet<usize> {
        let counts = |signature: &&Signature| {
            let key = &self.keys[signature.key];
            let allowed_times = self.since.unwrap_or(0)..key.until.unwrap_or(u64::MAX);
            signature.is_valid && !key.is_revoked && allowed_times.contains(&signature.time)
        };
        self.signatures.iter().filter(counts).filter_map(|signature| self.keys[signature.key].signer).collect()
    }

    fn passes(&self) -> bool {
        self.signers().len() >= self.threshold && self.signers().is_superset(&self.required)
    }

    fn signature_file(&self) -> SignatureFile {
        let block = |&Signature { key, time, is_valid }: &Signature| {
            let digest = FileDigest::of_bytes(if is_valid { b"release" } else { b"other" });
            let signer = FileSigner::new(&POOL[key], Randomness::Deterministic);
            signer.sign(&digest, &Claims::at(time).unwrap()).unwrap().to_armor()
        };
        SignatureFile::parse(String::from_iter(self.signatures.iter().map(block))).unwrap()
    }

    fn revocations(&self) -> String {
        let revoked = self.keys.iter().zip(&*POOL).filter(|(key, _)| key.is_revoked);
        revoked.map(|(_, pair)| pair.verifying_key().fingerprint().to_string() + "\n").collect()
    }

    fn built_in_code(&self) -> TrustedKeys {
        let mut trusted = TrustedKeys::new();
        trusted.revoke(self.revocations()).unwrap();
        for (key, pair) in self.keys.iter().zip(&*POOL) {
            let Some(signer) = key.signer else { continue };

            trusted.add_signer(&signer.to_string(), file_of(pair), key.until).unwrap();
        }
        for signer in &self.required {
            trusted.require_signer(&signer.to_string()).unwrap();
        }
        trusted.set_threshold(self.threshold.try_into().unwrap());
        if let Some(since) = self.since {
            trusted.set_since(since);
        }
        trusted
    }

    fn loaded_from_a_policy(&self) -> TrustedKeys {
        let folder = tempfile::tempdir().unwrap();
        let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
        let setting =
            |name, time: Option<u64>| time.map_or(String::new(), |it| format!("{name} = 1970-01-01T00:00:0{it}Z"));

        let mut policy =
            format!("threshold = {}\nrevoked = 'revoked'\n{}\n", self.threshold, setting("since", self.since));
        if !self.required.is_empty() {
            writeln!(policy, "require = {:?}", Vec::from_iter(self.required.iter().map(usize::to_string))).unwrap();
        }
        policy += "[signers]\n";
        for signer in BTreeSet::from_iter(self.keys.iter().filter_map(|key| key.signer)) {
            write!(policy, "{signer} = [").unwrap();
            for (number, key) in self.keys.iter().enumerate().filter(|(_, key)| key.signer == Some(signer)) {
                write(&number.to_string(), &POOL[number].verifying_key().to_armor());
                write!(policy, "{{ public-key = '{number}'{} }}, ", setting(", until", key.until)).unwrap();
            }
            policy += "]\n";
        }
        write("revoked", &self.revocations());
        write("policy.toml", &policy);
        TrustedKeys::from_policy_file(folder.path().join("policy.toml")).unwrap()
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn verdicts_agree_with_the_model_and_no_signer_counts_twice(case in cases()) {
        let signatures = case.signature_file();
        for trusted in [case.built_in_code(), case.loaded_from_a_policy()] {
            let verdict = trusted.verify(&signatures, &FileDigest::of_bytes(b"release"), &Policy::default());
            prop_assert_eq!(verdict.is_ok(), case.passes(), "{:?}", verdict);
            match verdict {
                Ok(verified) => {
                    let name = |it: &qtesla::files::Verified| trusted.name_of(it.signer()).signer().unwrap().parse().unwrap();
                    let mut counted: Vec<usize> = verified.iter().map(name).collect();
                    counted.sort();
                    prop_assert_eq!(counted, Vec::from_iter(case.signers()));
                }
                Err(error) => {
                    prop_assert!(error.is_rejection());
                    prop_assert_eq!(Code::of(&error) == Code::Threshold, !case.signers().is_empty());
                }
            }
        }
    }
}

fn file_of(key: &SigningKey) -> String {
    key.verifying_key().to_armor()
}

#[test]
fn another_form_of_a_signers_key_is_no_second_signer() {
    let (plain, hybrid, digest) = (key("I", 1), key("I+Ed25519", 1), FileDigest::of_bytes(b""));
    let mut trusted = TrustedKeys::new();
    trusted.add_signer("alice", file_of(&plain), Some(9)).unwrap();
    assert!(trusted.add_signer("bob", file_of(&hybrid), None).is_err() && trusted.require_signer("bob").is_err());
    trusted.add(hybrid.verifying_key().clone());

    let signed = |key, time| FileSigner::new(key, Randomness::Fresh).sign(&digest, &Claims::at(time).unwrap()).unwrap();
    let both = signed(&plain, 7).merged_with(signed(&hybrid, 7)).unwrap();
    let two = Policy::default().with_threshold(2.try_into().unwrap());
    assert_eq!(trusted.verify(&both, &digest, &two).unwrap_err().code(), Code::Threshold);
    assert_eq!(trusted.verify(&signed(&hybrid, 9), &digest, &Policy::default()).unwrap_err().code(), Code::Time);
}

#[test]
fn raw_signature_fails_under_each_rule_that_it_cannot_meet() {
    let signer = key("I", 1);
    let verifies = |until, rule: fn(&mut TrustedKeys)| {
        let mut trusted = TrustedKeys::new();
        trusted.add_signer("alice", file_of(&signer), until).unwrap();
        rule(&mut trusted);
        trusted.verify_raw(&signer.sign(b"").unwrap(), &b""[..]).is_ok()
    };
    assert!(verifies(None, |trusted| trusted.set_threshold(1.try_into().unwrap())));
    assert!(!verifies(None, |trusted| trusted.set_threshold(2.try_into().unwrap())));
    assert!(!verifies(None, |trusted| trusted.set_since(0)));
    assert!(!verifies(None, |trusted| trusted.require_signer("alice").unwrap()));
    assert!(!verifies(Some(u64::MAX), |_| ()));
}
