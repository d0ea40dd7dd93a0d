//! A buffer of deferred changes.

use alloc::vec::Vec;
use core::mem::MaybeUninit;
use core::ptr::NonNull;

use super::per_batch::{Buffer, PerBatch};
use crate::util::guard::{finish_despite_panic, run_destructor};

/// Comes before each closure. Neither is aligned.
#[derive(Clone, Copy)]
struct Header {
    /// Moves the closure out, and calls it with the world's address or else drops it.
    consume: unsafe fn(closure: *const u8, world: Option<NonNull<u8>>),
    size: usize,
}

/// Closures of any type, packed into one buffer that is reused from frame to frame.
pub struct Queue {
    bytes: Vec<MaybeUninit<u8>>,
    /// Records before this offset have been consumed.
    read: usize,
    limit: usize,
    pub(crate) batches: PerBatch<Queue>,
}

impl Default for Queue {
    fn default() -> Self {
        Self::new(None)
    }
}

impl Queue {
    /// A queue with room for `limit` bytes. It grows past them, but then says it has no room.
    pub(crate) fn new(limit: Option<usize>) -> Self {
        let bytes = Vec::with_capacity(limit.unwrap_or(0));
        Self { bytes, read: 0, limit: limit.unwrap_or(usize::MAX), batches: PerBatch::new() }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
        self.batches = PerBatch::new();
    }

    /// Whether a closure that captures a `T` stays within the limit.
    pub(crate) fn has_room_for<T>(&self) -> bool {
        self.bytes.len() + size_of::<Header>() + size_of::<T>() <= self.limit
    }

    /// Records a closure, which will get the address of the world that owns the queue.
    #[inline]
    pub(crate) fn push<F: FnOnce(NonNull<u8>) + 'static>(&mut self, command: F) {
        unsafe fn consume<F: FnOnce(NonNull<u8>)>(closure: *const u8, world: Option<NonNull<u8>>) {
            // SAFETY: `push` wrote an `F` here, and each record is consumed once.
            let command = unsafe { closure.cast::<F>().read_unaligned() };
            if let Some(world) = world {
                command(world);
            }
        }
        let size = size_of::<Header>() + size_of::<F>();
        self.bytes.reserve(size);
        // SAFETY: the record fits the room that was just reserved.
        unsafe {
            let record = self.bytes.as_mut_ptr().add(self.bytes.len());
            record.cast::<Header>().write_unaligned(Header { consume: consume::<F>, size });
            record.add(size_of::<Header>()).cast::<F>().write_unaligned(command);
            self.bytes.set_len(self.bytes.len() + size);
        }
    }

    /// Calls the next closure, or drops it if there is no world. False if none was left, which makes
    /// the queue empty.
    ///
    /// # Safety
    ///
    /// `world` is of the type that the closures were recorded for, is free to be borrowed
    /// exclusively, and does not hold this queue meanwhile.
    #[inline(always)]
    pub(crate) unsafe fn consume_next(&mut self, world: Option<NonNull<u8>>) -> bool {
        if self.read >= self.bytes.len() {
            self.bytes.clear();
            self.read = 0;
            return false;
        }
        // SAFETY: `read` is at the start of a record, and is moved past it before it runs.
        unsafe {
            let record = self.bytes.as_ptr().add(self.read);
            let header = record.cast::<Header>().read_unaligned();
            self.read += header.size;
            debug_assert!(self.read <= self.bytes.len());
            (header.consume)(record.add(size_of::<Header>()).cast(), world);
        }
        true
    }
}

impl Buffer for Queue {
    fn batches(&mut self) -> &mut PerBatch<Self> {
        &mut self.batches
    }

    fn append(&mut self, batch: &mut Self) {
        self.bytes.append(&mut batch.bytes);
    }

    fn discard(&mut self) {
        finish_despite_panic(self, |queue| {
            while !queue.is_empty() {
                // SAFETY: no world is touched.
                run_destructor(|| _ = unsafe { queue.consume_next(None) });
            }
            queue.discard_leftovers();
        });
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        self.discard();
    }
}
