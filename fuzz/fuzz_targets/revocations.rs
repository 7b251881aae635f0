//! Any bytes as a list of revoked keys. Whatever stands before or after a fingerprint, it is not lost.
#![no_main]

use std::sync::LazyLock;

use qtesla::files::{Claims, FileDigest, FileSigner, SignatureFile, TrustedKeys};
use qtesla::{Code, Randomness, SigningKey, VerifyingKey};

static SIGNED: LazyLock<(VerifyingKey, String, SignatureFile)> = LazyLock::new(|| {
    let key = SigningKey::from_seed("ML-DSA-44".parse().unwrap(), &[1; 32]);
    let signer = FileSigner::new(&key, Randomness::Deterministic);
    let signature = signer.sign(&FileDigest::of_bytes(b""), &Claims::at(0).unwrap()).unwrap();
    (key.verifying_key().clone(), signer.fingerprint().to_string(), signature)
});

#[derive(Debug, PartialEq)]
enum Effect {
    Refused,
    Revoked,
    /// The list is an error, and the key does not count.
    Ambiguous,
    Warned,
    Nothing,
}

fn effect_of(list: &[u8]) -> Effect {
    let ((key, _, signature), mut trusted) = (&*SIGNED, TrustedKeys::new());
    trusted.add(key.clone());
    match (trusted.revoke(list), trusted.check_signers(signature)) {
        (Err(_), Ok(())) => Effect::Refused,
        (Err(_), Err(error)) if error.code() == Code::Malformed => Effect::Ambiguous,
        (Ok(()), Err(error)) if error.code() == Code::Revoked => Effect::Revoked,
        (Ok(()), Ok(())) if trusted.warnings().iter().next().is_none() => Effect::Nothing,
        (Ok(()), Ok(())) => Effect::Warned,
        other => panic!("{other:?}"),
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if effect_of(bytes) == Effect::Refused {
        return;
    }
    let (list, fingerprint) = (encoding_rs::UTF_8.decode(bytes).0, &SIGNED.1);
    assert_eq!(effect_of(format!("{list}\n{fingerprint}").as_bytes()), Effect::Revoked);
    assert_eq!(effect_of(format!("{fingerprint}\n{list}").as_bytes()), Effect::Revoked);

    // As `cat` joins two lists. Only a line of nothing but # comments the fingerprint out, and only
    // "replaced by" makes it a successor.
    let last_line = list.rsplit(['\n', '\r', '\u{feff}']).next().unwrap().trim();
    let may_name_a_successor = last_line.to_ascii_lowercase().contains("replaced");
    if !may_name_a_successor && (last_line.is_empty() || !last_line.trim_start_matches('#').is_empty()) {
        assert_ne!(effect_of(format!("{list}{fingerprint}\n").as_bytes()), Effect::Nothing);
    }
});
