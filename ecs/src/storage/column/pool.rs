//! Memory for a column's blocks.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::alloc::Layout;
use core::ptr;

use crate::storage::memory::{Region, RegionBuilder, Table, array_of, dangling};

/// Hands out pieces of memory, consecutive where it can, and reuses returned ones. A piece never
/// moves.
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

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }

    /// Whether adjoining pieces, `bytes` in all, are in one allocation.
    pub(crate) fn is_one_slab(&self, start: *mut u8, bytes: usize) -> bool {
        let Memory::Slabs(slabs) = &self.memory else { return true };
        bytes == 0
            || slabs.iter().any(|slab| {
                let offset = start.addr().wrapping_sub(slab.start().addr().get());
                offset < slab.size() && bytes <= slab.size() - offset
            })
    }

    /// Gives a pool that was never used `count` pieces from the builder's region, and no more.
    pub(crate) fn preallocate(&mut self, piece: Layout, count: usize, builder: &mut RegionBuilder) {
        assert!(self.bytes == 0);
        let layout = array_of(piece, count);
        if let Some((start, _region)) = builder.cut(layout) {
            (self.fresh, self.fresh_count, self.bytes) = (start.as_ptr(), count, layout.size());
            self.memory = Memory::Fixed { _region };
        }
        self.returned.preallocate(if piece.size() == 0 { 0 } else { count }, builder);
    }

    #[inline(always)]
    pub(crate) fn take(&mut self, piece: Layout) -> *mut u8 {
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
    pub(crate) fn give_back(&mut self, memory: *mut u8) {
        self.returned.push(memory);
    }

    /// If the pool has run dry, makes its next slab hold about `count` pieces.
    #[inline]
    pub(crate) fn expect(&mut self, piece: Layout, count: usize) {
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
        let Memory::Slabs(slabs) = &mut self.memory else {
            unreachable!("a fixed pool has room for every slot")
        };
        let bytes = self.bytes.min(SMALL_SLAB).max(self.bytes / 32);
        let count = (bytes / piece.size()).max(expected.min(MOST_AHEAD / piece.size())).max(1);
        let slab = Region::new(array_of(piece, count));
        self.bytes += slab.size();
        (self.fresh, self.fresh_count) = (slab.start().as_ptr(), count);
        slabs.push(slab);
    }
}
