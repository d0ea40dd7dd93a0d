//! The lists by which a whole world is more than its entities.

use std::vec::Vec;

use super::error::LoadErrorKind;
use super::numbers::{Numbers, narrow};
use super::rules::Rules;
use crate::entity::BLOCK;
use crate::storage::{ExportedAllocator, ExportedBlock, ExportedPacking};

/// An [`ExportedAllocator`] as files have it.
#[derive(Default)]
pub(super) struct AllocatorLists {
    pub(super) kinds: Numbers,
    pub(super) order: Numbers,
    pub(super) packing: Option<PackingLists>,
}

#[derive(Default)]
pub(super) struct PackingLists {
    pub(super) slots: Numbers,
    pub(super) progress: Numbers,
    pub(super) waiting: Vec<Numbers>,
}

impl AllocatorLists {
    pub(super) fn of(ExportedAllocator { kinds, order, packing }: &ExportedAllocator) -> Self {
        let packing =
            packing.as_ref().map(|ExportedPacking { slots, progress, waiting }| PackingLists {
                slots: Numbers::of(slots),
                progress: Numbers::of(progress),
                waiting: waiting.iter().map(|slots| Numbers::of(slots)).collect(),
            });
        Self { kinds: Numbers::of(kinds), order: Numbers::of(order), packing }
    }

    /// The allocator, and every block. `used` has those with entities, whose generations stay.
    pub(super) fn expand(
        &self,
        used: &[ExportedBlock],
        generations: Option<&Numbers>,
        rules: &Rules,
    ) -> Result<(Vec<ExportedBlock>, ExportedAllocator), LoadErrorKind> {
        let count = self.kinds.len();
        rules.check_blocks(count)?;
        if let Some(block) = used.iter().find(|block| block.index as usize >= count) {
            return Err(beyond(
                block.index as usize * BLOCK + block.alive.trailing_zeros() as usize,
                count,
            ));
        }
        let packing =
            self.packing.as_ref().map(|packing| packing.expand(count * BLOCK)).transpose()?;
        // A block that is listed twice does no harm.
        let order = self.order.expand("order", count.max(self.order.0.len()))?;
        let mut blocks: Vec<_> = (0..count as u32).map(ExportedBlock::unused).collect();
        if let Some(generations) = generations {
            set_generations(&mut blocks, generations, |_| !0)?;
        }
        for used in used {
            let block = &mut blocks[used.index as usize];
            (block.alive, block.disabled) = (used.alive, used.disabled);
        }
        Ok((blocks, ExportedAllocator { kinds: self.kinds.iter().collect(), order, packing }))
    }
}

impl PackingLists {
    fn expand(&self, slots: usize) -> Result<ExportedPacking, LoadErrorKind> {
        if self.waiting.len() > ExportedPacking::LONGEST_WAIT {
            return Err(LoadErrorKind::malformed("`waiting` has too many lists"));
        }
        Ok(ExportedPacking {
            slots: self.slots.expand("slots", slots)?,
            progress: self.progress.expand("progress", slots.max(2))?,
            waiting: self
                .waiting
                .iter()
                .map(|list| list.expand("waiting", slots))
                .collect::<Result<_, _>>()?,
        })
    }
}

/// Gives the `generations` to the `slots` of each block.
pub(super) fn set_generations(
    blocks: &mut [ExportedBlock],
    generations: &Numbers,
    slots: fn(&ExportedBlock) -> u64,
) -> Result<(), LoadErrorKind> {
    let count: usize = blocks.iter().map(|block| slots(block).count_ones() as usize).sum();
    if generations.len() != count {
        return Err(LoadErrorKind::malformed(format_args!(
            "`generations` must hold {count} numbers"
        )));
    }
    let mut places = blocks.iter_mut().flat_map(|block| {
        let mask = slots(block);
        block.generations.iter_mut().enumerate().filter(move |(slot, _)| mask >> slot & 1 != 0)
    });
    for span in &generations.0 {
        // Those between the ends fit if the ends do.
        narrow("generations", span.first.max(span.nth(span.count.saturating_sub(1))))?;
        let mut position = 0;
        places.by_ref().take(span.count as usize).for_each(|(_, place)| {
            (*place, position) = (span.nth(position) as u32, position + 1);
        });
    }
    Ok(())
}

pub(super) fn beyond(slot: usize, blocks: usize) -> LoadErrorKind {
    LoadErrorKind::malformed(format_args!(
        "slot {slot} lies beyond the {blocks} blocks that `kinds` lists"
    ))
}
