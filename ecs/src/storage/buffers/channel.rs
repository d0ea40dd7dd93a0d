//! The buffer behind one type of event.

use alloc::collections::{VecDeque, vec_deque};

use super::per_batch::{Buffer, PerBatch};
use crate::storage::clock::Clock;

/// Recent events, numbered from the first ever sent. Readers keep their own cursors.
///
/// It keeps the newest `keep` events, and all from this frame and the last earlier one that sent any.
pub struct Channel<E> {
    outbox: Outbox<E>,
    /// The number of the oldest event that is left.
    first: u64,
    /// The number of the first event of `frame`.
    burst: u64,
    frame: Option<u64>,
    keep: usize,
}

/// Where a writer puts events.
pub struct Outbox<E> {
    pub(crate) events: VecDeque<E>,
    /// The length at which `try_send` refuses.
    pub(crate) limit: usize,
    batches: PerBatch<Outbox<E>>,
}

impl<E> Channel<E> {
    /// How many events are kept unless the world says otherwise.
    pub const DEFAULT_KEEP: usize = 4096;

    /// A channel that keeps at least the newest `keep` events.
    pub const fn new(keep: usize) -> Self {
        Self { outbox: Outbox::new(), first: 0, burst: 0, frame: None, keep }
    }

    fn end(&self) -> u64 {
        self.first + self.outbox.events.len() as u64
    }

    /// Readies the channel for this frame's events.
    #[inline]
    pub(crate) fn outbox(&mut self, clock: &Clock) -> &mut Outbox<E> {
        if self.frame != Some(clock.frame) {
            self.start_frame(clock);
        }
        &mut self.outbox
    }

    fn start_frame(&mut self, clock: &Clock) {
        self.frame = Some(clock.frame);
        let end = self.end();
        if end > self.burst {
            let oldest_kept = self.burst.min(end.saturating_sub(self.keep as u64));
            self.burst = end;
            while self.first < oldest_kept {
                // One by one if they have a destructor, since that may panic.
                let count = if core::mem::needs_drop::<E>() { 1 } else { oldest_kept - self.first };
                self.first += count;
                self.outbox.events.drain(..count as usize);
            }
        }
        if let Some(per_frame) = clock.events_per_frame {
            let events = &mut self.outbox.events;
            let most = self.keep.max(per_frame).saturating_add(per_frame);
            events.reserve_exact(most.saturating_sub(events.len()));
            self.outbox.limit = events.len().saturating_add(per_frame);
        }
    }

    /// Drops every event. Readers go on with the next that is sent.
    #[cfg(feature = "serde")]
    pub(crate) fn discard(&mut self) {
        (self.first, self.burst, self.frame) = (self.end(), self.end(), None);
        self.outbox.events.clear();
    }

    /// Takes the oldest event out.
    #[inline]
    pub(crate) fn take(&mut self) -> Option<E> {
        self.outbox.events.pop_front().inspect(|_| self.first += 1)
    }

    /// The events that a reader at `cursor` has not seen, and the number of the first.
    pub(crate) fn unread(&self, cursor: u64) -> (u64, vec_deque::Iter<'_, E>) {
        // A cursor past the end belongs to another world, so none of these events were seen.
        let start = if cursor > self.end() { self.first } else { cursor.max(self.first) };
        (start, self.outbox.events.range((start - self.first) as usize..))
    }

    /// Becomes equal to `source`, whose events `copy` copies.
    pub(crate) fn copy_from(
        &mut self,
        source: &Self,
        copy: impl FnOnce(&mut VecDeque<E>, &VecDeque<E>),
    ) {
        (self.first, self.keep) = (source.first, source.keep);
        // If `copy` panics, no burst may start past the events that are left.
        (self.burst, self.frame) = (source.first, None);
        copy(&mut self.outbox.events, &source.outbox.events);
        (self.burst, self.frame) = (source.burst, source.frame);
        self.outbox.limit = source.outbox.limit;
    }

    /// Goes back to before the first event.
    pub(crate) fn reset(&mut self) {
        self.copy_from(&Self::new(self.keep), |events, _| events.clear());
    }

    /// The outbox of one batch, without borrowing the others.
    pub(crate) fn batch(&self, batch: usize) -> *mut Outbox<E> {
        self.outbox.batches.get(batch)
    }
}

impl<E> Outbox<E> {
    const fn new() -> Self {
        Self { events: VecDeque::new(), limit: usize::MAX, batches: PerBatch::new() }
    }
}

impl<E> Default for Outbox<E> {
    fn default() -> Self {
        Self::new()
    }
}

impl<E> Buffer for Outbox<E> {
    fn batches(&mut self) -> &mut PerBatch<Self> {
        &mut self.batches
    }

    fn append(&mut self, batch: &mut Self) {
        self.events.append(&mut batch.events);
    }

    fn discard(&mut self) {
        self.events.clear();
    }
}
