//! Spreading batches of blocks over the pool.

use core::ops::Range;

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use crate::entity::BLOCK;
use crate::schedule::{Batches, Split, Spread};

/// Enough that a thread which finishes early finds more to take.
const BATCHES_PER_THREAD: usize = 16;

pub(super) struct Pool;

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

    fn run(count: usize, batch: &(dyn Fn(usize) + Sync)) {
        if count == 1 {
            return batch(0);
        }
        (0..count).into_par_iter().with_max_len(1).for_each(batch);
    }
}
