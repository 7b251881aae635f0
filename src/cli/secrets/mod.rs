//! Secret keys and passphrases on their way in and out.

pub mod key_format;
pub mod passphrase;
pub mod pasted;
pub mod secret_key;
pub mod vault;
