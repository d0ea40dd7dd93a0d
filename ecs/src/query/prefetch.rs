//! Prefetching for the tuned loop.
//!
//! The processor's own prefetcher loses its way where a query skips the blocks of other kinds. Where
//! none are skipped it does better alone.

use super::iter::{BlockCursor, Matcher};
use super::param::Fetch;

/// Worlds with fewer blocks stay in cache, where prefetching costs more than it gains.
pub(crate) const CACHED_BLOCKS: usize = 4096;

/// A block with fewer matches leaves most of its cache lines unused.
const FEWEST_MATCHES: u32 = 6;

/// Enough blocks to cover a trip to main memory.
const LEAD: usize = 8;

/// Walks the matching blocks some way ahead of a loop.
pub(super) struct Prefetcher {
    /// The blocks that it has passed and the loop has not.
    lead: usize,
    /// Where it is, while it has a lead.
    cursor: Option<BlockCursor>,
}

impl Prefetcher {
    pub(super) const NEW: Self = Self { lead: 0, cursor: None };

    /// The loop has taken so many `blocks`, the first with this `mask`, and goes on from `cursor`.
    #[inline(always)]
    pub(super) fn keep_ahead<F: Fetch>(
        &mut self,
        matcher: &Matcher<F>,
        cursor: BlockCursor,
        mask: u64,
        blocks: usize,
    ) {
        if matcher.entities.blocks < CACHED_BLOCKS {
            return;
        }
        self.lead = self.lead.saturating_sub(blocks);
        if cursor.is_unbroken || mask.count_ones() < FEWEST_MATCHES {
            return;
        }
        self.run_ahead(*matcher, cursor);
    }

    /// Out of line, since few worlds need it and every loop would carry it.
    #[inline(never)]
    fn run_ahead<F: Fetch>(&mut self, matcher: Matcher<F>, cursor: BlockCursor) {
        if self.lead == 0 {
            self.cursor = None;
        }
        let ahead = self.cursor.get_or_insert(cursor);
        while self.lead < LEAD
            && let Some((_, _, block)) = matcher.next_block(ahead)
        {
            F::prefetch(block);
            self.lead += 1;
        }
    }
}
