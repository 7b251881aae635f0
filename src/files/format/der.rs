//! Keys in SubjectPublicKeyInfo and PKCS#8: qTESLA's as Bouncy Castle encodes them, and ML-DSA's as
//! RFC 9881 does.

use pkcs8::PrivateKeyInfoRef;
use spki::der::asn1::{AnyRef, BitStringRef, OctetStringRef};
use spki::der::{Decode, Encode, ErrorKind, Header, SliceReader, Tag, Tagged};
use spki::{AlgorithmIdentifierRef, ObjectIdentifier, SubjectPublicKeyInfoRef};
use zeroize::Zeroizing;

use super::block::{read_secret, within_limit, wrong_kind};
use crate::core::scheme::Identifier;
use crate::encoding::armor;
use crate::encoding::form::Form;
use crate::error::Cause;
use crate::secret::{Buffer, Flaws};
use crate::{Algorithm, Error, Kind, Result, SigningKey, VerifyingKey};

const BOUNCY_CASTLE: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.22554.2.4");
const NIST: ObjectIdentifier = ObjectIdentifier::new_unwrap("2.16.840.1.101.3.4.3");
/// The last numbers of the identifiers for ML-DSA with SHA-512.
const HASH_ML_DSA: [u32; 3] = [32, 33, 34];
/// What is before the seed in RFC 9881's seed form: the tag `[0]`, and the length.
const SEED_FORM: [u8; 2] = [0x80, 32];

impl VerifyingKey {
    /// Reads a SubjectPublicKeyInfo, in DER or PEM.
    pub fn from_der(bytes: &[u8]) -> Result<Self> {
        let der = der_of_kind(bytes, Kind::PublicKey)?;
        let info = SubjectPublicKeyInfoRef::from_der(&der).map_err(malformed)?;
        let partial_byte = || Error::malformed("the public key is not a whole number of bytes");
        Self::from_bytes(algorithm_of(&info.algorithm)?, info.subject_public_key.as_bytes().ok_or_else(partial_byte)?)
    }

    /// Encodes the key as a SubjectPublicKeyInfo in DER. This works only for the authors' qTESLA sets and
    /// for ML-DSA.
    pub fn to_der(&self) -> Result<Vec<u8>> {
        let subject_public_key = BitStringRef::from_bytes(self.as_bytes()).map_err(malformed)?;
        SubjectPublicKeyInfoRef { algorithm: identifier(self.algorithm())?, subject_public_key }
            .to_der()
            .map_err(malformed)
    }
}

impl SigningKey {
    /// Reads an unencrypted PKCS#8 key, in DER or PEM.
    pub fn from_der(bytes: &[u8]) -> Result<Self> {
        let der = der_of_kind(bytes, Kind::SecretKey)?;
        let info = PrivateKeyInfoRef::from_der(&der).map_err(malformed)?;
        let algorithm = algorithm_of(&info.algorithm)?;
        let key = if algorithm.scheme().about().secret_is_seed {
            from_seed_form(algorithm, info.private_key.as_bytes())?
        } else {
            // Bouncy Castle wraps the key in a second OCTET STRING.
            let packed = <&OctetStringRef>::from_der(info.private_key.as_bytes()).map_err(malformed)?;
            Self::from_bytes(algorithm, packed.as_bytes())?
        };
        if info.public_key.is_some_and(|public| public.as_bytes() != Some(key.verifying_key().as_bytes())) {
            return Err(Error::malformed("the public key in the file does not belong to the secret key"));
        }
        Ok(key)
    }

    /// Encodes the key as unencrypted PKCS#8 in DER. This works only for the authors' qTESLA sets and for
    /// ML-DSA.
    pub fn to_der(&self) -> Result<Zeroizing<Vec<u8>>> {
        let identifier = identifier(self.algorithm())?;
        let inner = match self.seed().filter(|_| self.algorithm().scheme().about().secret_is_seed) {
            Some(seed) => Zeroizing::new([&SEED_FORM, seed].concat()),
            None => encode_secret(&OctetStringRef::new(self.packed()).map_err(malformed)?)?,
        };
        encode_secret(&PrivateKeyInfoRef::new(identifier, OctetStringRef::new(&inner).map_err(malformed)?))
    }
}

/// Whether `bytes` are a public key that we can read, or any secret key, in DER or PEM.
pub(super) fn is_der_key(bytes: &[u8]) -> bool {
    VerifyingKey::from_der(bytes)
        .err()
        .is_none_or(|error| matches!(error.cause(), Cause::WrongKind | Cause::EncryptedKey))
}

/// A public or secret key's DER in PEM, as OpenSSL writes it.
pub(crate) fn to_pem(kind: Kind, der: &[u8]) -> Zeroizing<Vec<u8>> {
    let label = if kind == Kind::SecretKey { "PRIVATE KEY" } else { "PUBLIC KEY" };
    Zeroizing::new(armor::encode(label, der, kind.secrecy()).into_bytes())
}

/// The seed alone, or a SEQUENCE of the seed and the key that it expands to.
fn from_seed_form<'a>(algorithm: Algorithm, der: &'a [u8]) -> Result<SigningKey> {
    // Before RFC 9881 settled it, the seed was bare, or in Bouncy Castle 1.79 an OCTET STRING.
    if let Some(seed) =
        [&[][..], &SEED_FORM, &[4, 32]].iter().find_map(|tag| der.strip_prefix(*tag).filter(|seed| seed.len() == 32))
    {
        return SigningKey::from_bytes(algorithm, seed);
    }
    if <&OctetStringRef>::from_der(der).is_ok() {
        let cause = "the file contains only the expanded key, but qtesla needs the seed";
        return Err(Error::malformed(cause).with_hint("export the key with its seed"));
    }
    let two_strings = |reader: &mut SliceReader<'a>| Ok((Decode::decode(reader)?, Decode::decode(reader)?));
    let (seed, expanded): (&OctetStringRef, &OctetStringRef) =
        AnyRef::from_der(der).and_then(|both| both.sequence(two_strings)).map_err(malformed)?;
    let key = SigningKey::from_bytes(algorithm, seed.as_bytes())?;
    // The caller is told whether the key is valid.
    if !Flaws::if_different(key.packed(), expanded.as_bytes()).declassify_none() {
        return Err(Error::malformed("the expanded key does not match the seed"));
    }
    Ok(key)
}

/// Encodes into memory of the right size, which is never moved.
fn encode_secret(value: &impl Encode) -> Result<Zeroizing<Vec<u8>>> {
    let length = value.encoded_len().and_then(usize::try_from).map_err(malformed)?;
    let mut der = Zeroizing::new(vec![0; length]);
    value.encode_to_slice(&mut der).map_err(malformed)?;
    Ok(der)
}

fn der_of_kind(bytes: &[u8], needed: Kind) -> Result<Buffer<u8>> {
    let der = without_pem(bytes, needed)?;
    // Inside the outer SEQUENCE, PKCS#8 starts with its version and the other with a SEQUENCE.
    let mut reader = SliceReader::new(&der).map_err(malformed)?;
    let first = Header::decode(&mut reader).and_then(|_| AnyRef::decode(&mut reader));
    let found = match (first.map(|first| first.tag()), Tag::peek(&reader)) {
        (Ok(Tag::Integer), _) => Kind::SecretKey,
        (Ok(Tag::Sequence), Ok(Tag::OctetString)) => return Err(encrypted()),
        (Ok(Tag::Sequence), _) => Kind::PublicKey,
        _ => needed,
    };
    if found == needed { Ok(der) } else { Err(wrong_kind(found, needed)) }
}

fn without_pem(bytes: &[u8], needed: Kind) -> Result<Buffer<u8>> {
    if Form::of(within_limit(bytes)?) == Form::Der {
        return Ok(Buffer::copy_of(bytes));
    }
    let document = read_secret(bytes)?;
    let mut labels = ["PUBLIC KEY", "ENCRYPTED PRIVATE KEY", "PRIVATE KEY"];
    if needed == Kind::SecretKey {
        labels.reverse();
    }
    for label in labels {
        match &document.blocks(label)?[..] {
            [] => {}
            [block] => return Ok(document.decode(block)?),
            several => {
                return Err(Error::malformed(format!(
                    "the file contains {} keys, but exactly one is needed",
                    several.len()
                )));
            }
        }
    }
    Err(Error::malformed("this is neither a key in DER nor a PEM block labelled PUBLIC KEY or PRIVATE KEY"))
}

fn object_identifier(algorithm: Algorithm) -> Option<ObjectIdentifier> {
    match algorithm.scheme().about().identifier.filter(|_| !algorithm.is_hybrid())? {
        Identifier::BouncyCastle(arc) => BOUNCY_CASTLE.push_arc(arc).ok(),
        Identifier::Nist(arc) => NIST.push_arc(arc).ok(),
    }
}

fn identifier(algorithm: Algorithm) -> Result<AlgorithmIdentifierRef<'static>> {
    let unsupported =
        || Error::malformed(format!("{algorithm} has no object identifier, so it cannot be written as DER or PEM"));
    Ok(AlgorithmIdentifierRef { oid: object_identifier(algorithm).ok_or_else(unsupported)?, parameters: None })
}

fn algorithm_of(identifier: &AlgorithmIdentifierRef) -> Result<Algorithm> {
    if identifier.parameters.is_some_and(|parameters| !parameters.is_null()) {
        return Err(Error::malformed(format!(
            "the algorithm {} has parameters, which qTESLA and ML-DSA do not use",
            identifier.oid
        )));
    }
    if HASH_ML_DSA.into_iter().any(|arc| NIST.push_arc(arc) == Ok(identifier.oid)) {
        let refusal = Error::malformed("this is a pre-hash key, for HashML-DSA, but only pure ML-DSA is supported");
        return Err(refusal.with_hint("create a key for ML-DSA-44, ML-DSA-65 or ML-DSA-87"));
    }
    let unknown = || Error::malformed(format!("the algorithm {} is not qTESLA or ML-DSA", identifier.oid));
    Algorithm::all().find(|&set| object_identifier(set) == Some(identifier.oid)).ok_or_else(unknown)
}

fn encrypted() -> Error {
    Error::new(Cause::EncryptedKey, "encrypted PKCS#8 keys are not supported")
        .with_hint("decrypt the key first, with openssl pkey -in FILE")
}

/// The parser's own words could quote a byte of a secret.
fn malformed(error: spki::der::Error) -> Error {
    let cause = match error.kind() {
        ErrorKind::Incomplete { .. } => "it is truncated",
        ErrorKind::TrailingData { .. } => "it has trailing bytes",
        _ => "it is damaged, or in another format",
    };
    Error::malformed(format!("this is not a valid key in the format of Bouncy Castle or RFC 9881: {cause}"))
}
