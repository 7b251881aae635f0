//! Any bytes as each of the three bodies. One that is accepted has no second encoding.
#![no_main]

use base64::Engine;
use qtesla::files::SignatureFile;
use qtesla::{SigningKey, VerifyingKey};

libfuzzer_sys::fuzz_target!(|body: &[u8]| {
    let lines: String =
        body.chunks(48).map(|line| base64::engine::general_purpose::STANDARD.encode(line) + "\n").collect();
    let armor = |kind| format!("-----BEGIN QTESLA {kind}-----\n{lines}-----END QTESLA {kind}-----\n");
    let [public, secret, signature] = ["PUBLIC KEY", "SECRET KEY", "SIGNATURE"].map(armor);

    if let Ok(key) = VerifyingKey::from_armor(&public) {
        assert_eq!(key.to_armor(), public);
    }
    // Without a passphrase, so that no time goes into Argon2.
    if let Ok(key) = SigningKey::from_armor(&secret, None) {
        assert_eq!(*key.to_armor(None).unwrap(), secret);
    }
    if let Ok(file) = SignatureFile::parse(&signature) {
        assert_eq!(file.to_armor(), signature);
    }
});
