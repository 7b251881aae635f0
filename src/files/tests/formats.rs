//! The parts of key and signature files.

use super::key;
use crate::Randomness;
use crate::files::format::{SecretKeyFile, inspect};
use crate::files::{Claims, FileDigest, FileSigner};

#[test]
fn debug_output_of_a_key_file_shows_no_secret() {
    let file = SecretKeyFile::parse(key("p-I+Ed25519", 0xab).to_armor(None).unwrap()).unwrap();
    let shown = format!("{file:?}");
    assert!(shown.len() < 120 && !shown.contains("171, 171") && !shown.contains("abab"), "{shown}");
}

#[test]
fn inspect_gives_the_claims_of_a_signature() {
    let claims = Claims::at(7).unwrap().with_name(b"\xff").unwrap().with_comment("v1").unwrap();
    let signature = FileSigner::new(&key("I", 1), Randomness::Fresh).sign(&FileDigest::of_bytes(b""), &claims).unwrap();
    assert_eq!(inspect(signature.to_armor()).unwrap().remove(0).unverified_claims, Some(claims));
}
