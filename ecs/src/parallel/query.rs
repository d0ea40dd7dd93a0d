//! Parallel loops over a query.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::fork::Fork;
use super::spread::Pool;
use crate::diagnose::refuse;
use crate::query::{ALL_BLOCKS, Query, QueryData, QueryFilter, QueryIter};
use crate::schedule::{Batches, Shared, Split, Spread};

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
        let mut results: Vec<Vec<A>> = (0..batches.count()).map(|_| Vec::new()).collect();
        // SAFETY: as in `for_each_with`, and each batch has its own list of results.
        unsafe {
            let lists = results.as_mut_ptr();
            run_unchecked(&batches, &|batch| {
                let matcher = &self.query.matcher;
                let mut cursor = matcher.cursor(batches.get(batch));
                let mut results = Vec::new();
                while let Some((block, ..)) = matcher.next_block(&mut cursor) {
                    results.push(self.items(block..block + 1).fold(init(), &step));
                }
                *lists.add(batch) = results;
            });
        }
        results.into_iter().flatten().reduce(combine).unwrap_or_else(init)
    }

    /// Cuts up the blocks from the first match to the last.
    fn plan(&self) -> Batches {
        let matcher = &self.query.matcher;
        let mut cursor = matcher.cursor(ALL_BLOCKS);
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
        // SAFETY: the caller's promise.
        unsafe { QueryIter::new(self.query.matcher, blocks) }
    }
}

/// # Safety
///
/// `batch` may be called once for each batch, at once and on any threads.
unsafe fn run_unchecked(batches: &Batches, batch: &dyn Fn(usize)) {
    // SAFETY: the caller's promise.
    let batch = unsafe { Shared::new(batch) };
    Pool::run(batches.count(), &|number| batch.get()(number));
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for ParQuery<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ParQuery").field("split", &self.split).finish_non_exhaustive()
    }
}
