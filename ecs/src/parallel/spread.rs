//! Spreading batches of blocks over the pool.

use core::ops::Range;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use crate::entity::BLOCK;
use crate::schedule::{Batches, Split, Spread};

/// Enough that a thread which finishes early finds more to take.
const BATCHES_PER_THREAD: usize = 16;

pub(super) struct Pool;

/// A value whose use from several threads is justified where it is wrapped.
pub(super) struct Shared<T>(T);

// SAFETY: `new` has the promise.
unsafe impl<T> Sync for Shared<T> {}

impl<T> Shared<T> {
    /// # Safety
    ///
    /// What is done with `value` through the wrapper is sound from any thread.
    pub(super) unsafe fn new(value: T) -> Self {
        Self(value)
    }

    pub(super) fn get(&self) -> &T {
        &self.0
    }
}

impl Spread for Pool {
    fn plan(split: Split, entities: usize, blocks: Range<usize>) -> Batches {
        if entities < split.threshold {
            return Batches::whole(blocks);
        }
        let size = match (rayon::current_num_threads(), split.batch_size) {
            (1, _) => blocks.len(),
            (_, Some(slots)) => slots.div_ceil(BLOCK),
            (threads, None) => blocks.len().div_ceil(threads * BATCHES_PER_THREAD),
        };
        Batches { blocks, size: size.max(1) }
    }

    unsafe fn run(count: usize, batch: &dyn Fn(usize)) {
        if count == 1 {
            return batch(0);
        }
        // SAFETY: the caller's promise.
        let batch = unsafe { Shared::new(batch) };
        (0..count).into_par_iter().with_max_len(1).for_each(|number| batch.get()(number));
    }
}
