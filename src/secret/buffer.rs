//! Heap memory for anything that may be secret.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

const CACHE_LINE: usize = 64;

/// Zeroes `values` with a store that the compiler must keep, at the speed of `memset`.
pub(crate) fn wipe<T: Pod>(values: &mut [T]) {
    bytemuck::fill_zeroes(values);
    zeroize::optimization_barrier(values);
}

/// A slice that starts as zeros on a cache line, never moves, and is wiped when dropped.
pub(crate) struct Buffer<T: Pod> {
    storage: Vec<T>,
    start: usize,
}

impl<T: Pod> Buffer<T> {
    pub(crate) fn new(len: usize) -> Self {
        let slack = CACHE_LINE / size_of::<T>();
        let mut storage = vec![T::zeroed(); len + slack];
        let start = storage.as_ptr().align_offset(CACHE_LINE).min(slack);
        storage.truncate(start + len);
        Self { storage, start }
    }

    pub(crate) fn copy_of(values: &[T]) -> Self {
        let mut buffer = Self::new(values.len());
        buffer.copy_from_slice(values);
        buffer
    }
}

impl<T: Pod> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Self::copy_of(self)
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.storage[self.start..]
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.storage[self.start..]
    }
}

impl<T: Pod> Drop for Buffer<T> {
    fn drop(&mut self) {
        wipe(self);
    }
}
