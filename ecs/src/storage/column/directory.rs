//! Which slots of a column hold values, and where each block's values are.

use core::ptr;

use super::layout::ColumnLayout;
use crate::entity::BLOCK;
use crate::storage::memory::{RegionBuilder, Table};
use crate::util::bits::{Ones, lowest};

/// A column's tables. They reach as far as the last block that ever had values.
pub(crate) struct Directory {
    masks: Table<u64>,
    /// As long as `masks`, but empty for a tag, whose blocks have no memory.
    addresses: Table<*mut u8>,
    /// One bit for each mask that is not empty.
    summary: Table<u64>,
    open_blocks: usize,
}

impl Directory {
    pub(super) fn new() -> Self {
        Self { masks: Table::new(), addresses: Table::new(), summary: Table::new(), open_blocks: 0 }
    }

    pub(super) fn preallocate(
        &mut self,
        layout: &ColumnLayout,
        blocks: usize,
        builder: &mut RegionBuilder,
    ) {
        self.masks.preallocate(blocks, builder);
        self.addresses.preallocate(if layout.has_memory() { blocks } else { 0 }, builder);
        self.summary.preallocate(blocks.div_ceil(BLOCK), builder);
    }

    pub(super) fn bytes(&self) -> usize {
        self.masks.bytes() + self.addresses.bytes() + self.summary.bytes()
    }

    pub(super) fn open_blocks(&self) -> usize {
        self.open_blocks
    }

    /// Ends the tables at the last block that has values.
    pub(super) fn shrink_to_fit(&mut self) {
        let blocks = self.masks.iter().rposition(|&mask| mask != 0).map_or(0, |last| last + 1);
        self.masks.truncate(blocks);
        self.addresses.truncate(blocks);
        self.summary.truncate(blocks.div_ceil(BLOCK));
        self.masks.shrink_to_fit();
        self.addresses.shrink_to_fit();
        self.summary.shrink_to_fit();
    }

    /// Enters other memory for an open block that has some.
    pub(super) fn set_address(&mut self, block: usize, data: *mut u8) {
        self.addresses[block] = data;
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open_blocks == 0
    }

    #[inline(always)]
    pub(super) fn masks(&self) -> &[u64] {
        &self.masks
    }

    /// The first mask, address and summary word.
    #[inline(always)]
    pub(super) fn rows(&self) -> (*mut u64, *mut *mut u8, *mut u64) {
        (self.masks.rows(), self.addresses.rows(), self.summary.rows())
    }

    pub(super) fn is_open(&self, block: usize) -> bool {
        self.summary.get(block / BLOCK).is_some_and(|tile| tile >> (block % BLOCK) & 1 != 0)
    }

    /// The first block from `start` on that has values.
    pub(super) fn next_occupied(&self, start: usize) -> Option<usize> {
        (start / BLOCK..self.summary.len()).find_map(|tile| {
            let skipped = lowest(start.saturating_sub(tile * BLOCK));
            Some(tile * BLOCK + Ones(self.summary[tile] & !skipped).next()?)
        })
    }

    /// Enters the memory of an empty block. Its mask must be set next.
    #[inline]
    pub(super) fn open(&mut self, layout: &ColumnLayout, block: usize, data: *mut u8) {
        self.summary.grow(block / BLOCK + 1, || 0);
        if layout.has_memory() {
            self.addresses.grow(block + 1, ptr::null_mut);
            self.addresses[block] = data;
        }
        self.masks.grow(block + 1, || 0);
        self.open_blocks += 1;
        self.summary[block / BLOCK] |= 1 << (block % BLOCK);
    }

    /// Empties an open block, and returns its memory if it has any.
    #[inline]
    pub(super) fn close(&mut self, block: usize) -> Option<*mut u8> {
        debug_assert!(self.is_open(block));
        self.masks[block] = 0;
        self.open_blocks -= 1;
        self.summary[block / BLOCK] &= !(1 << (block % BLOCK));
        self.addresses.get(block).copied()
    }
}
