//! Recognizing Linux's SMB client, which needs two workarounds.

#[cfg(target_os = "linux")]
pub(crate) fn is_on_smb(file: impl std::os::fd::AsFd) -> bool {
    const MAGIC_NUMBERS: [u32; 2] = [0xff53_4d42, 0xfe53_4d42];
    rustix::fs::fstatfs(file).is_ok_and(|system| MAGIC_NUMBERS.contains(&(system.f_type as u32)))
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn is_on_smb<T>(_file: T) -> bool {
    false
}
