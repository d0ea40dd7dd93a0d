//! Copies [`Entities`] out to an image and back.

use super::{Entities, RETIRED};
use crate::bits::Ones;
use crate::entity::BLOCK;
use crate::storage::BlockImage;

impl Entities {
    /// A block as it would be if the `reserved` slots had been used and freed.
    pub(in crate::storage) fn block_image(&self, block: usize, reserved: u64) -> BlockImage {
        let mut generations = self.generations.get(block).copied().unwrap_or([1; BLOCK]);
        for slot in Ones(reserved) {
            if generations[slot] != RETIRED {
                generations[slot] = generations[slot].checked_add(1).unwrap_or(RETIRED);
            }
        }
        let disabled = self.disabled.get(block).copied().unwrap_or(0);
        BlockImage { index: block as u32, alive: self.alive(block), disabled, generations }
    }

    /// Starts over with these blocks, numbered from zero. No entity may be alive.
    pub(in crate::storage) fn rebuild(&mut self, blocks: &[BlockImage]) {
        assert!(self.len == 0 && blocks.iter().all(|block| block.alive & block.retired() == 0));
        (0..self.block_count().max(blocks.len())).for_each(|block| self.voided.touch(block));
        self.generations.truncate(0);
        self.alive.truncate(0);
        self.disabled.truncate(0);
        self.signatures.truncate(0);
        self.cover(blocks.len());
        for (index, block) in blocks.iter().enumerate() {
            self.generations[index] = block.generations;
            self.revive(index, block.alive, block.alive.count_ones() as usize);
            for slot in Ones(block.disabled & block.alive) {
                self.set_disabled(self.handle(index * BLOCK + slot), true);
            }
        }
    }
}
