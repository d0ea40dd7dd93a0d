//! Which slots of a column hold values, and where each block's values are.

use core::ptr;

use super::layout::ColumnLayout;
use crate::entity::BLOCK;
use crate::storage::memory::{RegionBuilder, Table};
use crate::util::bits::{Ones, lowest};

/// Facts about the 64 blocks of a tile, with a bit for each.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tile {
    /// Those whose masks are not empty.
    pub(crate) open: u64,
    pub(crate) full: u64,
    /// Of those that are open and follow an open one, those whose values carry on in one array.
    pub(crate) adjoining: u64,
}

/// A column's tables. They reach as far as the last block that ever had values.
pub(crate) struct Directory {
    masks: Table<u64>,
    /// As long as `masks`, but empty for a tag, whose blocks have no memory.
    addresses: Table<*mut u8>,
    tiles: Table<Tile>,
    open_blocks: usize,
}

impl Directory {
    pub(super) fn new() -> Self {
        Self { masks: Table::new(), addresses: Table::new(), tiles: Table::new(), open_blocks: 0 }
    }

    pub(super) fn preallocate(
        &mut self,
        layout: &ColumnLayout,
        blocks: usize,
        builder: &mut RegionBuilder,
    ) {
        self.masks.preallocate(blocks, builder);
        self.addresses.preallocate(if layout.has_memory() { blocks } else { 0 }, builder);
        self.tiles.preallocate(blocks.div_ceil(BLOCK), builder);
    }

    pub(super) fn bytes(&self) -> usize {
        self.masks.bytes() + self.addresses.bytes() + self.tiles.bytes()
    }

    pub(super) fn open_blocks(&self) -> usize {
        self.open_blocks
    }

    /// Ends the tables at the last block that has values.
    pub(super) fn shrink_to_fit(&mut self) {
        let blocks = self.masks.iter().rposition(|&mask| mask != 0).map_or(0, |last| last + 1);
        self.masks.truncate(blocks);
        self.addresses.truncate(blocks);
        self.tiles.truncate(blocks.div_ceil(BLOCK));
        self.masks.shrink_to_fit();
        self.addresses.shrink_to_fit();
        self.tiles.shrink_to_fit();
    }

    /// Enters other memory for an open block that has some.
    #[inline]
    pub(super) fn set_address(&mut self, layout: &ColumnLayout, block: usize, data: *mut u8) {
        self.addresses[block] = data;
        if layout.is_one_array() {
            self.rejoin(layout.block.size(), block);
            self.rejoin(layout.block.size(), block + 1);
        }
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.open_blocks == 0
    }

    #[inline(always)]
    pub(super) fn masks(&self) -> &[u64] {
        &self.masks
    }

    #[inline(always)]
    pub(super) fn tile(&self, tile: usize) -> Tile {
        if let Some(&tile) = self.tiles.get(tile) { tile } else { Tile::default() }
    }

    /// The first mask and address.
    #[inline(always)]
    pub(super) fn rows(&self) -> (*mut u64, *mut *mut u8) {
        (self.masks.rows(), self.addresses.rows())
    }

    pub(super) fn is_open(&self, block: usize) -> bool {
        self.tile(block / BLOCK).open >> (block % BLOCK) & 1 != 0
    }

    /// Records that an open block's mask has become full, or has stopped being so.
    #[inline(always)]
    pub(super) fn toggle_full(&mut self, block: usize) {
        self.tiles[block / BLOCK].full ^= 1 << (block % BLOCK);
    }

    /// Works out whether a block of `size` bytes adjoins the one before it.
    #[inline]
    fn rejoin(&mut self, size: usize, block: usize) {
        if let Some(&[before, own]) = self.addresses.get(block.wrapping_sub(1)..=block) {
            let (bits, adjoins) =
                (&mut self.tiles[block / BLOCK].adjoining, before.wrapping_add(size) == own);
            *bits = *bits & !(1 << (block % BLOCK)) | u64::from(adjoins) << (block % BLOCK);
        }
    }

    /// The first block from `start` on that has values.
    pub(super) fn next_occupied(&self, start: usize) -> Option<usize> {
        (start / BLOCK..self.tiles.len()).find_map(|tile| {
            let skipped = lowest(start.saturating_sub(tile * BLOCK));
            Some(tile * BLOCK + Ones(self.tiles[tile].open & !skipped).next()?)
        })
    }

    /// Enters the memory of an empty block. Its mask must be set next.
    #[inline]
    pub(super) fn open(&mut self, layout: &ColumnLayout, block: usize, data: *mut u8) {
        if block >= self.masks.len() {
            self.grow(layout, block + 1);
        }
        self.open_blocks += 1;
        self.tiles[block / BLOCK].open |= 1 << (block % BLOCK);
        if layout.has_memory() {
            self.set_address(layout, block, data);
        }
    }

    #[inline]
    fn grow(&mut self, layout: &ColumnLayout, blocks: usize) {
        let adjoining = if layout.is_one_array() && !layout.has_memory() { !0 } else { 0 };
        self.tiles.grow(blocks.div_ceil(BLOCK), || Tile { adjoining, ..Tile::default() });
        if layout.has_memory() {
            self.addresses.grow(blocks, ptr::null_mut);
        }
        self.masks.grow(blocks, || 0);
    }

    /// Closes a block whose mask has become empty, and returns its memory if it has any.
    #[inline]
    pub(super) fn close(&mut self, block: usize) -> Option<*mut u8> {
        debug_assert!(self.is_open(block));
        debug_assert!(self.masks[block] == 0);
        self.open_blocks -= 1;
        self.tiles[block / BLOCK].open &= !(1 << (block % BLOCK));
        self.addresses.get(block).copied()
    }
}
