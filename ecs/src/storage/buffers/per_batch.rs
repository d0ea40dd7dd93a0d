//! The buffers that the batches of a parallel loop write to.

use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::AtomicPtr;
use core::sync::atomic::Ordering::Relaxed;

/// A buffer for each batch. They are kept, empty, between loops.
pub(crate) struct PerBatch<T> {
    buffers: Vec<T>,
    /// The first buffer, for threads that share `self`: they may not write through `Vec::as_ptr`.
    first: AtomicPtr<T>,
}

impl<T> PerBatch<T> {
    pub(crate) const fn new() -> Self {
        Self { buffers: Vec::new(), first: AtomicPtr::new(ptr::null_mut()) }
    }

    /// Makes sure of `count` buffers, and returns the first.
    pub(crate) fn fork(&mut self, count: usize, new: impl FnMut() -> T) -> *mut T {
        self.buffers.resize_with(count.max(self.buffers.len()), new);
        *self.first.get_mut() = self.buffers.as_mut_ptr();
        *self.first.get_mut()
    }

    /// The buffer of one batch, without borrowing the others.
    pub(crate) fn get(&self, batch: usize) -> *mut T {
        assert!(batch < self.buffers.len());
        self.first.load(Relaxed).wrapping_add(batch)
    }

    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.buffers.iter_mut()
    }

    /// Exchanges the buffers for others. None of them moves.
    #[cfg(feature = "parallel")]
    pub(crate) fn replace(&mut self, mut buffers: Vec<T>) -> Vec<T> {
        *self.first.get_mut() = buffers.as_mut_ptr();
        core::mem::replace(&mut self.buffers, buffers)
    }
}
