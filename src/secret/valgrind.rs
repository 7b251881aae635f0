//! Tells valgrind's memcheck which bytes are secret ("undefined"), so that it reports every
//! branch and address that depends on them.
//!
//! A request is a few instructions that do nothing on a real processor. They are part of every
//! build for x86-64 and 64-bit ARM, so the code that is checked is the code that is shipped.

/// Memcheck's request numbers.
#[derive(Clone, Copy)]
pub(crate) enum Mark {
    #[allow(dead_code, reason = "only the constant-time check marks secrets")]
    Undefined = 0x4d43_0001,
    Defined = 0x4d43_0002,
}

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
pub(crate) fn mark<T>(mark: Mark, start: *const T, len: usize) {
    let request = [mark as usize, start.expose_provenance(), len, 0, 0, 0];
    // SAFETY: the rotations add up to 128 bits and the exchange is of a register with itself,
    // so only the flags change. Valgrind reads `request` and answers in rdx, declared an output.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3",
            "rol rdi, 13",
            "rol rdi, 61",
            "rol rdi, 51",
            "xchg rbx, rbx",
            in("rax") request.as_ptr(),
            out("rdx") _,
            out("rdi") _,
            options(nostack),
        );
    }
}

#[cfg(target_arch = "aarch64")]
#[allow(unsafe_code)]
#[inline(always)]
pub(crate) fn mark<T>(mark: Mark, start: *const T, len: usize) {
    let request = [mark as usize, start.expose_provenance(), len, 0, 0, 0];
    // SAFETY: the rotations add up to 128 bits and the last step is of a register with itself,
    // so nothing changes. Valgrind reads `request` and answers in x3, declared an output.
    unsafe {
        std::arch::asm!(
            "ror x12, x12, #3",
            "ror x12, x12, #13",
            "ror x12, x12, #51",
            "ror x12, x12, #61",
            "orr x10, x10, x10",
            in("x4") request.as_ptr(),
            out("x3") _,
            options(nostack, preserves_flags),
        );
    }
}

/// Elsewhere a request only keeps the compiler from seeing through a declassification.
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
pub(crate) fn mark<T>(_mark: Mark, start: *const T, _len: usize) {
    std::hint::black_box(start);
}
