//! Who owns an output, and who may read it.
//!
//! A secret is for its owner alone. Any other file that is replaced keeps its permissions. Where that is not
//! possible, nobody gains access.

#[cfg(unix)]
mod acl;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

use std::fs::Metadata;
use std::io;
use std::path::Path;

#[cfg(unix)]
pub(super) use unix::{has_other_names, unnamed_copy_of};
#[cfg(windows)]
pub(super) use windows::{has_other_names, unnamed_copy_of};

use crate::Error;

/// The mode that a program asks for if it has no wishes. The umask narrows it.
pub(super) const OPEN_MODE: u32 = 0o666;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Public,
    /// A public file that the user asked to replace, even if its mode forbids writing.
    Replacement,
    Secret,
    OnlyCopy,
    RewrittenKey,
}

impl Role {
    pub(super) fn is_secret(self) -> bool {
        !matches!(self, Self::Public | Self::Replacement)
    }
}

/// What decides the permissions of one new file.
pub(super) struct Access<'a> {
    pub(super) role: Role,
    /// Whether a passphrase protects the secret too.
    pub(super) is_encrypted: bool,
    /// The file that it replaces.
    pub(super) earlier: Option<(&'a Path, &'a Metadata)>,
    /// For a public file that replaces none.
    #[cfg_attr(windows, allow(dead_code, reason = "the folder decides"))]
    pub(super) usual_mode: u32,
}

impl<'a> Access<'a> {
    /// The file whose permissions it gets. An empty file that somebody left there has no say over a secret.
    fn model(&self) -> Option<(&'a Path, &'a Metadata)> {
        self.earlier.filter(|_| !self.role.is_secret() || (self.role == Role::RewrittenKey && self.is_encrypted))
    }

    /// Fails if only the file system would protect a secret, and it does not.
    fn check_secret(&self, is_private: bool) -> io::Result<()> {
        if is_private || self.is_encrypted {
            return Ok(());
        }
        let refusal = Error::refused_write("this file system would let other users read the unencrypted secret");
        Err(refusal.with_hint("write it to another file system, or give a key a passphrase").into())
    }
}
