//! Prefetching for the tuned loop.
//!
//! The processor's own prefetcher loses its way where a query skips the blocks of other kinds. Where
//! none are skipped it does better alone.

use super::iter::{BlockCursor, Matcher};
use super::param::Fetch;

/// Worlds with fewer blocks stay in cache, where scouting costs more than it gains.
const FEWEST_BLOCKS: usize = 4096;

/// A block with fewer matches leaves most of its cache lines unused.
const FEWEST_MATCHES: u32 = 6;

/// Enough blocks to cover a trip to main memory.
const LEAD: usize = 8;

/// Walks the matching blocks some way ahead of a loop.
pub(super) struct Prefetcher {
    cursor: BlockCursor,
    /// The blocks that it has passed and the loop has not.
    lead: usize,
    is_needed: bool,
}

impl Prefetcher {
    #[inline(always)]
    pub(super) fn new<F: Fetch>(matcher: &Matcher<F>, cursor: BlockCursor) -> Self {
        Self { cursor, lead: 0, is_needed: matcher.entities.blocks >= FEWEST_BLOCKS }
    }

    /// The loop has taken so many `blocks`, the first with this `mask`, and goes on from `cursor`.
    #[inline(always)]
    pub(super) fn keep_ahead<F: Fetch>(
        &mut self,
        matcher: &Matcher<F>,
        cursor: BlockCursor,
        mask: u64,
        blocks: usize,
    ) {
        if !self.is_needed {
            return;
        }
        self.lead = self.lead.saturating_sub(blocks);
        if cursor.is_unbroken || mask.count_ones() < FEWEST_MATCHES {
            return;
        }
        if self.lead == 0 {
            self.cursor = cursor;
        }
        while self.lead < LEAD
            && let Some((_, _, block)) = matcher.next_block(&mut self.cursor)
        {
            F::prefetch(block);
            self.lead += 1;
        }
    }
}
