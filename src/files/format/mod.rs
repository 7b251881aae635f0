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

pub use claims::Claims;
pub use container::Container;
pub use der::to_pem;
pub use file_kind::FileKind;
pub use inspect::{Summary, inspect};
pub(crate) use key_material::{check_may_delete, holds_key_or_signature};
pub(crate) use passphrase::wrong_passphrase;
pub use public_key::PublicKeyFile;
pub(super) use recognize::{concern_about, is_lfs_pointer};
pub use secret_key::SecretKeyFile;
pub(crate) use secret_key::check_unencrypted_keys;
pub use signature_file::SignatureFile;
pub(super) use signature_file::Unverified;
