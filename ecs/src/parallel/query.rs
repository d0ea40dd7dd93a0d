//! Parallel loops over a query.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::spread::Pool;
use crate::access::Use;
use crate::query::{ALL_BLOCKS, BlockCursor, Query, QueryData, QueryFilter, QueryIter};
use crate::schedule::{AssertSync, Batches, Split, Spread};
use crate::schema::{Schema, refuse};
use crate::storage::{Batching, Buffer};
use crate::storage::{Outbox, Queue};
use crate::system::{Commands, EventWriter, ParCommands, Recorder};
use crate::util::tuples::{first_some, for_tuples};

/// A query whose loops are spread over threads, in batches of whole blocks.
///
/// The results are the same for any number of threads, batch size and threshold.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Mass(f32);
///
/// world! { struct Game { components: [Mass] } }
///
/// fn erode(mut rocks: Query<(Entity, &mut Mass)>, mut commands: ParCommands<Game>) {
///     rocks.par().batch_size(256).for_each_with(&mut commands, |(rock, mass), commands| {
///         mass.0 -= 1.0;
///         if mass.0 < 0.0 {
///             commands.despawn(rock);
///         }
///     });
/// }
///
/// let mut game = Game::new();
/// game.spawn_batch((0..5000).map(|i| Mass((i % 4) as f32)));
/// game.run(erode);
/// let total = game.query::<&Mass>().par().fold(|| 0.0, |sum, mass| sum + mass.0, |a, b| a + b);
/// assert_eq!((game.len(), total), (3750, 3750.0));
/// ```
#[must_use = "nothing runs until `for_each` or `fold` is called"]
pub struct ParQuery<'w, D: QueryData, F: QueryFilter = ()> {
    query: Query<'w, D, F>,
    split: Split,
}

impl<D: QueryData<Fetch: Send>, F: QueryFilter<Fetch: Send>> Query<'_, D, F> {
    /// Prepares a parallel loop. Components that are read must be `Sync`, and those that are
    /// written `Send`.
    pub fn par(&mut self) -> ParQuery<'_, D, F> {
        ParQuery { query: self.reborrow(), split: Split::DEFAULT }
    }

    /// Short for [`par`](Self::par) and [`for_each`](ParQuery::for_each).
    pub fn par_for_each(&mut self, each: impl Fn(D::Item<'_>) + Sync) {
        self.par().for_each(each);
    }
}

impl<D: QueryData, F: QueryFilter> ParQuery<'_, D, F> {
    /// Sets the slots in a batch, which is rounded up to whole blocks of 64. By default each
    /// thread gets about 16 batches.
    pub fn batch_size(self, slots: usize) -> Self {
        Self { split: self.split.batch_size(slots), ..self }
    }

    /// Sets the number of matches below which the loop stays on this thread: 1,024 by default.
    pub fn threshold(self, entities: usize) -> Self {
        Self { split: self.split.threshold(entities), ..self }
    }

    /// Calls `each` with every item.
    pub fn for_each(self, each: impl Fn(D::Item<'_>) + Sync) {
        self.for_each_with((), |item, ()| each(item));
    }

    /// Calls `each` with every item, and with somewhere to queue commands or send events. They end
    /// up in the order that one thread would have given.
    pub fn for_each_with<O: Fork>(
        self,
        mut outputs: O,
        each: impl Fn(D::Item<'_>, &mut O::Part<'_>) + Sync,
    ) {
        const {
            if let Some(name) = O::THREAD_BOUND {
                let start = "a parallel loop cannot queue commands in this world: `";
                refuse(&[&[
                    start,
                    name,
                    "` is not `Send` and `Sync`, and a command could carry it: send events instead",
                ]]);
            }
        };
        outputs.discard_leftovers();
        let batches = self.plan();
        // SAFETY: `par` required the terms to be fit for other threads, `each` is `Sync`, and each
        // batch has its own blocks and buffers.
        unsafe {
            let buffers = outputs.fork(batches.count());
            let detached = outputs.detach();
            run_unchecked(&batches, &|batch| {
                let mut part = O::part(buffers, batch);
                self.items(batches.get(batch)).for_each(|item| each(item, &mut part));
            });
            outputs.join(detached);
        }
    }

    /// Folds each block of 64 slots with `step`, from `init()`, then combines the blocks' results
    /// in slot order. So a float sum has the same bits on any number of threads, though not those
    /// of a plain loop.
    pub fn fold<A: Send>(
        self,
        init: impl Fn() -> A + Sync,
        step: impl Fn(A, D::Item<'_>) -> A + Sync,
        combine: impl FnMut(A, A) -> A,
    ) -> A {
        let batches = self.plan();
        let lists: Vec<_> = (0..batches.count()).map(|_| Mutex::new(Vec::new())).collect();
        // SAFETY: `par` required the terms to be fit for other threads, the closures are `Sync`,
        // and each batch has its own blocks.
        unsafe {
            run_unchecked(&batches, &|batch| {
                let matcher = &self.query.matcher;
                let mut cursor = BlockCursor::new(batches.get(batch));
                let mut results = lists[batch].lock().unwrap_or_else(PoisonError::into_inner);
                while let Some((block, ..)) = matcher.next_block(&mut cursor) {
                    results.push(self.items(block..block + 1).fold(init(), &step));
                }
            });
        }
        let results = lists.into_iter().flat_map(Mutex::into_inner).flatten();
        results.reduce(combine).unwrap_or_else(init)
    }

    /// Cuts up the blocks from the first match to the last.
    fn plan(&self) -> Batches {
        let matcher = &self.query.matcher;
        let mut cursor = BlockCursor::new(ALL_BLOCKS);
        let (mut first, mut end, mut matches) = (None, 0, 0);
        while let Some((block, mask, _)) = matcher.next_block(&mut cursor) {
            first.get_or_insert(block);
            end = block + 1;
            matches += mask.count_ones() as usize;
        }
        Pool::plan(self.split, matches, first.unwrap_or(0)..end)
    }

    /// # Safety
    ///
    /// No other items of these blocks are made while the query is borrowed.
    unsafe fn items(&self, blocks: Range<usize>) -> QueryIter<'_, D, F> {
        // SAFETY: these are the only items of `blocks` while the query is borrowed.
        unsafe { QueryIter::new(self.query.matcher, blocks) }
    }
}

/// # Safety
///
/// `batch` may be called once for each batch, at once and on any threads.
unsafe fn run_unchecked(batches: &Batches, batch: &dyn Fn(usize)) {
    // SAFETY: `batch` may run on any threads at once, and the pool gives it each number once.
    let batch = unsafe { AssertSync::new(batch) };
    Pool::run(batches.count(), &|number| batch.get()(number));
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for ParQuery<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParQuery").field("split", &self.split).finish_non_exhaustive()
    }
}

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
    fn discard_leftovers(&mut self);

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

/// The first of the batches' buffers.
pub struct Buffers<B>(*mut B);

impl<B> Clone for Buffers<B> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<B> Copy for Buffers<B> {}

/// The batches' buffers, out of reach of any other handle, which could fork them anew.
pub struct Detached<B>(Vec<B>);

macro_rules! writer {
    (
        [$parameter:ident: $($bound:tt)+] $writer:ident, $part:ident, $buffer:ty, $thread_bound:expr, $is_shared:literal,
        |$this:ident| $get:expr, |$batch:ident| $new:expr
    ) => {
        // SAFETY: each batch has its own buffer, and `THREAD_BOUND` or the bound covers what it carries.
        unsafe impl<$parameter: $($bound)+> Fork for &mut $writer<'_, $parameter> {
            type Part<'a> = $part<'a, $parameter>;
            type Buffers = Buffers<$buffer>;
            type Detached = Detached<$buffer>;

            const THREAD_BOUND: Option<&'static str> = $thread_bound;

            fn discard_leftovers(&mut $this) {
                $get.discard_leftovers();
            }

            unsafe fn fork(&mut $this, count: usize) -> Self::Buffers {
                $get.enter(Batching::Fork(count));
                Buffers($get.batches().first())
            }

            unsafe fn detach(&mut $this) -> Self::Detached {
                Detached(if $is_shared { $get.batches().replace(Vec::new()) } else { Vec::new() })
            }

            unsafe fn part<'a>(buffers: Self::Buffers, batch: usize) -> Self::Part<'a> {
                // SAFETY: `batch` is below the count, and nothing else has its buffer.
                unsafe {
                    let $batch = buffers.0.add(batch);
                    $new
                }
            }

            unsafe fn join(&mut $this, detached: Self::Detached) {
                // Of two handles to one queue, only the first has got the buffers.
                if !detached.0.is_empty() {
                    $get.batches().replace(detached.0);
                }
                $get.enter(Batching::Join);
            }
        }
    };
}

writer!([W: Schema] Commands, ParCommands, Queue, W::INFO.thread_bound(Use::Queue), true,
    |self| self.recorder.queue(), |queue| ParCommands { recorder: Recorder::new(queue) });
writer!([W: Schema] ParCommands, ParCommands, Queue, W::INFO.thread_bound(Use::Queue), true,
    |self| self.recorder.queue(), |queue| ParCommands { recorder: Recorder::new(queue) });
writer!([E: Send + 'static] EventWriter, EventWriter, Outbox<E>, None, false,
    |self| self.0, |outbox| EventWriter(&mut *outbox));

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        // SAFETY: each member gives a batch its own buffer, and `THREAD_BOUND` covers them all.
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
                // SAFETY: no member has leftovers, and `detach` and `join` follow for each.
                unsafe { ($(self.$field.fork(count),)*) }
            }

            unsafe fn detach(&mut self) -> Self::Detached {
                // SAFETY: each member's result is joined or dropped with the tuple, on this thread.
                unsafe { ($(self.$field.detach(),)*) }
            }

            unsafe fn part<'a>(buffers: Self::Buffers, batch: usize) -> Self::Part<'a> {
                // SAFETY: all members are detached and have this batch, whose part is made once.
                unsafe { ($($name::part(buffers.$field, batch),)*) }
            }

            unsafe fn join(&mut self, detached: Self::Detached) {
                // SAFETY: each field of `detached` came from the member that gets it back.
                unsafe { $(self.$field.join(detached.$field);)* }
            }
        }
    };
}

for_tuples!(tuple);
