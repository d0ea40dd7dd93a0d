//! Walking the blocks that a selection matches, and cutting them into spans for the tuned loop.

use core::mem::{self, MaybeUninit};
use core::ops::Range;

use super::select::Select;
use crate::entity::BLOCK;
use crate::storage::{Entities, SliceVec};
use crate::util::bits::{Ones, lowest};

/// Every block that a world has.
pub(crate) const ALL_BLOCKS: Range<usize> = 0..usize::MAX;

/// Worlds with fewer blocks stay in cache, where prefetching costs more than it gains.
const CACHED_BLOCKS: usize = 4096;

/// The most spans that are found at a time.
pub(super) const SPANS: usize = 32;

/// A block with more runs of matches is visited bit by bit.
const MOST_RUNS: usize = 5;

/// A position in a walk over candidate blocks.
#[derive(Clone, Copy)]
pub(crate) struct BlockCursor {
    /// The candidates that are left in the current tile.
    pending: u64,
    /// The blocks after the current tile.
    next: usize,
    end: usize,
}

/// A run of consecutive matches, or some blocks whose matches are scattered.
#[derive(Clone, Copy)]
pub(super) struct Span {
    /// Of a run, its slots in the first block. Else the blocks, counted from the first.
    pub(super) bits: u64,
    pub(super) first_block: u32,
    /// Of a run, its slots in that block and those that adjoin it. Else 0.
    pub(super) len: u32,
}

/// The slots of a block that match, and are alive and enabled.
#[inline(always)]
pub(super) fn matches<S: Select>(select: S, entities: &Entities, block: usize) -> u64 {
    let alive = if S::NARROWS { !0 } else { entities.alive(block) };
    let disabled = if S::SEES_DISABLED { 0 } else { entities.disabled(block) };
    select.mask(block) & alive & !disabled
}

impl BlockCursor {
    #[inline(always)]
    pub(crate) fn new(blocks: Range<usize>) -> Self {
        Self { pending: 0, next: blocks.start, end: blocks.end }
    }

    /// Whether it is known to have no blocks left.
    #[inline(always)]
    pub(super) fn is_done(&self) -> bool {
        self.pending == 0 && self.next >= self.end
    }

    /// The current tile, once it has candidates.
    #[inline(always)]
    fn tile(&mut self, select: impl Select, entities: &Entities) -> Option<usize> {
        while self.pending == 0 {
            self.end = self.end.min(entities.block_count());
            if self.next >= self.end {
                return None;
            }
            let tile = self.next / BLOCK;
            let in_range = !lowest(self.next % BLOCK) & lowest(self.end - tile * BLOCK);
            self.pending = select.candidates(tile) & in_range;
            self.next = (tile + 1) * BLOCK;
        }
        Some(self.next / BLOCK - 1)
    }

    /// The next block with matches, and their slots.
    #[inline(always)]
    pub(super) fn next_block(
        &mut self,
        select: impl Select,
        entities: &Entities,
    ) -> Option<(usize, u64)> {
        loop {
            let block =
                self.tile(select, entities)? * BLOCK + self.pending.trailing_zeros() as usize;
            self.pending &= self.pending - 1;
            let mask = matches(select, entities, block);
            if mask != 0 {
                select.enter(block, 1);
                return Some((block, mask));
            }
        }
    }

    /// The next matches, in slot order. Never inlined: one copy stays in the cache for all the
    /// systems of a frame, and is compiled once.
    #[inline(never)]
    pub(super) fn next_spans<'r, S: Select>(
        &mut self,
        select: S,
        entities: &Entities,
        room: &'r mut [MaybeUninit<Span>; SPANS],
    ) -> &'r [Span] {
        let prefetches = entities.block_count() >= CACHED_BLOCKS;
        let most = if prefetches { 8 } else { SPANS - MOST_RUNS };
        let (mut cursor, mut found) = (*self, Found { spans: SliceVec::new(room), run_end: None });
        while found.spans.len() < most
            && let Some(tile) = cursor.tile(select, entities)
        {
            if !S::IS_STEADY {
                found.push_scattered(tile * BLOCK, mem::take(&mut cursor.pending));
                continue;
            }
            let full = full_blocks(select, entities, tile, cursor.pending);
            let adjoining = select.adjoining(tile);
            while cursor.pending != 0 && found.spans.len() < most {
                let position = cursor.pending.trailing_zeros() as usize;
                let (block, adjoins) = (tile * BLOCK + position, adjoining >> position & 1 != 0);
                let mut count = 1;
                if full >> position & 1 != 0 {
                    count += ((full & adjoining) >> position >> 1).trailing_ones() as usize;
                    found.push_run(block, !0, count * BLOCK, adjoins);
                } else if let mask = matches(select, entities, block)
                    && has_long_runs(mask)
                {
                    found.push_runs(block, mask, adjoins);
                } else {
                    // The next blocks are likely as scattered, and their masks are best read once.
                    if !prefetches {
                        count = (full >> position).trailing_zeros() as usize;
                    }
                    found.push_scattered(block, cursor.pending >> position & lowest(count));
                }
                cursor.pending &= !lowest(position + count);
            }
        }
        *self = cursor;
        let spans = found.spans.into_slice();
        if S::IS_STEADY && (prefetches || entities.records_writes()) {
            prepare(select, spans, prefetches);
        }
        spans
    }
}

/// Enters the blocks of runs, and prefetches where the spans skip blocks. The processor loses its
/// way there, and does better alone elsewhere.
#[inline(never)]
fn prepare(select: impl Select, spans: &[Span], prefetches: bool) {
    let mut following = 0;
    for &Span { bits, first_block, len } in spans {
        let (block, mut count) = (first_block as usize, 1);
        if len != 0 {
            count = (bits.trailing_zeros() as usize + len as usize).div_ceil(BLOCK);
            select.enter(block, count);
        }
        // A few matches would leave most of a block's cache lines unused.
        if prefetches && block > following && select.mask(block).count_ones() >= 6 {
            select.prefetch(block);
        }
        following = block + count;
    }
}

/// At most those of a tile's `candidates` in which every slot matches, and is alive and enabled.
#[inline(always)]
fn full_blocks<S: Select>(select: S, entities: &Entities, tile: usize, candidates: u64) -> u64 {
    let full = select.full(tile) & candidates;
    if S::NARROWS && (S::SEES_DISABLED || !entities.has_disabled()) {
        return full;
    }
    let is_full = |&position: &usize| {
        let block = tile * BLOCK + position;
        entities.alive(block) == !0 && (S::SEES_DISABLED || entities.disabled(block) == 0)
    };
    Ones(full).filter(is_full).map(|position| 1 << position).sum()
}

/// What a walk has found.
struct Found<'r> {
    spans: SliceVec<'r, Span>,
    /// The slot after the last run.
    run_end: Option<usize>,
}

impl Found<'_> {
    /// Adds `len` consecutive slots, which start with `mask`.
    #[inline(always)]
    fn push_run(&mut self, block: usize, mask: u64, len: usize, adjoins: bool) {
        let start = block * BLOCK + mask.trailing_zeros() as usize;
        if self.run_end.replace(start + len) == Some(start)
            && adjoins
            && let Some(last) = self.spans.last_mut()
        {
            last.len += len as u32;
        } else {
            self.spans.push(Span { bits: mask, first_block: block as u32, len: len as u32 });
        }
    }

    #[inline(always)]
    fn push_scattered(&mut self, first_block: usize, blocks: u64) {
        self.spans.push(Span { bits: blocks, first_block: first_block as u32, len: 0 });
    }

    /// Adds each run of one block.
    #[inline(always)]
    fn push_runs(&mut self, block: usize, mut mask: u64, adjoins: bool) {
        while mask != 0 {
            // The carry goes through the lowest run, and stops just past it.
            let carried = mask.wrapping_add(mask & mask.wrapping_neg());
            let len = carried.trailing_zeros() - mask.trailing_zeros();
            self.push_run(block, mask & !carried, len as usize, adjoins);
            mask &= carried;
        }
    }
}

/// Whether a counted loop for each run of slots, which vectorises, is no worse than going bit by bit.
#[inline(always)]
fn has_long_runs(mask: u64) -> bool {
    let starts = mask & !(mask << 1);
    let sixteen_in_a_row = [1, 2, 4, 8].into_iter().fold(mask, |rows, half| rows & rows >> half);
    // Without `popcnt`, this is the quicker way to count.
    let later_starts = (0..MOST_RUNS).fold(starts, |starts, _| starts & starts.wrapping_sub(1));
    starts <= 1 || sixteen_in_a_row != 0 && later_starts == 0
}
