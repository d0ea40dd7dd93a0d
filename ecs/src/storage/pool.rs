//! Memory for a column's blocks.

use alloc::vec::Vec;
use core::alloc::Layout;
use core::ptr::NonNull;

use super::region::{Carver, Region, array_of, dangling};
use super::table::Table;

/// Hands out pieces of one layout, consecutive in memory where it can, and reuses returned ones.
/// A piece never moves.
pub(super) struct Pool {
    /// Kept apart from the pieces, whose memory has often left the cache.
    returned: Table<NonNull<u8>>,
    /// The unused end of the newest slab.
    fresh: NonNull<u8>,
    fresh_count: usize,
    slabs: Vec<Region>,
    bytes: usize,
}

impl Pool {
    pub(super) const fn new() -> Self {
        let fresh = NonNull::dangling();
        Self { returned: Table::new(), fresh, fresh_count: 0, slabs: Vec::new(), bytes: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether adjoining pieces, `bytes` in all, are in one allocation.
    pub(super) fn is_one_slab(&self, start: *mut u8, bytes: usize) -> bool {
        let holds = |slab: &Region| {
            let offset = start.addr().wrapping_sub(slab.start().addr().get());
            offset < slab.size() && bytes <= slab.size() - offset
        };
        // A pool without slabs is in its world's fixed region.
        self.slabs.is_empty() || self.slabs.iter().any(holds)
    }

    /// Takes `count` pieces from the carver's region.
    ///
    /// # Safety
    ///
    /// As for [`take`](Self::take), and the region outlives every use of the pool.
    pub(super) unsafe fn fix(&mut self, piece: Layout, count: usize, carver: &mut Carver<'_>) {
        let layout = array_of(piece, count);
        if let Some(start) = carver.cut(layout) {
            (self.fresh, self.fresh_count, self.bytes) = (start, count, layout.size());
        }
        // SAFETY: the caller's promise.
        unsafe { self.returned.fix(if piece.size() == 0 { 0 } else { count }, carver) };
    }

    /// # Safety
    ///
    /// `piece` is the same in every call, and is padded to its alignment.
    #[inline(always)]
    pub(super) unsafe fn take(&mut self, piece: Layout) -> NonNull<u8> {
        if piece.size() == 0 {
            return dangling(piece);
        }
        if let Some(reused) = self.returned.pop() {
            return reused;
        }
        if self.fresh_count == 0 {
            self.add_slab(piece, 1);
        }
        let taken = self.fresh;
        // SAFETY: the slab has `fresh_count` more pieces.
        self.fresh = unsafe { taken.add(piece.size()) };
        self.fresh_count -= 1;
        taken
    }

    /// # Safety
    ///
    /// `memory` is a piece from [`take`](Self::take) that is not empty, and is no longer used.
    #[inline(always)]
    pub(super) unsafe fn give_back(&mut self, memory: NonNull<u8>) {
        self.returned.push(memory);
    }

    /// If the pool has run dry, makes its next slab hold `count` pieces.
    #[inline]
    pub(super) fn expect(&mut self, piece: Layout, count: usize) {
        if piece.size() != 0 && self.returned.is_empty() && self.fresh_count == 0 {
            self.add_slab(piece, count);
        }
    }

    #[cold]
    fn add_slab(&mut self, piece: Layout, at_least: usize) {
        // Slabs double while they are small, then leave at most a 32nd of the pool unused.
        const SMALL_SLAB: usize = 16 * 1024;
        let bytes = self.bytes.min(SMALL_SLAB).max(self.bytes / 32);
        let count = (bytes / piece.size()).max(at_least);
        let slab = Region::new(array_of(piece, count));
        self.bytes += slab.size();
        (self.fresh, self.fresh_count) = (slab.start(), count);
        self.slabs.push(slab);
    }
}
