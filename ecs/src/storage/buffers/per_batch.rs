//! The buffers that the batches of a parallel loop write to.

use alloc::vec::Vec;
use core::ptr;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

/// A buffer for each batch. They are kept, empty, between loops.
pub(crate) struct PerBatch<T> {
    buffers: Vec<T>,
    /// The first buffer, for threads that share `self`: they may not write through `Vec::as_ptr`.
    first: AtomicPtr<T>,
}

impl<T> PerBatch<T> {
    pub(super) const fn new() -> Self {
        Self { buffers: Vec::new(), first: AtomicPtr::new(ptr::null_mut()) }
    }

    pub(crate) fn first(&self) -> *mut T {
        self.first.load(Relaxed)
    }

    /// The buffer of one batch, without borrowing the others.
    pub(crate) fn get(&self, batch: usize) -> *mut T {
        assert!(batch < self.buffers.len());
        self.first().wrapping_add(batch)
    }

    /// Exchanges the buffers for others. None of them moves.
    pub(crate) fn replace(&mut self, mut buffers: Vec<T>) -> Vec<T> {
        *self.first.get_mut() = buffers.as_mut_ptr();
        core::mem::replace(&mut self.buffers, buffers)
    }
}

/// The start or the end of a parallel loop.
#[derive(Clone, Copy)]
pub enum Batching {
    /// Before so many batches.
    Fork(usize),
    /// After all of them.
    Join,
}

/// A queue or an outbox: what a parallel system or loop splits among its batches.
pub(crate) trait Buffer: Default {
    fn batches(&mut self) -> &mut PerBatch<Self>;

    /// Moves all of `batch` to the end.
    fn append(&mut self, batch: &mut Self);

    /// Drops all that it holds.
    fn discard(&mut self);

    /// Drops what the batches of a loop that panicked have left.
    fn discard_leftovers(&mut self) {
        self.batches().buffers.iter_mut().for_each(Self::discard);
    }

    /// Readies an empty buffer for each batch, or appends them in batch order.
    fn enter(&mut self, phase: Batching) {
        if let Batching::Fork(_) = phase {
            self.discard_leftovers();
        }
        let mut buffers = self.batches().replace(Vec::new());
        match phase {
            Batching::Fork(count) => buffers.resize_with(count.max(buffers.len()), Self::default),
            Batching::Join => buffers.iter_mut().for_each(|batch| self.append(batch)),
        }
        self.batches().replace(buffers);
    }
}
