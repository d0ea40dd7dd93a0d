//! Memory for a column's blocks.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::alloc::Layout;
use core::ptr;

use crate::storage::memory::{Region, RegionBuilder, TOO_LARGE, Table, array_of, dangling};

/// Hands out pieces of memory, consecutive where it can, and reuses returned ones.
/// Pieces that adjoin are in one allocation, so a loop or a copy may run through them.
///
/// It only computes addresses. They are valid if every call gives it the same layout, padded to its
/// alignment, and each piece is given back at most once.
pub(crate) struct Pool {
    /// Kept apart from the pieces, whose memory has often left the cache.
    returned: Table<*mut u8>,
    /// The unused end of the newest slab.
    fresh: *mut u8,
    fresh_count: usize,
    memory: Memory,
    bytes: usize,
}

enum Memory {
    Slabs(Vec<Region>),
    /// A part of the world's region, with room for every slot.
    Fixed {
        _region: Arc<Region>,
    },
}

impl Pool {
    pub(crate) const fn new() -> Self {
        let memory = Memory::Slabs(Vec::new());
        Self { returned: Table::new(), fresh: ptr::null_mut(), fresh_count: 0, memory, bytes: 0 }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// A pool whose first `count` pieces adjoin.
    pub(super) fn with_capacity(piece: Layout, count: usize) -> Self {
        let mut pool = Self::new();
        if piece.size() != 0 && count != 0 {
            pool.push_slab(piece, count);
        }
        pool
    }

    pub(super) fn is_fixed(&self) -> bool {
        matches!(self.memory, Memory::Fixed { .. })
    }

    /// Memory for a block. A fixed pool has a place for each, in order, so it needs no packing.
    #[inline]
    pub(super) fn take_block(&mut self, piece: Layout, block: usize) -> *mut u8 {
        if piece.size() == 0 || !self.is_fixed() {
            return self.take(piece);
        }
        assert!(block < self.fresh_count, "a fixed pool has room for every slot");
        self.fresh.wrapping_add(block * piece.size())
    }

    /// Takes back what [`take_block`](Self::take_block) gave, if that is not empty.
    #[inline]
    pub(super) fn give_back_block(&mut self, memory: *mut u8) {
        if !self.is_fixed() {
            self.give_back(memory);
        }
    }

    /// Gives a pool that was never used `count` pieces from the builder's region, and no more.
    pub(super) fn preallocate(&mut self, piece: Layout, count: usize, builder: &mut RegionBuilder) {
        assert!(self.bytes == 0);
        let layout = array_of(piece, count);
        if let Some((start, _region)) = builder.cut(layout) {
            (self.fresh, self.fresh_count, self.bytes) = (start.as_ptr(), count, layout.size());
            self.memory = Memory::Fixed { _region };
        }
        self.returned.preallocate(if piece.size() == 0 { 0 } else { count }, builder);
    }

    #[inline(always)]
    pub(super) fn take(&mut self, piece: Layout) -> *mut u8 {
        if piece.size() == 0 {
            return dangling(piece).as_ptr();
        }
        if let Some(reused) = self.returned.pop() {
            return reused;
        }
        if self.fresh_count == 0 {
            self.add_slab(piece, 1);
        }
        let taken = self.fresh;
        self.fresh = taken.wrapping_add(piece.size());
        self.fresh_count -= 1;
        taken
    }

    /// Takes back a piece that is not empty.
    #[inline(always)]
    pub(super) fn give_back(&mut self, memory: *mut u8) {
        self.returned.push(memory);
    }

    /// If the pool has run dry, makes its next slab hold about `count` pieces.
    #[inline]
    pub(super) fn expect(&mut self, piece: Layout, count: usize) {
        let is_dry = piece.size() != 0 && self.returned.is_empty() && self.fresh_count == 0;
        if is_dry && matches!(self.memory, Memory::Slabs(_)) {
            self.add_slab(piece, count);
        }
    }

    #[cold]
    fn add_slab(&mut self, piece: Layout, expected: usize) {
        // Slabs double while they are small, then leave at most a 32nd of the pool unused.
        const SMALL_SLAB: usize = 16 << 10;
        // What is expected may come from a size hint, which can be false.
        const MOST_AHEAD: usize = 64 << 20;
        let bytes = self.bytes.min(SMALL_SLAB).max(self.bytes / 32);
        let count = (bytes / piece.size()).max(expected.min(MOST_AHEAD / piece.size())).max(1);
        self.push_slab(piece, count);
    }

    fn push_slab(&mut self, piece: Layout, count: usize) {
        let Memory::Slabs(slabs) = &mut self.memory else {
            unreachable!("a fixed pool has room for every slot")
        };
        // One byte more keeps the next slab from adjoining.
        let slab =
            Region::new(array_of(piece, count).extend(Layout::new::<u8>()).expect(TOO_LARGE).0);
        self.bytes += piece.size() * count;
        (self.fresh, self.fresh_count) = (slab.start().as_ptr(), count);
        slabs.push(slab);
    }
}
