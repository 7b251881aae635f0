//! Access control lists on Windows.

use std::fs::File;
use std::io;
use std::os::windows::fs::OpenOptionsExt;
use std::path::Path;

use windows_sys::Win32::Storage::FileSystem::{READ_CONTROL, WRITE_DAC};

use super::{Access, OPEN_MODE};
use crate::files::disk::windows::{self, Dacl};

impl Access<'_> {
    /// Nobody else can open a secret before it has its ACL.
    pub(in super::super) fn create(&self, path: &Path) -> io::Result<File> {
        let mut options = File::options();
        if self.role.is_secret() {
            options.share_mode(0);
        }
        options.write(true).create_new(true).open(path)
    }

    /// Gives the new `file` at `path` its ACL. Without one, its folder decides.
    pub(in super::super) fn apply(&self, file: &File, path: &Path) -> io::Result<()> {
        let has_acls = windows::volume_has_acls(file);
        match self.model() {
            Some((earlier, _)) if has_acls => {
                let dacl = Dacl::of(&File::options().access_mode(READ_CONTROL).open(earlier)?)?;
                // A share often forbids setting ACLs, so we do it only if the folder's would differ.
                if dacl.is_only_inherited() { Ok(()) } else { give(&dacl, path) }
            }
            None if self.role.is_secret() => {
                self.check_secret(has_acls && give(&Dacl::for_user_alone()?, path).is_ok())
            }
            _ => Ok(()),
        }
    }
}

/// It opens the file again, because the right to do this can be denied where writing is allowed.
fn give(dacl: &Dacl, path: &Path) -> io::Result<()> {
    dacl.give_to(&File::options().access_mode(READ_CONTROL | WRITE_DAC).open(path)?)
}

pub(in super::super) fn unnamed_copy_of(_source: Option<&File>, folder: &Path) -> io::Result<(File, u32)> {
    Ok((tempfile::tempfile_in(folder)?, OPEN_MODE))
}

pub(in super::super) fn has_other_names(file: &File) -> io::Result<bool> {
    Ok(windows::count_of_names(file)? > 1)
}
