//! A world's structure as plain data, and the way from such data back to a world.
//!
//! An export may have come from a file. Whatever memory safety needs of one is asserted here, so a
//! reader that checks too little causes a panic and nothing worse.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::core::Core;
use super::reactions::RelatedIter;
use crate::component::Component;
use crate::entity::{BLOCK, Entity};
use crate::util::bits::Ones;

/// Some slots of one block. A list of runs is a sequence of slots.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    pub(crate) block: u32,
    pub(crate) slots: u64,
}

impl Run {
    /// Appends a slot to a sequence.
    pub(crate) fn push(runs: &mut Vec<Self>, index: u32) {
        let (block, bit) = (index / BLOCK as u32, 1 << (index % BLOCK as u32));
        match runs.last_mut() {
            Some(last) if last.block == block && last.slots < bit => last.slots |= bit,
            _ => runs.push(Self { block, slots: bit }),
        }
    }

    /// The number of slots in a sequence.
    #[cfg(feature = "postcard")]
    pub(crate) fn count(runs: &[Self]) -> usize {
        runs.iter().map(|run| run.slots.count_ones() as usize).sum()
    }

    /// The slots of a sequence.
    pub(crate) fn indices(runs: &[Self]) -> impl Iterator<Item = usize> {
        runs.iter().flat_map(|run| Ones(run.slots).map(|slot| run.block as usize * BLOCK + slot))
    }
}

/// Which entities one block holds.
pub(crate) struct ExportedBlock {
    pub(crate) index: u32,
    pub(crate) alive: u64,
    pub(crate) disabled: u64,
    /// For a free slot, the generation of its next occupant. Zero for a retired one.
    pub(crate) generations: [u32; BLOCK],
}

impl ExportedBlock {
    /// A block that was never used.
    pub(crate) fn unused(index: u32) -> Self {
        Self { index, alive: 0, disabled: 0, generations: [1; BLOCK] }
    }

    /// The slots that have this generation.
    pub(crate) fn at_generation(&self, wanted: u32) -> u64 {
        // Nearly every block has all or none, and counting vectorises.
        match self.generations.iter().map(|&generation| u32::from(generation == wanted)).sum() {
            0_u32 => 0,
            64 => !0,
            _ => (0..BLOCK).map(|slot| u64::from(self.generations[slot] == wanted) << slot).sum(),
        }
    }

    pub(crate) fn retired(&self) -> u64 {
        self.at_generation(0)
    }

    /// The handles of these slots, unless they are retired.
    pub(crate) fn handles(&self, slots: u64) -> impl Iterator<Item = Entity> {
        Ones(slots).filter_map(|slot| {
            let generation = NonZeroU32::new(self.generations[slot])?;
            Some(Entity::new(self.index * BLOCK as u32 + slot as u32, generation))
        })
    }
}

/// What decides the slots of future spawns.
#[derive(Default)]
pub(crate) struct ExportedAllocator {
    /// The kind of each block, or zero if it is empty.
    pub(crate) kinds: Vec<u64>,
    /// The blocks that have room. Of two that are empty, or of one kind, the earlier fills first.
    pub(crate) order: Vec<u32>,
}

impl Core {
    /// Every block, and the allocator.
    pub(crate) fn export(&self) -> (Vec<ExportedBlock>, ExportedAllocator) {
        let block = |block| self.entities.export_block(block, self.unoccupied(block));
        ((0..self.allocator.block_count()).map(block).collect(), self.allocator.export())
    }

    /// Gives a world without entities those of an export, as yet without components.
    ///
    /// # Panics
    ///
    /// If a live slot is retired, or lies beyond the world's capacity.
    pub(crate) fn rebuild(&mut self, blocks: &[ExportedBlock], allocator: &ExportedAllocator) {
        let blocks = self.within_capacity(blocks);
        // The entities check this too, but by then the allocator has changed.
        assert!(blocks.iter().all(|block| block.alive & block.retired() == 0));
        self.rebuild_allocator(blocks, allocator);
        self.entities.rebuild(blocks);
    }

    /// Takes back the ids that were reserved since [`rebuild`](Self::rebuild) got this export.
    pub(crate) fn rebuild_allocator(
        &mut self,
        blocks: &[ExportedBlock],
        allocator: &ExportedAllocator,
    ) {
        self.allocator.rebuild(self.within_capacity(blocks), allocator);
    }

    fn within_capacity<'b>(&self, blocks: &'b [ExportedBlock]) -> &'b [ExportedBlock] {
        &blocks[..blocks.len().min(self.allocator.limit().div_ceil(BLOCK))]
    }

    /// The live slots of `blocks` that have a component, in the order in which to insert it again.
    pub(crate) fn runs(&self, component: usize, blocks: &[ExportedBlock]) -> Vec<Run> {
        let column = &self.columns[component];
        let run = |block: &ExportedBlock| Run {
            block: block.index,
            slots: block.alive & column.mask(block.index as usize),
        };
        let runs: Vec<Run> = blocks.iter().map(run).filter(|run| run.slots != 0).collect();
        let Some(relation) = column.info().relation() else { return runs };

        // The sources of one target must come in the order in which they were linked.
        let values = Run::indices(&runs).filter_map(|at| column.erased(self.entities.handle(at)));
        let mut targets: Vec<Entity> = values.map(relation.target).collect();
        targets.sort_unstable();
        targets.dedup();
        let is_wanted = |source: &Entity| {
            let run = runs.binary_search_by_key(&source.block(), |run| run.block as usize);
            run.is_ok_and(|run| runs[run].slots & source.bit() != 0)
        };
        let mut linked = Vec::new();
        for target in targets {
            for source in
                RelatedIter::new(column.relations(), &self.entities, target).filter(is_wanted)
            {
                Run::push(&mut linked, source.index());
            }
        }
        linked
    }

    /// Moves a value into each slot of `runs`, and keeps the index and the links in step. Hooks and
    /// requirements are left to `after_load`. Links must not form a cycle.
    ///
    /// # Panics
    ///
    /// If the column is not `T`'s, a slot is not alive or has a value, the values are too few, or a
    /// link's target is dead.
    pub(crate) fn fill<T: Component>(&mut self, component: usize, runs: &[Run], values: Vec<T>) {
        let wiring = self.columns[component].info().wiring;
        let mut values = values.into_iter();
        if T::PLAIN || wiring.is_none_or(|wiring| wiring.as_any.is_none()) {
            let (column, edit) = self.edit(component);
            if !runs.is_empty() {
                column.expect(runs.len().min(edit.entities.block_count()));
            }
            for run in runs {
                column.insert_run(run.block as usize, run.slots, &mut values, edit);
            }
            return;
        }
        // An index runs user code, so the world must be whole after each value.
        for &Run { block, slots } in runs {
            let block = block as usize;
            assert!(
                slots & !(self.entities.alive(block) & !self.columns[component].mask(block)) == 0
            );
            for slot in Ones(slots) {
                let (entity, value) =
                    (self.entities.handle(block * BLOCK + slot), &values.as_slice()[0]);
                let target = self.check_link(component, None, value).expect("links were validated");
                let (column, edit) = self.edit(component);
                column.rewire(entity, Some(value), target);
                column.insert_run(block, entity.bit(), &mut values, edit);
            }
        }
    }
}
