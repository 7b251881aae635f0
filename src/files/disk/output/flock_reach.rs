//! Telling whether other computers see our `flock`.

use std::path::Path;

#[cfg(target_os = "linux")]
use crate::files::disk::Share;

/// Which other writers in a folder see our `flock`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux tells us"))]
pub(super) enum FlockReach {
    /// The folder is on this computer.
    Local,
    WholeShare,
    /// Other computers may write there too, and do not see it.
    OneClient,
}

#[cfg(target_os = "linux")]
impl FlockReach {
    pub(super) fn in_folder(folder: &Path) -> Self {
        const FUSE: u32 = 0x6573_5546;
        const PLAN_9: u32 = 0x0102_1997;

        let kind = rustix::fs::statfs(folder).map_or(0, |found| found.f_type as u32);
        let is_share = Share::of_kind(kind).is_some();
        if !is_share && ![FUSE, PLAN_9].contains(&kind) {
            return Self::Local;
        }
        let device = rustix::fs::stat(folder).map_or(0, |found| found.st_dev);
        let device = format!("{}:{}", rustix::fs::major(device), rustix::fs::minor(device));
        let mounts = std::fs::read("/proc/self/mountinfo").unwrap_or_default();
        let mounts = String::from_utf8_lossy(&mounts);
        Self::of_mount(is_share, mounts.lines().find(|line| line.split(' ').nth(2) == Some(&device)).unwrap_or(""))
    }

    /// A line of `mountinfo` ends with ` - `, the type, the source and the options.
    fn of_mount(is_share: bool, line: &str) -> Self {
        let (_, end) = line.split_once(" - ").unwrap_or_default();
        let (kind, options) = (end.split(' ').next(), end.rsplit(' ').next().unwrap_or_default());
        let keeps_locks_here = |option| ["nolock", "local_lock=all", "local_lock=flock", "nobrl"].contains(&option);
        match kind {
            _ if is_share && !options.split(',').any(keeps_locks_here) => Self::WholeShare,
            Some("fuseblk" | "fuse.fuse-overlayfs") => Self::Local,
            _ => Self::OneClient,
        }
    }
}

#[cfg(not(target_os = "linux"))]
impl FlockReach {
    pub(super) fn in_folder(_: &Path) -> Self {
        Self::Local
    }
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::FlockReach::{self, *};

    #[test]
    fn mount_shows_how_far_a_lock_reaches() {
        for (is_share, end, reach) in [
            (true, "nfs4 host:/nolock rw,vers=4.2,local_lock=none", WholeShare),
            (true, "nfs host:/ rw,vers=3,nolock,local_lock=all", OneClient),
            (true, "cifs //host/share rw,nobrl,mapposix", OneClient),
            (false, "fuse.sshfs me@host: rw,user_id=0", OneClient),
            (false, "fuseblk /dev/sdb1 rw,user_id=0", Local),
        ] {
            assert_eq!(FlockReach::of_mount(is_share, &format!("36 25 0:52 / /mnt rw shared:1 - {end}")), reach);
        }
    }
}
