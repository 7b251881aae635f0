//! Who owns an output, and who may read it. On Windows the folder decides.

use std::fs::{File, Metadata, OpenOptions};
use std::io;
#[cfg(unix)]
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

#[cfg(unix)]
use crate::Error;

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

    /// For a file that must not exist yet.
    pub(super) fn creation(self) -> OpenOptions {
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        options.mode(if self.is_secret() { 0o600 } else { 0o666 });
        options
    }

    /// Gives a new file its owner and mode, which may be those of the `earlier` one that it replaces.
    /// If a secret's could not be set, it says what it is.
    #[cfg(unix)]
    pub(super) fn apply(self, file: &File, earlier: Option<&Metadata>) -> io::Result<Option<String>> {
        let wanted = match (self, earlier) {
            (Self::Public | Self::Replacement | Self::RewrittenKey, Some(earlier)) => self.inherit(file, earlier)?,
            (Self::Public | Self::Replacement, None) => return Ok(None),
            // An empty file that somebody else left there must not get to own a secret.
            _ => 0o600,
        };
        let mode = || file.metadata().map(|metadata| metadata.mode() & 0o777);
        if mode()? != wanted {
            unless_refused(file.set_permissions(PermissionsExt::from_mode(wanted)))?;
        }
        let mode = mode()?;
        Ok((self.is_secret() && mode != wanted).then(|| format!("mode {mode:04o}, not {wanted:04o}")))
    }

    #[cfg(not(unix))]
    pub(super) fn apply(self, _: &File, _: Option<&Metadata>) -> io::Result<Option<String>> {
        Ok(None)
    }

    /// Takes over the owner and group as far as we may, and returns the mode to go with them.
    #[cfg(unix)]
    fn inherit(self, file: &File, earlier: &Metadata) -> io::Result<u32> {
        let created = file.metadata()?;
        let keeps_group = created.gid() == earlier.gid() || unless_refused(fchown(file, None, Some(earlier.gid())))?;
        let keeps_owner = created.uid() == earlier.uid() || unless_refused(fchown(file, Some(earlier.uid()), None))?;
        match self {
            Self::RewrittenKey if !keeps_owner => Err(Error::refused_write(
                "the file belongs to another user, \
                 and rewriting it would make it yours",
            )
            .with_hint("run this as that user or as root")
            .into()),
            Self::RewrittenKey if !keeps_group => Ok(earlier.mode() & 0o707),
            _ => Ok(earlier.mode() & 0o777),
        }
    }
}

/// Whether it was done. Only an error other than a refusal is passed on.
#[cfg(unix)]
fn unless_refused(result: io::Result<()>) -> io::Result<bool> {
    match result {
        Err(error) if super::support::is_refused(&error) => Ok(false),
        other => other.map(|()| true),
    }
}

#[cfg(unix)]
pub(super) fn has_other_names(file: &Metadata) -> bool {
    file.nlink() > 1
}

#[cfg(not(unix))]
pub(super) fn has_other_names(_: &Metadata) -> bool {
    false
}
