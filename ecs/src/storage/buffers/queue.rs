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
    size: u32,
    /// Whether it only inserts or removes components.
    is_attachment: bool,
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
    pub(crate) fn push<F: FnOnce(NonNull<u8>) + 'static>(
        &mut self,
        command: F,
        is_attachment: bool,
    ) {
        unsafe fn consume<F: FnOnce(NonNull<u8>)>(closure: *const u8, world: Option<NonNull<u8>>) {
            // SAFETY: `push` wrote an `F` here, and each record is consumed once.
            let command = unsafe { closure.cast::<F>().read_unaligned() };
            if let Some(world) = world {
                command(world);
            }
        }
        let size = size_of::<Header>() + size_of::<F>();
        const { assert!(size_of::<F>() < 1 << 31) };
        let header = Header { consume: consume::<F>, size: size as u32, is_attachment };
        self.bytes.reserve(size);
        // SAFETY: the record fits the room that was just reserved.
        unsafe {
            let record = self.bytes.as_mut_ptr().add(self.bytes.len());
            record.cast::<Header>().write_unaligned(header);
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
            self.read += header.size as usize;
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

/// The commands of hooks and observers. Those that a command causes lie on top of the rest, and
/// come before them.
#[derive(Default)]
pub(crate) struct CommandStack {
    /// Where they are recorded. It is never consumed as a queue.
    pub(crate) queue: Queue,
    frames: Vec<Frame>,
}

/// Commands that were recorded together, of which some are left.
#[derive(Clone, Copy)]
struct Frame {
    next: usize,
    end: usize,
    generation: u32,
}

/// A command that has left its stack, and must be run before the stack is used again.
pub(crate) struct Command {
    header: Header,
    closure: *const u8,
    /// How many commands led to it.
    pub(crate) generation: u32,
}

impl CommandStack {
    pub(crate) fn new(limit: Option<usize>) -> Self {
        Self { queue: Queue::new(limit), frames: Vec::with_capacity(64) }
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.queue.shrink_to_fit();
        self.frames.shrink_to_fit();
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }

    /// The number of frames.
    pub(crate) fn height(&self) -> usize {
        self.frames.len()
    }

    /// Whether any command is in no frame yet.
    #[inline]
    pub(crate) fn has_new(&self) -> bool {
        self.queue.bytes.len() > self.frames.last().map_or(0, |frame| frame.end)
    }

    /// Makes a frame of the new commands.
    pub(crate) fn seal(&mut self, generation: u32) {
        if self.has_new() {
            let next = self.frames.last().map_or(0, |frame| frame.end);
            self.frames.push(Frame { next, end: self.queue.bytes.len(), generation });
        }
    }

    /// The next command above the lowest `floor` frames. New ones are sealed first, as `generation`.
    pub(crate) fn pop(&mut self, floor: usize, generation: u32) -> Option<Command> {
        self.seal(generation);
        let frame = self.frames.get_mut(floor..)?.last_mut()?;
        let record = self.queue.bytes.as_ptr().wrapping_add(frame.next).cast::<u8>();
        // SAFETY: a frame's `next` is at the start of a record, and is moved past it.
        let header = unsafe { record.cast::<Header>().read_unaligned() };
        let closure = record.wrapping_add(size_of::<Header>());
        let command = Command { header, closure, generation: frame.generation };
        frame.next += header.size as usize;
        // A chain in which each command causes the next then takes no room.
        if frame.next == frame.end {
            self.frames.pop();
            self.queue.bytes.truncate(self.frames.last().map_or(0, |frame| frame.end));
        }
        Some(command)
    }

    /// Drops the commands above the lowest `floor` frames.
    pub(crate) fn discard(&mut self, floor: usize) {
        finish_despite_panic(self, |stack| {
            while let Some(command) = stack.pop(floor, 0) {
                // SAFETY: it has just left the stack, and no world is touched.
                run_destructor(|| unsafe { command.run(None) });
            }
        });
    }
}

impl Drop for CommandStack {
    fn drop(&mut self) {
        self.discard(0);
    }
}

impl Command {
    pub(crate) fn is_attachment(&self) -> bool {
        self.header.is_attachment
    }

    /// Calls the closure, or drops it if there is no world.
    ///
    /// # Safety
    ///
    /// Its stack has not been used since it left. `world` is of the type that it was recorded for,
    /// and is free to be borrowed exclusively.
    pub(crate) unsafe fn run(self, world: Option<NonNull<u8>>) {
        // SAFETY: the closure's bytes are still there, and are moved out before anything runs.
        unsafe { (self.header.consume)(self.closure, world) }
    }
}
