//! The allocator of a program that is linked with musl.
//!
//! musl's own maps and unmaps so often that a short command would take half as long again. dlmalloc
//! does not, but it copies a block to grow it, which would double the memory for a long list.
#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};

use dlmalloc::GlobalDlmalloc;

/// Blocks of this size and more are musl's.
const LARGE: usize = 8 << 20;

#[cfg_attr(target_env = "musl", global_allocator)]
static ALLOCATOR: BySize = BySize;

struct BySize;

fn owner(layout: Layout) -> &'static dyn GlobalAlloc {
    if layout.size() < LARGE { &GlobalDlmalloc } else { &System }
}

// SAFETY: callers give each block's own layout, so it always returns to the allocator that made it.
unsafe impl GlobalAlloc for BySize {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { owner(layout).alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        unsafe { owner(layout).alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the caller's promises are passed on.
        unsafe { owner(layout).dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, new_size: usize) -> *mut u8 {
        // SAFETY: the caller promises that `block` has `layout`, and that `new_size` suits its
        // alignment. Both blocks hold the bytes that are copied, and they are apart.
        unsafe {
            if (layout.size() < LARGE) == (new_size < LARGE) {
                return owner(layout).realloc(block, layout, new_size);
            }
            let moved = self.alloc(Layout::from_size_align_unchecked(new_size, layout.align()));
            if !moved.is_null() {
                moved.copy_from_nonoverlapping(block, layout.size().min(new_size));
                self.dealloc(block, layout);
            }
            moved
        }
    }
}

#[test]
fn block_keeps_its_bytes_as_it_changes_hands() {
    let layout = |size| Layout::from_size_align(size, 64).unwrap();
    let sizes = [100, LARGE - 1, LARGE, 2 * LARGE, LARGE - 1, 100];
    // SAFETY: each call is given the block's present layout, and no size is below 100.
    unsafe {
        let mut block = ALLOCATOR.alloc_zeroed(layout(sizes[0]));
        block.write_bytes(7, 50);
        for &[old, new] in sizes.array_windows() {
            block = ALLOCATOR.realloc(block, layout(old), new);
            assert!(!block.is_null() && block.addr().is_multiple_of(64));
            assert_eq!(std::slice::from_raw_parts(block, 100), [[7; 50], [0; 50]].as_flattened());
        }
        ALLOCATOR.dealloc(block, layout(100));
    }
}
