//! POSIX access control lists, which Linux keeps in an extended attribute. Other systems show none here.

use std::fs::File;
use std::io;
use std::path::Path;

/// A version in 4 bytes, and then 8 for each entry: its tag, its rights and an ID, all little-endian.
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has one"))]
pub(super) struct Acl(Vec<u8>);

const OWNING_GROUP: u8 = 0x04;
const NAMED_GROUP: u8 = 0x08;
const MASK: u8 = 0x10;
const OTHERS: u8 = 0x20;

impl Acl {
    /// In another group, people move between the entries for groups and for others. So the owning group and
    /// the others keep only what all of those had.
    pub(super) fn for_another_group(mut self) -> Self {
        let (entries, _) = self.0.get_mut(4..).unwrap_or_default().as_chunks_mut::<8>();
        let shared = entries.iter().filter(|[tag, ..]| [OWNING_GROUP, NAMED_GROUP, MASK, OTHERS].contains(tag));
        let common = shared.fold(0o7, |common, [_, _, rights, ..]| common & rights);
        for [tag, _, rights, ..] in entries {
            if [OWNING_GROUP, OTHERS].contains(tag) {
                *rights = common;
            }
        }
        self
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use rustix::fs::{self, XattrFlags};
    use rustix::io::Errno;

    use super::*;

    const NAME: &str = "system.posix_acl_access";

    /// `None` if there is no ACL.
    fn present<T>(result: Result<T, Errno>) -> io::Result<Option<T>> {
        match result {
            Err(Errno::NODATA | Errno::NOTSUP | Errno::NOSYS) => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    impl Acl {
        pub(in super::super) fn at(path: &Path) -> io::Result<Option<Self>> {
            let Some(size) = present(fs::getxattr_query(path, NAME))? else { return Ok(None) };
            let mut bytes = vec![0; size];
            Ok(present(fs::getxattr(path, NAME, &mut bytes[..]))?.map(|size| Self(bytes[..size].into())))
        }

        pub(in super::super) fn is_on(file: &File) -> bool {
            !matches!(present(fs::fgetxattr_query(file, NAME)), Ok(None))
        }

        pub(in super::super) fn give_to(&self, file: &File) -> io::Result<()> {
            Ok(fs::fsetxattr(file, NAME, &self.0, XattrFlags::empty())?)
        }

        /// A new file can get one from its folder.
        pub(in super::super) fn remove_from(file: &File) -> io::Result<()> {
            if Self::is_on(file) { present(fs::fremovexattr(file, NAME)).map(drop) } else { Ok(()) }
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Acl {
    pub(super) fn at(_: &Path) -> io::Result<Option<Self>> {
        Ok(None)
    }

    pub(super) fn is_on(_: &File) -> bool {
        false
    }

    pub(super) fn give_to(&self, _: &File) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub(super) fn remove_from(_: &File) -> io::Result<()> {
        Ok(())
    }
}
