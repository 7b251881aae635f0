//! A heap that never reuses memory, so that whatever was freed without being wiped is still there
//! to be found.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::RefCell;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering::Relaxed};

use crate::Pattern;

static ARENA: LazyLock<&[AtomicU8]> = LazyLock::new(|| {
    const SIZE: usize = 1 << 30;
    // SAFETY: the size is not zero.
    let start = unsafe { System.alloc_zeroed(Layout::new::<[AtomicU8; SIZE]>()) };
    // SAFETY: unless it is null, it points to that many zeros, which are never freed.
    unsafe { start.cast::<[AtomicU8; SIZE]>().as_ref() }.map_or(&[], |arena| arena)
});
static USED: AtomicUsize = AtomicUsize::new(0);

struct NeverReuses;

// SAFETY: each allocation is its own aligned part of the arena, whose atomics may be written
// through a shared reference.
unsafe impl GlobalAlloc for NeverReuses {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        WATCH.with_borrow_mut(|watch| {
            if let Some(watch) = watch.as_mut().filter(|watch| watch.size == layout.size()) {
                for (pattern, was_there) in watch.patterns.iter().zip(&mut watch.were_there) {
                    *was_there |= has_since(watch.start, pattern);
                }
            }
        });
        let room = layout.size() + layout.align();
        let Some(part) = ARENA.get(USED.fetch_add(room, Relaxed)..).and_then(|rest| rest.get(..room)) else {
            return std::ptr::null_mut();
        };
        let start = part.as_ptr().cast::<u8>().cast_mut();
        start.wrapping_add(start.align_offset(layout.align()))
    }

    unsafe fn dealloc(&self, _: *mut u8, _: Layout) {}
}

#[global_allocator]
static ALLOCATOR: NeverReuses = NeverReuses;

/// Where the next allocation will be.
pub fn end() -> usize {
    USED.load(Relaxed)
}

pub fn has(pattern: &Pattern) -> bool {
    has_since(0, pattern)
}

pub fn has_since(start: usize, pattern: &Pattern) -> bool {
    let matches = |window: &[AtomicU8]| window.iter().zip(pattern).all(|(byte, wanted)| byte.load(Relaxed) == *wanted);
    ARENA[start..end()].windows(pattern.len()).any(matches)
}

/// For many patterns, which it sorts.
pub fn has_any_since(start: usize, patterns: &mut [Pattern]) -> bool {
    patterns.sort_unstable();
    let copy = |window: &[AtomicU8]| -> Pattern { std::array::from_fn(|i| window[i].load(Relaxed)) };
    ARENA[start..end()].windows(size_of::<Pattern>()).any(|window| patterns.binary_search(&copy(window)).is_ok())
}

pub const WATCHED: usize = 10;

struct Watch {
    start: usize,
    size: usize,
    patterns: [Pattern; WATCHED],
    were_there: [bool; WATCHED],
}

thread_local! {
    static WATCH: RefCell<Option<Watch>> = const { RefCell::new(None) };
}

/// Which patterns were on the heap, past `start`, when `work` allocated exactly `size` bytes.
pub fn seen_during(start: usize, size: usize, patterns: [Pattern; WATCHED], work: impl FnOnce()) -> [bool; WATCHED] {
    WATCH.set(Some(Watch { start, size, patterns, were_there: [false; WATCHED] }));
    work();
    WATCH.take().unwrap().were_there
}
