//! Which slot each handle index has, once packing has moved entities.

use crate::entity::{BLOCK, Slot};
use crate::storage::memory::{RegionBuilder, Table};

/// A one-to-one map between indices and slots, free ones included. So a move is a swap, and the
/// allocator knows only slots.
///
/// The tables are of one length, in whole blocks. Past them an index is its own slot, so a world
/// that never packs has none.
pub(super) struct Permutation {
    pub(super) slots: Table<u32>,
    pub(super) indices: Table<u32>,
}

impl Permutation {
    pub(super) const fn new() -> Self {
        Self { slots: Table::new(), indices: Table::new() }
    }

    pub(super) fn preallocate(&mut self, blocks: usize, builder: &mut RegionBuilder) {
        self.slots.preallocate(blocks * BLOCK, builder);
        self.indices.preallocate(blocks * BLOCK, builder);
    }

    pub(super) fn block_count(&self) -> usize {
        self.slots.len() / BLOCK
    }

    #[inline(always)]
    pub(super) fn slot(&self, index: u32) -> Slot {
        Slot(if let Some(&slot) = self.slots.get(index as usize) { slot } else { index })
    }

    #[inline(always)]
    pub(super) fn index(&self, slot: Slot) -> u32 {
        if let Some(&index) = self.indices.get(slot.0 as usize) { index } else { slot.0 }
    }

    /// The indices in a block, unless each is its own slot.
    pub(super) fn moved_in(&self, block: usize) -> Option<&[u32; BLOCK]> {
        let indices = self.indices.as_chunks().0.get(block)?;
        let own = Slot::new(block, 0).0..;
        indices.iter().zip(own).any(|(&index, own)| index != own).then_some(indices)
    }

    /// Gives `index` this slot. The caller sees to it that the map ends up one-to-one.
    pub(super) fn assign(&mut self, index: u32, slot: Slot) {
        self.slots[index as usize] = slot.0;
        self.indices[slot.0 as usize] = index;
    }

    pub(super) fn swap(&mut self, a: Slot, b: Slot) {
        if a.max(b).block() >= self.block_count() {
            self.cover(a.max(b).block() + 1);
        }
        let (at_a, at_b) = (self.index(a), self.index(b));
        self.assign(at_a, b);
        self.assign(at_b, a);
    }

    pub(super) fn cover(&mut self, blocks: usize) {
        for table in [&mut self.slots, &mut self.indices] {
            let mut own = table.len() as u32..;
            table.grow(blocks * BLOCK, || own.next().unwrap_or_default());
        }
    }

    /// Nothing from `blocks` on may have moved.
    pub(super) fn truncate(&mut self, blocks: usize) {
        self.slots.truncate(blocks * BLOCK);
        self.indices.truncate(blocks * BLOCK);
    }
}
