//! Any bytes as a signature file with keys. A fingerprint never accepts more than its public key does.
#![no_main]

use std::sync::LazyLock;

use qtesla::files::{Policy, SignatureFile, TrustedKeys};
use qtesla::{Code, Fingerprint, VerifyingKey};

const MANIFEST: &[u8] = include_bytes!("../../tests/fixtures/manifest-v1/dist.manifest");
const PUBLIC_KEY: &str = include_str!("../../tests/fixtures/policy-v1/keys/ML-DSA-44.pub");

static GIVEN: LazyLock<TrustedKeys> = LazyLock::new(|| TrustedKeys::from_armor(PUBLIC_KEY).unwrap());
static SIGNER: LazyLock<Fingerprint> = LazyLock::new(|| VerifyingKey::from_armor(PUBLIC_KEY).unwrap().fingerprint());

fn verdict(trusted: &TrustedKeys, signatures: &[u8]) -> Result<(), Code> {
    let list = trusted.verify_manifest("dist.manifest", MANIFEST, signatures, &Policy::default());
    let list = list.map_err(|error| error.code())?;
    assert!(matches!(list.signatures(), [only] if only.signer() == *SIGNER));
    Ok(())
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let pinned = TrustedKeys::from_fingerprints([*SIGNER]);
    match (verdict(&GIVEN, text), verdict(&pinned, text)) {
        (Err(code), Ok(())) => panic!("the key itself gives {code:?}"),
        (Ok(()), Err(code)) => assert!(matches!(code, Code::Missing | Code::Malformed), "{code:?}"),
        (Ok(()), Ok(())) => {
            // Writing the file again loses no key that counted.
            assert_eq!(verdict(&pinned, SignatureFile::parse(text).unwrap().to_armor().as_bytes()), Ok(()));
        }
        (Err(_), Err(_)) => {}
    }
    let nobody = TrustedKeys::from_fingerprints(["0".repeat(64).parse().unwrap()]);
    assert!(verdict(&nobody, text).is_err());
});
