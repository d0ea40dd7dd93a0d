//! A set of entities that costs a bit for each slot.

use ecs::inspect::{self, BLOCK_SLOTS};
use ecs::{Entity, World};

/// A mask of live slots for each block.
pub(super) struct Slots(pub(super) Vec<u64>);

impl Slots {
    pub(super) fn len(&self) -> usize {
        count(&self.0)
    }

    /// How many members come before the slot of `entity`, if that slot is a member.
    pub(super) fn rank(&self, entity: Entity) -> Option<usize> {
        let index = entity.index() as usize;
        let (block, bit) = (index / BLOCK_SLOTS, 1 << (index % BLOCK_SLOTS));
        let mask = self.0.get(block).filter(|&mask| mask & bit != 0)?;
        Some(count(&self.0[..block]) + count(&[mask & (bit - 1)]))
    }

    /// The members in slot order, without the first `skipped`.
    pub(super) fn starting_at<W: World>(
        &self,
        world: &W,
        mut skipped: usize,
    ) -> impl Iterator<Item = Entity> {
        let mut first = 0;
        while let Some(mask) = self.0.get(first)
            && let Some(rest) = skipped.checked_sub(mask.count_ones() as usize)
        {
            (first, skipped) = (first + 1, rest);
        }
        let blocks = first..self.0.len();
        blocks.flat_map(|block| inspect::entities_in(world, block, self.0[block])).skip(skipped)
    }
}

fn count(masks: &[u64]) -> usize {
    masks.iter().map(|mask| mask.count_ones() as usize).sum()
}
