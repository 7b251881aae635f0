//! Access control lists, which Linux shows as extended attributes. Other systems show none here.

use std::fs::File;
use std::io;
use std::path::Path;

#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux has one"))]
pub(super) enum Acl {
    /// A version in 4 bytes, and then 8 for each entry: its tag, its rights and an ID, all little-endian.
    Posix(Vec<u8>),
    /// The number of entries in 4 big-endian bytes, and then the entries, each with a name as text.
    Nfs(Vec<u8>),
}

const OWNING_GROUP: u8 = 0x04;
const NAMED_GROUP: u8 = 0x08;
const MASK: u8 = 0x10;
const OTHERS: u8 = 0x20;

impl Acl {
    /// In another group, people move between the entries for groups and for others. So the owning group and
    /// the others keep only what all of those had. An NFS list cannot be narrowed so simply.
    pub(super) fn for_another_group(self) -> Option<Self> {
        let Self::Posix(mut bytes) = self else { return None };
        let (entries, _) = bytes.get_mut(4..).unwrap_or_default().as_chunks_mut::<8>();
        let shared = entries.iter().filter(|[tag, ..]| [OWNING_GROUP, NAMED_GROUP, MASK, OTHERS].contains(tag));
        let common = shared.fold(0o7, |common, [_, _, rights, ..]| common & rights);
        for [tag, _, rights, ..] in entries {
            if [OWNING_GROUP, OTHERS].contains(tag) {
                *rights = common;
            }
        }
        Some(Self::Posix(bytes))
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use rustix::fs::{self, XattrFlags};
    use rustix::io::Errno;

    use super::*;

    const POSIX: &str = "system.posix_acl_access";
    const NFS: &str = "system.nfs4_acl";
    /// Linux allows no attribute to be larger.
    const MOST_BYTES: usize = 1 << 16;

    /// `None` if there is no ACL.
    fn present<T>(result: Result<T, Errno>) -> io::Result<Option<T>> {
        match result {
            Err(Errno::NODATA | Errno::NOTSUP | Errno::NOSYS) => Ok(None),
            other => Ok(Some(other?)),
        }
    }

    fn read(get: impl Fn(&mut [u8]) -> Result<usize, Errno>) -> io::Result<Option<Vec<u8>>> {
        // Most files have none, and asking for that needs no room, here or in the kernel.
        if present(get(&mut []))?.is_none() {
            return Ok(None);
        }
        let mut bytes = vec![0; MOST_BYTES];
        Ok(present(get(&mut bytes))?.map(|size| bytes[..size].into()))
    }

    /// On NFS 4 every file has a list. One with only these three names says no more than the mode.
    fn names_somebody(list: &[u8]) -> bool {
        let usual = ["OWNER@", "GROUP@", "EVERYONE@"].map(|name| memchr::memmem::find_iter(list, name).count());
        list.first_chunk().is_some_and(|count| u32::from_be_bytes(*count) as usize > usual.iter().sum())
    }

    fn has_posix_list(file: &File) -> bool {
        !matches!(present(fs::fgetxattr_query(file, POSIX)), Ok(None))
    }

    fn has_nfs_list(file: &File) -> bool {
        read(|room| fs::fgetxattr(file, NFS, room)).map_or(true, |list| list.is_some_and(|it| names_somebody(&it)))
    }

    impl Acl {
        /// The list at `earlier`, unless its mode is all that the `new` file needs.
        pub(in super::super) fn to_copy(earlier: &Path, new: &File) -> io::Result<Option<Self>> {
            if let Some(list) = read(|room| fs::getxattr(earlier, POSIX, room))? {
                return Ok(Some(Self::Posix(list)));
            }
            let list = read(|room| fs::getxattr(earlier, NFS, room))?;
            Ok(list.filter(|list| names_somebody(list) || has_nfs_list(new)).map(Self::Nfs))
        }

        pub(in super::super) fn is_on(file: &File) -> bool {
            has_posix_list(file) || has_nfs_list(file)
        }

        pub(in super::super) fn give_to(&self, file: &File) -> io::Result<()> {
            let (name, list) = match self {
                Self::Posix(list) => (POSIX, list),
                Self::Nfs(list) => (NFS, list),
            };
            Ok(fs::fsetxattr(file, name, list, XattrFlags::empty())?)
        }

        /// A new file can get one from its folder.
        pub(in super::super) fn remove_from(file: &File) -> io::Result<()> {
            if has_posix_list(file) { present(fs::fremovexattr(file, POSIX)).map(drop) } else { Ok(()) }
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl Acl {
    pub(super) fn to_copy(_: &Path, _: &File) -> io::Result<Option<Self>> {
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
