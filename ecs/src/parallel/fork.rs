//! Giving each batch of a parallel loop its own buffers.

use alloc::vec::Vec;

use crate::access::Use;
use crate::schema::Schema;
use crate::storage::{Outbox, Queue};
use crate::system::{Commands, EventWriter, ParCommands, Recorder};
use crate::tuples::{first_some, for_tuples};

/// What a parallel loop can write to: `&mut Commands`, `&mut ParCommands`, `&mut EventWriter`, or a
/// tuple of these. Each batch gets its own buffer, and they are joined in slot order.
///
/// # Safety
///
/// Only this crate may implement this trait.
#[diagnostic::on_unimplemented(
    message = "a parallel loop cannot write to `{Self}`",
    note = "pass `&mut commands`, `&mut writer`, or a tuple of these"
)]
pub unsafe trait Fork {
    /// What one batch gets: a [`ParCommands`] for commands, an [`EventWriter`] for events.
    type Part<'a>;

    /// Points at the buffer of the first batch.
    #[doc(hidden)]
    type Buffers: Copy;

    /// Owns the buffers while the loop runs, if anything else could reach them.
    #[doc(hidden)]
    type Detached;

    /// A type that the buffers could carry, and that must stay on its thread.
    #[doc(hidden)]
    const THREAD_BOUND: Option<&'static str> = None;

    /// Drops what a loop that panicked has left. That runs user code, so it comes before any `fork`.
    #[doc(hidden)]
    fn discard_leftovers(&mut self) {}

    /// # Safety
    ///
    /// `discard_leftovers` came just before. `detach` and `join` follow, with nothing but the loop
    /// between them.
    #[doc(hidden)]
    unsafe fn fork(&mut self, count: usize) -> Self::Buffers;

    /// Apart from `fork`, so that two handles to one queue get the same buffers.
    ///
    /// # Safety
    ///
    /// The result goes to `join`, or is dropped on this thread before the borrow in `self` ends.
    #[doc(hidden)]
    unsafe fn detach(&mut self) -> Self::Detached;

    /// # Safety
    ///
    /// The buffers are detached, `batch` is below the count, and its part is made once and
    /// dropped before the join. Nothing is `THREAD_BOUND`.
    #[doc(hidden)]
    unsafe fn part<'a>(buffers: Self::Buffers, batch: usize) -> Self::Part<'a>;

    /// # Safety
    ///
    /// `detached` came from `self`.
    #[doc(hidden)]
    unsafe fn join(&mut self, detached: Self::Detached);
}

/// The first of some consecutive queues.
#[derive(Clone, Copy)]
pub struct Queues(*mut Queue);

/// The batches' queues, out of reach of the system's other commands, which could fork them anew.
pub struct DetachedQueues(Vec<Queue>);

/// The first of some consecutive outboxes.
pub struct Outboxes<E>(*mut Outbox<E>);

impl<E> Clone for Outboxes<E> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<E> Copy for Outboxes<E> {}

macro_rules! commands {
    ($($commands:ident),*) => {$(
        // SAFETY: each batch has its own queue, and `THREAD_BOUND` covers what commands carry.
        unsafe impl<W: Schema> Fork for &mut $commands<'_, W> {
            type Part<'a> = ParCommands<'a, W>;
            type Buffers = Queues;
            type Detached = DetachedQueues;

            const THREAD_BOUND: Option<&'static str> = W::INFO.thread_bound(Use::Queue);

            unsafe fn fork(&mut self, count: usize) -> Queues {
                // SAFETY: only this thread reaches the queue, and no push is under way.
                Queues(unsafe { self.recorder.queue().as_mut() }.fork(count))
            }

            unsafe fn detach(&mut self) -> DetachedQueues {
                // SAFETY: as in `fork`.
                DetachedQueues(unsafe { self.recorder.queue().as_mut() }.detach())
            }

            unsafe fn part<'a>(buffers: Queues, batch: usize) -> ParCommands<'a, W> {
                // SAFETY: the caller's promise.
                ParCommands { recorder: unsafe { Recorder::new(buffers.0.add(batch)) } }
            }

            unsafe fn join(&mut self, detached: DetachedQueues) {
                // SAFETY: as in `fork`.
                unsafe { self.recorder.queue().as_mut() }.join_detached(detached.0);
            }
        }
    )*};
}

commands!(Commands, ParCommands);

// SAFETY: each batch has its own outbox, and the events may change threads.
unsafe impl<E: Send + 'static> Fork for &mut EventWriter<'_, E> {
    type Part<'a> = EventWriter<'a, E>;
    type Buffers = Outboxes<E>;
    type Detached = ();

    fn discard_leftovers(&mut self) {
        self.0.discard_leftovers();
    }

    unsafe fn fork(&mut self, count: usize) -> Outboxes<E> {
        Outboxes(self.0.fork(count))
    }

    unsafe fn detach(&mut self) {}

    unsafe fn part<'a>(buffers: Outboxes<E>, batch: usize) -> EventWriter<'a, E> {
        // SAFETY: the caller's promise.
        EventWriter(unsafe { &mut *buffers.0.add(batch) })
    }

    unsafe fn join(&mut self, (): ()) {
        self.0.join();
    }
}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        // SAFETY: each member keeps its own promises.
        #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
        unsafe impl<$($name: Fork),*> Fork for ($($name,)*) {
            type Part<'a> = ($($name::Part<'a>,)*);
            type Buffers = ($($name::Buffers,)*);
            type Detached = ($($name::Detached,)*);

            const THREAD_BOUND: Option<&'static str> = first_some(&[$($name::THREAD_BOUND),*]);

            fn discard_leftovers(&mut self) {
                $(self.$field.discard_leftovers();)*
            }

            unsafe fn fork(&mut self, count: usize) -> Self::Buffers {
                // SAFETY: the caller's promise holds for each member.
                unsafe { ($(self.$field.fork(count),)*) }
            }

            unsafe fn detach(&mut self) -> Self::Detached {
                // SAFETY: as above.
                unsafe { ($(self.$field.detach(),)*) }
            }

            unsafe fn part<'a>(buffers: Self::Buffers, batch: usize) -> Self::Part<'a> {
                // SAFETY: as above.
                unsafe { ($($name::part(buffers.$field, batch),)*) }
            }

            unsafe fn join(&mut self, detached: Self::Detached) {
                // SAFETY: as above.
                unsafe { $(self.$field.join(detached.$field);)* }
            }
        }
    };
}

for_tuples!(tuple);
