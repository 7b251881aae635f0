//! Owners, groups and modes.

use std::fs::{self, File, Metadata, OpenOptions};
use std::io;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
use std::path::Path;

use super::acl::Acl;
use super::{Access, OPEN_MODE, Role};
use crate::Error;
use crate::files::disk::output::names;
use crate::files::disk::output::support::is_refused;

const PRIVATE_MODE: u32 = 0o600;

impl Access<'_> {
    /// Creates a file that nobody can open who will not be allowed to in the end.
    pub(in super::super) fn create(&self, path: &Path) -> io::Result<File> {
        let is_usual = !self.role.is_secret() && self.earlier.is_none();
        options(if is_usual { self.usual_mode } else { PRIVATE_MODE }).create_new(true).open(path)
    }

    /// Gives a new file its owner and permissions.
    pub(in super::super) fn apply(&self, file: &File, _: &Path) -> io::Result<()> {
        if let Some((path, earlier)) = self.model() {
            let keeps_group = self.take_over_owner(file, earlier)?;
            return inherit(file, path, earlier.mode(), keeps_group);
        }
        if !self.role.is_secret() {
            return Ok(());
        }
        let mut mode = PRIVATE_MODE;
        if let Some((_, earlier)) = self.earlier.filter(|_| self.role == Role::RewrittenKey) {
            self.take_over_owner(file, earlier)?;
            mode &= earlier.mode() | 0o400;
        }
        // This also disables the entries of an ACL that came from the folder.
        set_mode(file, mode)?;
        self.check_secret(file.metadata()?.mode() & 0o044 == 0)
    }

    /// Takes over the owner and group as far as we may, and says whether the group is kept.
    fn take_over_owner(&self, file: &File, earlier: &Metadata) -> io::Result<bool> {
        let created = file.metadata()?;
        let keeps_group = created.gid() == earlier.gid() || unless_refused(fchown(file, None, Some(earlier.gid())))?;
        let keeps_owner = created.uid() == earlier.uid() || unless_refused(fchown(file, Some(earlier.uid()), None))?;
        if self.role == Role::RewrittenKey && !keeps_owner {
            let refusal =
                Error::refused_write("the file belongs to another user, and rewriting it would make it yours");
            return Err(refusal.with_hint("run this as that user or as root").into());
        }
        Ok(keeps_group)
    }
}

/// Gives `file` the mode and ACL of the file at `earlier`.
fn inherit(file: &File, earlier: &Path, mode: u32, keeps_group: bool) -> io::Result<()> {
    let owner_only = mode & 0o700;
    match Acl::to_copy(earlier, file)? {
        // The ACL sets the mode. Without it, the mode could let in somebody whom it keeps out.
        Some(acl) => {
            set_mode(file, owner_only)?;
            let acl = if keeps_group { Some(acl) } else { acl.for_another_group() };
            acl.map_or(Ok(()), |acl| unless_refused(acl.give_to(file)).map(drop))
        }
        None if !unless_refused(Acl::remove_from(file))? => set_mode(file, owner_only),
        None => set_mode(file, if keeps_group { mode & 0o777 } else { for_another_group(mode) }),
    }
}

/// In another group, people move between "group" and "others". So each class keeps only what both had.
fn for_another_group(mode: u32) -> u32 {
    let both = (mode >> 3) & mode & 0o7;
    (mode & 0o700) | (both << 3) | both
}

fn set_mode(file: &File, mode: u32) -> io::Result<()> {
    if file.metadata()?.mode() & 0o777 != mode {
        unless_refused(file.set_permissions(PermissionsExt::from_mode(mode)))?;
    }
    Ok(())
}

/// Whether it was done. Only an error other than a refusal is passed on.
fn unless_refused(result: io::Result<()>) -> io::Result<bool> {
    match result {
        Err(error) if is_refused(&error) => Ok(false),
        other => other.map(|()| true),
    }
}

fn options(mode: u32) -> OpenOptions {
    let mut options = File::options();
    options.read(true).write(true).mode(mode);
    options
}

/// A file without a name in `folder`, and its mode. No more people can read it than `source`, as with `cp`.
pub(in super::super) fn unnamed_copy_of(source: Option<&File>, folder: &Path) -> io::Result<(File, u32)> {
    let Some(source) = source else { return Ok((unnamed(folder, OPEN_MODE)?, OPEN_MODE)) };
    let original = source.metadata()?;
    let file = unnamed(folder, PRIVATE_MODE | (original.mode() & OPEN_MODE))?;
    let created = file.metadata()?;
    let mut mode = created.mode() & OPEN_MODE;
    // With an ACL, the group's bits are only a limit on its entries.
    if created.gid() != original.gid() || Acl::is_on(source) {
        mode &= for_another_group(original.mode()) | PRIVATE_MODE;
        set_mode(&file, mode)?;
    }
    Ok((file, mode))
}

/// `tempfile` would make the path absolute, which fails below a folder that we may not search.
fn unnamed(folder: &Path, mode: u32) -> io::Result<File> {
    #[cfg(target_os = "linux")]
    match options(mode).custom_flags(libc::O_TMPFILE).open(folder) {
        Err(error) if matches!(error.raw_os_error(), Some(libc::EOPNOTSUPP | libc::EISDIR)) => {}
        other => return other,
    }
    let path = folder.join(names::random()?);
    let file = options(mode).create_new(true).open(&path)?;
    fs::remove_file(path).map(|()| file)
}

pub(in super::super) fn has_other_names(file: &File) -> io::Result<bool> {
    Ok(file.metadata()?.nlink() > 1)
}
