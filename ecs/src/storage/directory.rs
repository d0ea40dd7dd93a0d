//! Which slots of a column hold values, and where each block's values are.

use core::ptr::{self, NonNull};

use super::placement::Placement;
use super::region::{Carver, dangling};
use super::table::Table;
use crate::bits::{Ones, lowest};
use crate::component::{Component, Form};
use crate::entity::BLOCK;

/// One block of a column.
#[derive(Clone, Copy)]
pub struct Entry {
    /// The slots that hold a value.
    pub(crate) mask: u64,
    /// The block's memory. It has some exactly when `mask` is not zero.
    pub(crate) data: *mut u8,
}

impl Entry {
    /// Asks the processor for the start of a block of `T`. Its own prefetcher finds the rest.
    #[inline(always)]
    pub(crate) fn prefetch<T: Component>(self) {
        const MOST_LINES: usize = 16;
        // A block has as many cache lines as a value has bytes. Of fields, few may be wanted.
        let lines = const { if matches!(T::FORM, Form::Dense) { size_of::<T>() } else { 0 } };
        prefetch(self.data, lines.min(MOST_LINES));
    }

    /// The address of a value that is stored in one piece.
    ///
    /// # Safety
    ///
    /// This is an entry of `T`'s column, and `slot` holds a value.
    #[inline(always)]
    pub(crate) unsafe fn value<T: Component>(self, slot: usize) -> *mut T {
        debug_assert!(self.mask >> slot & 1 != 0);
        // SAFETY: the caller's promise.
        unsafe {
            let value = if const { matches!(Placement::of::<T>().form, Form::Sparse) } {
                *self.data.cast::<*mut T>().add(slot)
            } else {
                self.data.cast::<T>().add(slot)
            };
            // Spares `for` loops a check of whether the item is `None`.
            #[cfg(not(debug_assertions))]
            core::hint::assert_unchecked(!value.is_null());
            value
        }
    }
}

#[cfg_attr(not(debug_assertions), inline(always))]
fn prefetch(start: *const u8, lines: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..lines {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it accepts any address.
        unsafe {
            _mm_prefetch::<_MM_HINT_T0>(
                start.wrapping_add(line * super::placement::CACHE_LINE).cast(),
            )
        };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (start, lines);
}

/// A column's tables. They reach as far as the last block that ever had values.
pub(super) struct Directory {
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

    /// # Safety
    ///
    /// The carver's region outlives every use of `self`.
    pub(super) unsafe fn fix(
        &mut self,
        placement: &Placement,
        blocks: usize,
        carver: &mut Carver<'_>,
    ) {
        // SAFETY: the caller's promise.
        unsafe {
            self.masks.fix(blocks, carver);
            self.addresses.fix(if placement.has_memory() { blocks } else { 0 }, carver);
            self.summary.fix(blocks.div_ceil(BLOCK), carver);
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.masks.bytes() + self.addresses.bytes() + self.summary.bytes()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.open_blocks == 0
    }

    pub(super) fn masks(&self) -> &[u64] {
        &self.masks
    }

    #[inline(always)]
    pub(super) fn view(&self) -> ColumnView {
        ColumnView {
            masks: self.masks.rows(),
            addresses: self.addresses.rows(),
            summary: self.summary.rows(),
            blocks: self.masks.len(),
        }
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
    pub(super) fn open(&mut self, placement: &Placement, block: usize, data: *mut u8) {
        self.summary.grow(block / BLOCK + 1, || 0);
        if placement.has_memory() {
            self.addresses.grow(block + 1, ptr::null_mut);
            self.addresses[block] = data;
        }
        self.masks.grow(block + 1, || 0);
        self.open_blocks += 1;
        self.summary[block / BLOCK] |= 1 << (block % BLOCK);
    }

    /// # Safety
    ///
    /// The block is open. If its mask ends up empty, it is [closed](Self::close) next.
    #[inline(always)]
    pub(super) unsafe fn mask_mut(&mut self, block: usize) -> &mut u64 {
        debug_assert!(self.summary[block / BLOCK] >> (block % BLOCK) & 1 != 0);
        // SAFETY: an open block has a mask.
        unsafe { &mut *self.masks.rows().add(block) }
    }

    /// Empties an open block, and returns its memory if it has any.
    #[inline]
    pub(super) fn close(&mut self, block: usize) -> Option<NonNull<u8>> {
        self.masks[block] = 0;
        self.open_blocks -= 1;
        self.summary[block / BLOCK] &= !(1 << (block % BLOCK));
        NonNull::new(*self.addresses.get(block)?)
    }
}

/// A column's tables as a query holds them. Valid until something is inserted into the column.
#[derive(Clone, Copy)]
pub(crate) struct ColumnView {
    masks: *const u64,
    addresses: *const *mut u8,
    summary: *const u64,
    blocks: usize,
}

// SAFETY: a view only reads masks and addresses. Its users answer for the values.
unsafe impl Send for ColumnView {}
// SAFETY: as above.
unsafe impl Sync for ColumnView {}

impl ColumnView {
    /// # Safety
    ///
    /// The view is still valid, and if `is_open` then the block is, which saves a check.
    #[inline(always)]
    pub(crate) unsafe fn mask(&self, block: usize, is_open: bool) -> u64 {
        debug_assert!(!is_open || block < self.blocks);
        // SAFETY: the block is in range.
        if is_open || block < self.blocks { unsafe { *self.masks.add(block) } } else { 0 }
    }

    /// # Safety
    ///
    /// As for [`mask`](Self::mask), and `placement` is the column's.
    #[inline(always)]
    pub(crate) unsafe fn entry(&self, placement: &Placement, block: usize, is_open: bool) -> Entry {
        debug_assert!(!is_open || block < self.blocks);
        if !is_open && block >= self.blocks {
            return Entry { mask: 0, data: ptr::null_mut() };
        }
        // SAFETY: the block is in range.
        unsafe {
            let data = if placement.has_memory() {
                *self.addresses.add(block)
            } else {
                dangling(placement.block).as_ptr()
            };
            Entry { mask: *self.masks.add(block), data }
        }
    }

    /// Which of the 64 blocks of `tile` have values.
    ///
    /// # Safety
    ///
    /// The view is still valid.
    #[inline(always)]
    pub(crate) unsafe fn summary(&self, tile: usize) -> u64 {
        // SAFETY: every mask has a summary bit.
        if tile * BLOCK < self.blocks { unsafe { *self.summary.add(tile) } } else { 0 }
    }
}
