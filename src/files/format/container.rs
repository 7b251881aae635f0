//! Recognizing formats that carry a key, but that we do not read, so that a message can name them.

use spki::der::asn1::AnyRef;
use spki::der::{Decode, Header, SliceReader, Tag, Tagged};

use crate::encoding::armor::Document;
use crate::encoding::form::{self, Form};

/// A format that has a key inside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Container {
    /// An X.509 certificate.
    Certificate,
    /// A PKCS#10 certificate request.
    CertificateRequest,
    /// A JSON Web Key, or a set of them.
    JsonWebKey,
}

impl Container {
    /// What `bytes` are, if they are one of these.
    pub(crate) fn of(bytes: &[u8]) -> Option<Self> {
        match Form::of(bytes) {
            Form::Der => Self::of_der(bytes),
            Form::Base64 => Self::of_der(&form::from_base64(bytes)?),
            Form::Pem => Self::of_pem(&Document::secret(bytes)),
            Form::Json => form::compact(bytes).contains("\"kty\":").then_some(Self::JsonWebKey),
            Form::Hex | Form::Text | Form::Binary => None,
        }
    }

    /// Both start with a SEQUENCE of the signed fields. The fourth is a certificate's issuer (in
    /// version 1 its validity), and a request's attributes.
    fn of_der(der: &[u8]) -> Option<Self> {
        let mut reader = SliceReader::new(der).ok()?;
        for _ in 0..2 {
            Header::decode(&mut reader).ok().filter(|header| header.tag() == Tag::Sequence)?;
        }
        let mut next_tag = || AnyRef::decode(&mut reader).ok().map(|field| field.tag());
        // A key has its algorithm here, which starts with an identifier.
        next_tag().filter(|&tag| tag == Tag::Integer || tag.is_context_specific())?;
        match [next_tag()?, next_tag()?, next_tag()?] {
            [_, Tag::Sequence, Tag::Sequence] => Some(Self::Certificate),
            [_, Tag::Sequence, Tag::ContextSpecific { .. }] => Some(Self::CertificateRequest),
            _ => None,
        }
    }

    /// A file that has a key beside its certificates counts as that key.
    fn of_pem(document: &Document) -> Option<Self> {
        let has =
            |ending: &str| document.labels().any(|(label, commented_out)| !commented_out && label.ends_with(ending));
        if has("KEY") {
            None
        } else if has("CERTIFICATE") {
            Some(Self::Certificate)
        } else {
            has("CERTIFICATE REQUEST").then_some(Self::CertificateRequest)
        }
    }
}
