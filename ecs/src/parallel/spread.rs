//! Spreading batches of blocks over the pool.

use core::iter;
use core::ops::Range;
use std::sync::{Mutex, PoisonError};

use rayon::iter::{IndexedParallelIterator, IntoParallelIterator, ParallelIterator};

use super::busy::{is_busy, while_busy};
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
        if count <= 1 {
            return (0..count).for_each(batch);
        }
        // Working from opposite ends, threads tend to keep their blocks from one frame to the next.
        let left = Mutex::new(0..count);
        let drain = |take: fn(&mut Range<usize>) -> Option<usize>| {
            let next = || take(&mut left.lock().unwrap_or_else(PoisonError::into_inner));
            while_busy(|| iter::from_fn(next).for_each(batch));
        };
        let recruit = |helpers: usize| {
            let offers = (0..helpers).into_par_iter().with_max_len(1);
            offers.filter(|_| !is_busy()).for_each(|_| drain(Range::next_back));
        };
        let threads = rayon::current_num_threads().min(count);
        if rayon::current_thread_index().is_some() {
            while_busy(|| rayon::join(|| drain(Range::next), || recruit(threads - 1)));
        } else {
            recruit(threads);
            drain(Range::next);
        }
    }
}
