//! Whose signatures count. `decision` decides that, and the other modules give it the keys and the rules.

mod decision;
mod key;
mod keys;
#[cfg(feature = "policy")]
pub(crate) mod overview;
mod policy;
#[cfg(feature = "policy")]
mod policy_file;
mod provenance;
mod raw;
mod refusals;
mod revoked;
mod revoking;
#[cfg(feature = "policy")]
pub(crate) mod settings;
mod signers;
#[cfg(feature = "policy")]
pub(crate) mod when;

pub use decision::Verified;
pub use keys::TrustedKeys;
pub use policy::{ExpectedName, Policy};
pub(crate) use policy::{Minimum, wrong_comment};
