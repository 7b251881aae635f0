//! The kinds of block that our files hold.

use std::fmt;

use crate::encoding::Secrecy;

/// The kind of a `-----BEGIN …-----` block in a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Kind {
    /// A public key.
    PublicKey,
    /// A secret key.
    SecretKey,
    /// A signature of a file.
    Signature,
    /// The secret of a key exchange, between its offer and its finish.
    ExchangeState,
}

impl Kind {
    pub(crate) const ALL: [Self; 4] = [Self::PublicKey, Self::SecretKey, Self::Signature, Self::ExchangeState];

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::PublicKey => "QTESLA PUBLIC KEY",
            Self::SecretKey => "QTESLA SECRET KEY",
            Self::Signature => "QTESLA SIGNATURE",
            Self::ExchangeState => "QTESLA EXCHANGE STATE",
        }
    }

    pub(crate) fn secrecy(self) -> Secrecy {
        match self {
            Self::PublicKey | Self::Signature => Secrecy::Public,
            Self::SecretKey | Self::ExchangeState => Secrecy::Secret,
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::PublicKey => "public key",
            Self::SecretKey => "secret key",
            Self::Signature => "signature",
            Self::ExchangeState => "key exchange state",
        })
    }
}
