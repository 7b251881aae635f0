//! Any bytes as a key, signature or state file, or as DER.
#![no_main]

use qtesla::files::{SignatureFile, TrustedKeys};
use qtesla::{SigningKey, VerifyingKey, kex};

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    qtesla::fuzzing::blocks(text);
    let _ = (SigningKey::from_armor(text, None), kex::Secret::from_armor(text));
    let _ = (VerifyingKey::from_der(text), SigningKey::from_der(text));
    if let Ok(file) = SignatureFile::parse(text) {
        let clean = file.to_armor();

        assert_eq!(SignatureFile::parse(&clean).unwrap().to_armor(), clean);
    }
    let mut trusted = TrustedKeys::new();
    let _ = trusted.add_armor(text);
    if let Ok(key) = VerifyingKey::from_armor(text) {
        assert!(trusted.keys().eq([&key]));
    }
});
