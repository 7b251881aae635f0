//! Algorithms, keys and raw signatures: one public face for every scheme.

mod algorithm;
mod fingerprint;
mod hybrid;
mod message;
mod ml_dsa;
mod random;
mod signature;
mod signing;
mod stream;
mod traits;
mod verifying;

pub use algorithm::Algorithm;
pub(crate) use algorithm::loosely;
pub use fingerprint::{Fingerprint, KeyName};
pub(crate) use message::{FILE_SIGNATURE_PREFIX, Message};
pub use random::Randomness;
pub(crate) use random::{fresh_bytes, random_bytes};
pub use signature::Signature;
pub use signing::{PreparedSigningKey, SigningKey};
pub use stream::MessageStream;
pub use verifying::{PreparedVerifyingKey, VerifyingKey};
