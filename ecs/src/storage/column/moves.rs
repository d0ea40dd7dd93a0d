//! Moving a column's values, for packing. No user code runs, and no value counts as changed.

use core::mem;

use super::column::Column;
use super::pool::Pool;
use crate::component::Form;
use crate::entity::Slot;
use crate::storage::entities::Entities;
use crate::util::bits::Ones;

impl Column {
    /// Exchanges what two different slots hold, with their change ticks. Either may be empty. The
    /// caller exchanges their entities too.
    #[inline]
    pub(crate) fn swap(&mut self, a: Slot, b: Slot, entities: &Entities) {
        assert!(a != b);
        let (from, to) = if self.has(a) { (a, b) } else { (b, a) };
        if !self.has(from) {
            return;
        }
        let (layout, swaps) = (&self.info.layout, self.has(to));
        // SAFETY: `from` holds a value. `to` has memory once its block is open, and the masks then
        // follow the values.
        unsafe {
            let target = self.open(layout, to.block(), entities);
            let source = self.entry(from.block());
            source.transfer(layout, from.offset(), target, to.offset(), swaps);
            if !swaps {
                self.set_bits(to.block(), to.bit());
            }
            if let Some(ours) = source.marks(layout)
                && let Some(theirs) = self.entry(to.block()).marks(layout)
            {
                (*ours).added.swap(from.offset(), &(*theirs).added, to.offset());
                (*ours).changed.swap(from.offset(), &(*theirs).changed, to.offset());
            }
            if !swaps {
                self.clear_bits(from.block(), from.bit());
            }
        }
        self.touch(from.block());
        self.touch(to.block());
    }

    /// Moves the values to memory of just the size that they need, in which they lie in slot order.
    /// In a fixed world they stay where they are.
    pub(crate) fn compact(&mut self) {
        if self.blocks.is_fixed() {
            return;
        }
        let layout = &self.info.layout;
        self.directory.shrink_to_fit();
        if self.info.relation().is_some() && self.extras.is_some() {
            self.extras_mut().relations.shrink_to_fit();
        }
        if layout.has_memory() && !self.is_compact() {
            let pool = Pool::with_capacity(layout.block, self.directory.open_blocks());
            let _old = mem::replace(&mut self.blocks, pool);
            self.for_each_block(|column, block| {
                let data = column.blocks.take(layout.block);
                // SAFETY: both are blocks of this layout, and the old pool is still there.
                unsafe {
                    data.copy_from_nonoverlapping(column.entry(block).data, layout.block.size())
                };
                column.directory.set_address(layout, block, data);
            });
        }
        if matches!(layout.form, Form::Sparse) && self.extras.is_some() {
            let pool = Pool::with_capacity(layout.value, self.len());
            let _old = mem::replace(&mut self.extras_mut().sparse_values, pool);
            self.for_each_block(|column, block| {
                let entry = column.entry(block);
                for offset in Ones(entry.mask) {
                    let value = column.extras_mut().sparse_values.take(layout.value);
                    // SAFETY: the slot points at a value in the old pool, which is still there.
                    unsafe {
                        let pointer = entry.data.cast::<*mut u8>().add(offset);
                        value.copy_from_nonoverlapping(pointer.replace(value), layout.value.size());
                    }
                }
            });
        }
    }

    /// Whether the blocks adjoin in order, and the pool holds nothing else.
    fn is_compact(&self) -> bool {
        let size = self.info.layout.block.size();
        let addresses = || self.occupied_blocks().map(|block| self.entry(block).data.addr());
        self.blocks.bytes() == self.directory.open_blocks() * size
            && addresses().zip(addresses().skip(1)).all(|(first, second)| first + size == second)
    }

    fn for_each_block(&mut self, mut each: impl FnMut(&mut Self, usize)) {
        let mut start = 0;
        while let Some(block) = self.directory.next_occupied(start) {
            each(self, block);
            start = block + 1;
        }
    }
}
