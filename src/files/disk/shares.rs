//! Recognizing Linux's clients for network shares, which need workarounds.

#[derive(PartialEq)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux needs them"))]
pub(crate) enum Share {
    Smb,
    Nfs,
}

impl Share {
    /// The kind of share that `file` is on, if any.
    #[cfg(target_os = "linux")]
    pub(crate) fn of(file: impl std::os::fd::AsFd) -> Option<Self> {
        Self::of_kind(rustix::fs::fstatfs(file).ok()?.f_type as u32)
    }

    #[cfg(target_os = "linux")]
    pub(super) fn of_kind(magic_number: u32) -> Option<Self> {
        match magic_number {
            0xff53_4d42 | 0xfe53_4d42 => Some(Self::Smb),
            0x6969 => Some(Self::Nfs),
            _ => None,
        }
    }

    #[cfg(not(target_os = "linux"))]
    pub(crate) fn of<T>(_file: T) -> Option<Self> {
        None
    }
}
