//! Deciding which slots match, 64 at a time.

use core::ops::Range;

use crate::bits::lowest;
use crate::entity::{BLOCK, Entity};
use crate::param::Fetch;
use crate::storage::EntityView;

/// Every block that a world has.
pub(crate) const ALL_BLOCKS: Range<usize> = 0..usize::MAX;

/// A fetch, narrowed to live and enabled entities.
///
/// Its methods are safe to call for as long as the fetch's access is granted, which is what
/// [`new`](Self::new) asks for. Making items from the blocks is the caller's to justify.
#[derive(Clone, Copy)]
pub(crate) struct Matcher<F> {
    pub(crate) fetch: F,
    pub(crate) entities: EntityView,
}

/// A position in a walk over candidate blocks.
#[derive(Clone, Copy)]
pub(crate) struct BlockCursor {
    /// The candidates that are left in the current tile.
    pending: u64,
    /// Whether every block of the current tile is a candidate.
    pub(super) is_unbroken: bool,
    tile_start: usize,
    /// The blocks after the current tile.
    next: usize,
    end: usize,
}

impl<F: Fetch> Matcher<F> {
    /// # Safety
    ///
    /// Both are of one world, and the matcher is used only while the fetch's access is granted.
    #[inline(always)]
    pub(crate) unsafe fn new(fetch: F, entities: EntityView) -> Self {
        Self { fetch, entities }
    }

    #[inline(always)]
    pub(crate) fn cursor(&self, blocks: Range<usize>) -> BlockCursor {
        let end = if blocks.end < self.entities.blocks { blocks.end } else { self.entities.blocks };
        BlockCursor { pending: 0, is_unbroken: false, tile_start: 0, next: blocks.start, end }
    }

    /// The next block with matches: its number, its mask and its pointers.
    #[inline(always)]
    pub(crate) fn next_block(&self, cursor: &mut BlockCursor) -> Option<(usize, u64, F::Block)> {
        loop {
            while cursor.pending == 0 {
                if cursor.next >= cursor.end {
                    return None;
                }
                let tile = cursor.next / BLOCK;
                cursor.tile_start = tile * BLOCK;
                let in_range =
                    !lowest(cursor.next % BLOCK) & lowest(cursor.end - cursor.tile_start);
                // SAFETY: `new` has the promise.
                cursor.pending = unsafe { self.fetch.candidates(tile) } & in_range;
                cursor.is_unbroken = cursor.pending == in_range;
                cursor.next = cursor.tile_start + BLOCK;
            }
            let number = cursor.tile_start + cursor.pending.trailing_zeros() as usize;
            cursor.pending &= cursor.pending - 1;
            // SAFETY: a cursor ends where the world's blocks do.
            let (mask, block) = unsafe { self.open(number, true) };
            if mask != 0 {
                // SAFETY: `new` has the promise.
                unsafe { self.fetch.enter(number) };
                return Some((number, mask, block));
            }
        }
    }

    /// # Safety
    ///
    /// The world has this block, and if `is_candidate` then so have the fetch's candidates.
    #[inline(always)]
    unsafe fn open(&self, number: usize, is_candidate: bool) -> (u64, F::Block) {
        debug_assert!(number < self.entities.blocks);
        // SAFETY: the caller's promise, and that of `new`.
        unsafe {
            let (mut mask, block) = self.fetch.open(number, is_candidate);
            if !F::NARROWS {
                mask &= *self.entities.alive.add(number);
            }
            if !F::SEES_DISABLED && !self.entities.disabled.is_null() {
                mask &= !*self.entities.disabled.add(number);
            }
            (mask, block)
        }
    }

    /// The entity's block, if the entity is alive and matches.
    #[inline(always)]
    pub(crate) fn find(&self, entity: Entity) -> Option<F::Block> {
        if entity.block() >= self.entities.blocks {
            return None;
        }
        // SAFETY: the block exists, and has a generation for each slot.
        let (generation, (mask, block)) = unsafe {
            (
                *self.entities.generations.add(entity.index() as usize),
                self.open(entity.block(), false),
            )
        };
        if generation != entity.generation() || mask & entity.bit() == 0 {
            return None;
        }
        // SAFETY: `new` has the promise.
        unsafe { self.fetch.enter(entity.block()) };
        Some(block)
    }

    /// The number of matches from `cursor` on.
    pub(crate) fn count(&self, mut cursor: BlockCursor) -> usize {
        let mut count = 0;
        while let Some((_, mask, _)) = self.next_block(&mut cursor) {
            count += mask.count_ones() as usize;
        }
        count
    }
}
