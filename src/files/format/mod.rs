//! The files that hold keys and signatures.

pub(super) mod block;
mod claims;
mod container;
mod der;
mod exchange_state;
mod file_kind;
mod inspect;
mod key_material;
mod passphrase;
mod public_key;
mod recognize;
mod secret_key;
mod signature_file;
mod signer_key;

pub use claims::Claims;
pub(crate) use container::Container;
pub(crate) use der::to_pem;
pub(crate) use file_kind::FileKind;
pub(crate) use inspect::{Summary, inspect};
pub(crate) use key_material::{check_may_delete, holds_key_or_signature, holds_secret_of};
pub(crate) use passphrase::wrong_passphrase;
pub(crate) use public_key::PublicKeyFile;
pub(super) use recognize::{is_lfs_pointer, is_secret_key};
pub(crate) use secret_key::SecretKeyFile;
pub(crate) use secret_key::check_unencrypted_keys;
pub use signature_file::SignatureFile;
pub(super) use signature_file::Unverified;
pub(crate) use signer_key::SignerKey;
