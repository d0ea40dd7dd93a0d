//! The slot allocator, which keeps entities of one kind together.

#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
mod image;
mod mirror;

use super::kinds::Kinds;
use super::link::Link;
use super::memory::{Carver, Table};
use crate::bits::lowest;
use crate::entity::BLOCK;

/// The last block is left out, so that `u32::MAX` is never a slot.
pub(super) const MAX_SLOTS: usize = u32::MAX as usize - (BLOCK - 1);

#[derive(Clone, Copy)]
struct Block {
    free: u64,
    kind: u64,
    /// Slots that are alive or reserved. The rest are free or retired.
    taken: u32,
    previous: Link,
    next: Link,
}

/// Hands out slots. No query reads it, so a slot can be reserved while queries are live.
///
/// A block with free slots is on one list: its kind's if any slot is taken, else the spare list.
pub(crate) struct Slots {
    blocks: Table<Block>,
    kinds: Kinds,
    spare: Link,
    limit: usize,
}

impl Slots {
    pub(super) fn new() -> Self {
        Self { blocks: Table::new(), kinds: Kinds::default(), spare: Link::NONE, limit: MAX_SLOTS }
    }

    pub(super) fn fix(&mut self, slots: usize, carver: &mut Carver) {
        self.limit = slots;
        self.kinds.reserve(slots.div_ceil(BLOCK));
        self.blocks.fix(slots.div_ceil(BLOCK), carver);
    }

    /// The most slots that there can be.
    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(super) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub(super) fn free(&self, block: usize) -> u64 {
        self.blocks[block].free
    }

    /// Takes the next slot for an entity of this kind.
    #[inline(always)]
    pub(crate) fn take(&mut self, kind: u64) -> Option<u32> {
        let (block, free) = self.open(kind)?;
        self.claim(block, free & free.wrapping_neg(), 1);
        Some((block * BLOCK) as u32 + free.trailing_zeros())
    }

    /// The block that this kind fills next, and its free slots. Some must then be claimed.
    #[inline(always)]
    pub(crate) fn open(&mut self, kind: u64) -> Option<(usize, u64)> {
        let block = match self.kinds.head(kind).get() {
            Some(block) => block,
            None => self.adopt(kind)?,
        };
        Some((block, self.blocks[block].free))
    }

    /// Takes `slots`, which are `count` free slots of an opened block.
    #[inline(always)]
    pub(crate) fn claim(&mut self, block: usize, slots: u64, count: u32) {
        let state = &mut self.blocks[block];
        debug_assert!(state.free & slots == slots && slots.count_ones() == count);
        state.free &= !slots;
        state.taken += count;
        if state.free == 0 {
            self.unlink(block);
        }
    }

    /// Gives back a taken slot. `reusable` is its bit, or zero if it retires.
    #[inline]
    pub(super) fn release(&mut self, block: usize, reusable: u64) {
        let state = &mut self.blocks[block];
        let was_listed = state.free != 0;
        state.free |= reusable;
        state.taken -= 1;
        if state.free == 0 {
            return;
        }
        if state.taken == 0 {
            if was_listed {
                self.unlink(block);
            }
            self.blocks[block].next = self.spare;
            self.spare = Link::to(block);
        } else if !was_listed {
            self.link(block);
        }
    }

    /// Finds a block for a kind that has none with room.
    #[cold]
    fn adopt(&mut self, kind: u64) -> Option<usize> {
        let block = if let Some(spare) = self.spare.get() {
            self.spare = self.blocks[spare].next;
            spare
        } else {
            let block = self.blocks.len();
            let room = self.limit.saturating_sub(block * BLOCK);
            if room == 0 {
                return self.kinds.lowest_head();
            }
            let (previous, next) = (Link::NONE, Link::NONE);
            let state = Block { free: lowest(room), kind, taken: 0, previous, next };
            self.blocks.grow(block + 1, || state);
            block
        };
        self.blocks[block].kind = kind;
        self.link(block);
        Some(block)
    }

    fn link(&mut self, block: usize) {
        let kind = self.blocks[block].kind;
        let next = self.kinds.head(kind);
        (self.blocks[block].previous, self.blocks[block].next) = (Link::NONE, next);
        if let Some(next) = next.get() {
            self.blocks[next].previous = Link::to(block);
        }
        self.kinds.set_head(kind, Link::to(block));
    }

    fn unlink(&mut self, block: usize) {
        let Block { kind, previous, next, .. } = self.blocks[block];
        if let Some(next) = next.get() {
            self.blocks[next].previous = previous;
        }
        match previous.get() {
            Some(previous) => self.blocks[previous].next = next,
            None => self.kinds.set_head(kind, next),
        }
    }

    /// The slots of `block` that exist at all: fewer than 64 only at the end of a fixed capacity.
    pub(super) fn existing(&self, block: usize) -> u64 {
        lowest(self.limit - block * BLOCK)
    }
}
