//! Pipes that are to carry much.

/// A pipe holds 64 KiB, so its two ends keep waking each other. Linux gives anyone 1 MiB. For
/// anything but a pipe this fails, and does no harm.
#[cfg(target_os = "linux")]
pub(super) fn widen(stream: impl std::os::fd::AsFd) {
    const WIDE: usize = 1 << 20;
    if rustix::pipe::fcntl_getpipe_size(&stream).is_ok_and(|size| size < WIDE) {
        let _ = rustix::pipe::fcntl_setpipe_size(stream, WIDE);
    }
}

#[cfg(not(target_os = "linux"))]
pub(super) fn widen<T>(_stream: T) {}
