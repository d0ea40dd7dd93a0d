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
    pub(crate) fn new() -> Self {
        Self { masks: Table::new(), addresses: Table::new(), summary: Table::new(), open_blocks: 0 }
    }

    pub(crate) fn preallocate(
        &mut self,
        layout: &ColumnLayout,
        blocks: usize,
        builder: &mut RegionBuilder,
    ) {
        self.masks.preallocate(blocks, builder);
        self.addresses.preallocate(if layout.has_memory() { blocks } else { 0 }, builder);
        self.summary.preallocate(blocks.div_ceil(BLOCK), builder);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.masks.bytes() + self.addresses.bytes() + self.summary.bytes()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.open_blocks == 0
    }

    #[inline(always)]
    pub(crate) fn masks(&self) -> &[u64] {
        &self.masks
    }

    /// The first mask, address and summary word.
    #[inline(always)]
    pub(crate) fn rows(&self) -> (*mut u64, *mut *mut u8, *mut u64) {
        (self.masks.rows(), self.addresses.rows(), self.summary.rows())
    }

    pub(crate) fn is_open(&self, block: usize) -> bool {
        self.summary.get(block / BLOCK).is_some_and(|tile| tile >> (block % BLOCK) & 1 != 0)
    }

    /// The first block from `start` on that has values.
    pub(crate) fn next_occupied(&self, start: usize) -> Option<usize> {
        (start / BLOCK..self.summary.len()).find_map(|tile| {
            let skipped = lowest(start.saturating_sub(tile * BLOCK));
            Some(tile * BLOCK + Ones(self.summary[tile] & !skipped).next()?)
        })
    }

    /// Enters the memory of an empty block. Its mask must be set next.
    #[inline]
    pub(crate) fn open(&mut self, layout: &ColumnLayout, block: usize, data: *mut u8) {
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
    pub(crate) fn close(&mut self, block: usize) -> Option<*mut u8> {
        debug_assert!(self.is_open(block));
        self.masks[block] = 0;
        self.open_blocks -= 1;
        self.summary[block / BLOCK] &= !(1 << (block % BLOCK));
        self.addresses.get(block).copied()
    }
}
