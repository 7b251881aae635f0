//! **Unstable.** What the `qtesla` command needs from the library, and no other program should use.
//!
//! Anything here may change or disappear in any release.

pub use crate::core::scheme::Lwe;
pub use crate::core::steps::Step;
pub use crate::encoding::form::{Form, from_base64, from_hex};
pub use crate::files::format::{Container, to_pem};
pub use crate::sets::ParameterSet;
