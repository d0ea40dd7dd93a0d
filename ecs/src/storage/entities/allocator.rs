//! The slot allocator, which keeps entities of one kind together.

use core::mem;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
use {alloc::vec::Vec, core::iter};

use super::open_blocks::OpenBlocks;
use super::opt_index::OptIndex;
use crate::entity::{BLOCK, Slot};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
use crate::storage::export::{ExportedAllocator, ExportedBlock};
use crate::storage::memory::{RegionBuilder, Table};
use crate::util::bits::lowest;

/// The last block is left out, so that `u32::MAX` is never a slot.
pub(crate) const MAX_SLOTS: usize = u32::MAX as usize - (BLOCK - 1);

/// The kind of the blocks that rare kinds share.
pub(crate) const MIXED: u64 = u64::MAX;

/// While so many kinds have a block with room, any other is spawned into mixed blocks.
const MOST_OPEN_KINDS: usize = 256;

#[derive(Clone, Copy)]
struct Block {
    free: u64,
    kind: u64,
    /// Slots that are alive or reserved. The rest are free or retired.
    taken: u32,
    previous: OptIndex,
    next: OptIndex,
}

/// Hands out slots. No query reads it, so a slot can be reserved while queries are live.
///
/// A block with free slots is on one list: its kind's if any slot is taken, else the spare list.
pub(crate) struct Allocator {
    blocks: Table<Block>,
    kinds: OpenBlocks,
    spare: OptIndex,
    limit: usize,
}

impl Allocator {
    pub(crate) fn new() -> Self {
        Self {
            blocks: Table::new(),
            kinds: OpenBlocks::default(),
            spare: OptIndex::NONE,
            limit: MAX_SLOTS,
        }
    }

    pub(crate) fn preallocate(&mut self, slots: usize, builder: &mut RegionBuilder) {
        self.limit = slots;
        self.kinds.reserve(slots.div_ceil(BLOCK));
        self.blocks.preallocate(slots.div_ceil(BLOCK), builder);
    }

    /// The most slots that there can be.
    pub(crate) fn limit(&self) -> usize {
        self.limit
    }

    pub(crate) fn block_count(&self) -> usize {
        self.blocks.len()
    }

    pub(crate) fn free(&self, block: usize) -> u64 {
        self.blocks[block].free
    }

    pub(crate) fn kind(&self, block: usize) -> u64 {
        self.blocks[block].kind
    }

    /// The number of slots that are alive or reserved.
    pub(crate) fn taken(&self, block: usize) -> u32 {
        self.blocks[block].taken
    }

    pub(crate) fn has_open_block(&self, kind: u64) -> bool {
        self.kinds.head(kind) != OptIndex::NONE
    }

    /// Of the other blocks of its kind that have room, the one that spawns would fill last.
    pub(crate) fn last_open_beside(&self, block: usize) -> Option<usize> {
        let last = self.kinds.tail(self.kind(block)).get()?;
        if last == block { self.blocks[last].previous.get() } else { Some(last) }
    }

    /// Takes the next slot for an entity of this kind.
    #[inline(always)]
    pub(crate) fn take(&mut self, kind: u64) -> Option<Slot> {
        let (block, _) = self.open(kind)?;
        Some(self.take_first(block))
    }

    /// Like [`take`](Self::take), but only in a block of that very kind.
    pub(crate) fn take_among_own(&mut self, kind: u64) -> Option<Slot> {
        let block = self.kinds.head(kind).get().or_else(|| self.adopt(kind))?;
        Some(self.take_first(block))
    }

    #[inline(always)]
    fn take_first(&mut self, block: usize) -> Slot {
        let free = self.blocks[block].free;
        self.claim(block, free & free.wrapping_neg(), 1);
        Slot::new(block, free.trailing_zeros() as usize)
    }

    /// The block that this kind fills next, and its free slots. Some must then be claimed.
    #[inline(always)]
    pub(crate) fn open(&mut self, kind: u64) -> Option<(usize, u64)> {
        let block = match self.kinds.head(kind).get() {
            Some(block) => block,
            None => self.find_room(kind)?,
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

    /// Gives back `count` taken slots, of which the `reusable` ones do not retire.
    #[inline]
    pub(crate) fn release(&mut self, block: usize, reusable: u64, count: u32) {
        let state = &mut self.blocks[block];
        let was_listed = state.free != 0;
        state.free |= reusable;
        state.taken -= count;
        if state.free == 0 {
            return;
        }
        if state.taken == 0 {
            if was_listed {
                self.unlink(block);
            }
            self.blocks[block].next = self.spare;
            self.spare = OptIndex::to(block);
        } else if !was_listed {
            self.link(block);
        }
    }

    /// Finds a block for a kind that has none with room.
    #[cold]
    fn find_room(&mut self, kind: u64) -> Option<usize> {
        let kind = if self.kinds.len() < MOST_OPEN_KINDS { kind } else { MIXED };
        self.kinds
            .head(kind)
            .get()
            .or_else(|| self.adopt(kind))
            .or_else(|| self.kinds.lowest_head())
    }

    /// Gives the kind an empty block, unless the capacity has none left.
    fn adopt(&mut self, kind: u64) -> Option<usize> {
        let block = if let Some(spare) = self.spare.get() {
            self.spare = self.blocks[spare].next;
            spare
        } else {
            self.add_block()?
        };
        self.blocks[block].kind = kind;
        self.link(block);
        Some(block)
    }

    /// Appends an empty block, which is on no list.
    pub(crate) fn add_block(&mut self) -> Option<usize> {
        let (block, none) = (self.blocks.len(), OptIndex::NONE);
        let free = lowest(self.limit.saturating_sub(block * BLOCK));
        (free != 0).then(|| {
            self.blocks.push(Block { free, kind: 0, taken: 0, previous: none, next: none });
            block
        })
    }

    /// Makes a block that is in use the next that `kind` fills, if it has room.
    pub(crate) fn give_to(&mut self, block: usize, kind: u64) {
        let has_room = self.blocks[block].free != 0;
        if has_room {
            self.unlink(block);
        }
        self.blocks[block].kind = kind;
        if has_room {
            self.link(block);
        }
    }

    /// Sets a block's kind, and leaves the lists to [`relist`](Self::relist).
    pub(crate) fn set_kind(&mut self, block: usize, kind: u64) {
        self.blocks[block].kind = kind;
    }

    /// Frees `from` and takes `to`, and leaves the lists to [`relist`](Self::relist).
    pub(crate) fn transfer(&mut self, from: Slot, to: Slot) {
        self.blocks[from.block()].free |= from.bit();
        self.blocks[from.block()].taken -= 1;
        self.blocks[to.block()].free &= !to.bit();
        self.blocks[to.block()].taken += 1;
    }

    /// Makes the lists anew. The blocks with room fill in the reverse of `order`, which has them all.
    pub(crate) fn relist(&mut self, order: impl Iterator<Item = usize>) {
        self.kinds.clear();
        self.spare = OptIndex::NONE;
        for block in order {
            match self.blocks[block] {
                Block { free: 0, .. } => {}
                Block { taken: 0, .. } => {
                    self.blocks[block].next = mem::replace(&mut self.spare, OptIndex::to(block))
                }
                _ => self.link(block),
            }
        }
    }

    fn link(&mut self, block: usize) {
        let kind = self.blocks[block].kind;
        let next = self.kinds.head(kind);
        (self.blocks[block].previous, self.blocks[block].next) = (OptIndex::NONE, next);
        if let Some(next) = next.get() {
            self.blocks[next].previous = OptIndex::to(block);
        }
        self.kinds.set_head(kind, OptIndex::to(block));
    }

    fn unlink(&mut self, block: usize) {
        let Block { kind, previous, next, .. } = self.blocks[block];
        match next.get() {
            Some(next) => self.blocks[next].previous = previous,
            None => self.kinds.set_tail(kind, previous),
        }
        match previous.get() {
            Some(previous) => self.blocks[previous].next = next,
            None => self.kinds.set_head(kind, next),
        }
    }

    /// The slots of `block` that exist at all: fewer than 64 only at the end of a fixed capacity.
    pub(crate) fn existing(&self, block: usize) -> u64 {
        lowest(self.limit - block * BLOCK)
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.blocks.copy_from(&source.blocks);
        self.kinds.copy_from(&source.kinds);
        (self.spare, self.limit) = (source.spare, source.limit);
    }

    /// Shows `word` all that decides which slots are handed out next, and no stale link or kind.
    pub(crate) fn describe(&self, mut word: impl FnMut(u64)) {
        let number = |link: OptIndex| link.get().map_or(0, |block| block as u64 + 1);
        word(number(self.spare));
        for block in self.blocks.iter() {
            word(block.free);
            word(if block.taken == 0 { 0 } else { block.kind });
            word(if block.free == 0 { 0 } else { number(block.next) });
        }
    }

    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn export(&self) -> ExportedAllocator {
        let list = |head| iter::successors(head, |&block: &usize| self.blocks[block].next.get());
        let is_head = |&index: &usize| {
            let block = &self.blocks[index];
            block.free != 0 && self.kinds.head(block.kind) == OptIndex::to(index)
        };
        let heads = (0..self.blocks.len()).filter(is_head).map(Some);
        let order = iter::once(self.spare.get()).chain(heads).flat_map(list);
        let kind = |block: &Block| if block.taken == 0 { 0 } else { block.kind };
        ExportedAllocator {
            kinds: self.blocks.iter().map(kind).collect(),
            order: order.map(|block| block as u32).collect(),
            packing: None,
        }
    }

    /// Starts over with these blocks, whose live slots lie below the limit.
    ///
    /// What is free follows from the blocks alone, so no order can make the lists inconsistent.
    /// A block with room that the order leaves out is filled last.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn rebuild(&mut self, blocks: &[ExportedBlock], export: &ExportedAllocator) {
        self.blocks.truncate(0);
        self.blocks.reserve(blocks.len());
        for (index, block) in blocks.iter().enumerate() {
            assert!(block.alive & !self.existing(index) == 0);
            let state = Block {
                free: self.existing(index) & !block.alive & !block.retired(),
                kind: export.kinds[index],
                taken: block.alive.count_ones(),
                previous: OptIndex::NONE,
                next: OptIndex::NONE,
            };
            self.blocks.grow(index + 1, || state);
        }

        let mut unlisted: Vec<bool> = self.blocks.iter().map(|block| block.free != 0).collect();
        let order = export.order.iter().map(|&block| block as usize).chain(0..blocks.len());
        let order: Vec<usize> =
            order.filter(|&block| unlisted.get_mut(block).is_some_and(mem::take)).collect();
        // A save's kinds are checked for collisions in a table of this size, and in no smaller one.
        let mut kinds: Vec<u64> = order
            .iter()
            .filter(|&&block| blocks[block].alive != 0)
            .map(|&block| export.kinds[block])
            .collect();
        kinds.sort_unstable();
        kinds.dedup();
        self.kinds.reserve(kinds.len());
        self.relist(order.into_iter().rev());
    }

    /// Whether `count` more slots can be taken.
    pub(crate) fn has_room_for(&self, count: usize) -> bool {
        let untouched = self.limit.saturating_sub(self.blocks.len() * BLOCK);
        let free = || self.blocks.iter().map(|block| block.free.count_ones() as usize).sum();
        count <= untouched || count - untouched <= free()
    }
}
