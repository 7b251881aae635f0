//! **Unstable.** What the `qtesla` command needs from the library, and no other program should use.
//!
//! Anything here may change or disappear in any release.

pub use crate::encoding::form::{Form, from_base64, from_hex};
pub use crate::files::format::{Container, to_pem};
