//! Giving each batch of a parallel loop its own buffers.

use crate::access::Use;
use crate::diagnose::refuse;
use crate::schema::Schema;
use crate::storage::{Outbox, Queue};
use crate::system::{Commands, Deferred, EventWriter};
use crate::tuples::for_tuples;

/// What a parallel loop can write to: `&mut Commands`, `&mut Deferred`, `&mut EventWriter`, or a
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
    /// What one batch gets: a [`Deferred`] for commands, an [`EventWriter`] for events.
    type Part<'a>;

    /// Points at the buffer of the first batch.
    #[doc(hidden)]
    type Buffers: Copy;

    #[doc(hidden)]
    fn fork(&mut self, count: usize) -> Self::Buffers;

    /// # Safety
    ///
    /// `batch` is below the count, and its part is made once and dropped before the join.
    #[doc(hidden)]
    unsafe fn part<'a>(buffers: Self::Buffers, batch: usize) -> Self::Part<'a>;

    #[doc(hidden)]
    fn join(&mut self);
}

/// The first of some consecutive queues.
#[derive(Clone, Copy)]
pub struct Queues(*mut Queue);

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
        // SAFETY: each batch has its own queue, and what commands carry may change threads.
        unsafe impl<W: Schema> Fork for &mut $commands<'_, W> {
            type Part<'a> = Deferred<'a, W>;
            type Buffers = Queues;

            fn fork(&mut self, count: usize) -> Queues {
                const {
                    if let Some(name) = W::INFO.thread_bound(Use::Queue) {
                        let reason = "` is not `Send` and `Sync`, and a command could carry it";
                        refuse(&[&["a parallel loop cannot queue commands in this world: `", name, reason]]);
                    }
                };
                // SAFETY: only this thread reaches the queue, and no push is under way.
                Queues(unsafe { self.queue.as_mut() }.fork(count))
            }

            unsafe fn part<'a>(buffers: Queues, batch: usize) -> Deferred<'a, W> {
                // SAFETY: the caller's promise.
                unsafe { Deferred::new(buffers.0.add(batch)) }
            }

            fn join(&mut self) {
                // SAFETY: as in `fork`.
                unsafe { self.queue.as_mut() }.join();
            }
        }
    )*};
}

commands!(Commands, Deferred);

// SAFETY: each batch has its own outbox, and the events may change threads.
unsafe impl<E: Send + 'static> Fork for &mut EventWriter<'_, E> {
    type Part<'a> = EventWriter<'a, E>;
    type Buffers = Outboxes<E>;

    fn fork(&mut self, count: usize) -> Outboxes<E> {
        Outboxes(self.0.fork(count))
    }

    unsafe fn part<'a>(buffers: Outboxes<E>, batch: usize) -> EventWriter<'a, E> {
        // SAFETY: the caller's promise.
        EventWriter(unsafe { &mut *buffers.0.add(batch) })
    }

    fn join(&mut self) {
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

            fn fork(&mut self, count: usize) -> Self::Buffers {
                ($(self.$field.fork(count),)*)
            }

            unsafe fn part<'a>(buffers: Self::Buffers, batch: usize) -> Self::Part<'a> {
                // SAFETY: the caller's promise holds for each member.
                unsafe { ($($name::part(buffers.$field, batch),)*) }
            }

            fn join(&mut self) {
                $(self.$field.join();)*
            }
        }
    };
}

for_tuples!(tuple);
