//! A world's structure as plain data, and the way from such data back to a world.
//!
//! An export may have come from a file. Whatever memory safety needs of one is asserted here, so a
//! reader that checks too little causes a panic and nothing worse.
//!
//! Blocks and runs go by index, as if nothing had been packed. Only the allocator goes by slot.

use alloc::borrow::Cow;
use alloc::vec;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::column::Drain;
use super::core::Core;
use super::entities::{Progress, Wait};
use crate::entity::{BLOCK, Entity, Slot};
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
#[derive(Clone)]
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
    /// `None` for a world that has nothing to remember of packing.
    pub(crate) packing: Option<ExportedPacking>,
}

impl ExportedAllocator {
    /// The slot of each of the first indices.
    pub(crate) fn slots(&self) -> &[u32] {
        self.packing.as_ref().map_or(&[], |packing| &packing.slots)
    }

    /// Turns all of a world's blocks from blocks of indices into blocks of slots.
    pub(crate) fn by_slot<'b>(&self, blocks: &'b [ExportedBlock]) -> Cow<'b, [ExportedBlock]> {
        permuted(blocks, (0..).map(Slot).zip(self.slots().iter().copied().map(Slot)))
    }
}

/// Where packing has put entities, and what it has yet to do.
#[derive(Default)]
pub(crate) struct ExportedPacking {
    /// The slot of each index, up to the last that has moved.
    pub(crate) slots: Vec<u32>,
    /// The next block and the strays until the next review, or nothing before the first step.
    pub(crate) progress: Vec<u32>,
    /// The slots that have each wait, from 1 up.
    pub(crate) waiting: Vec<Vec<u32>>,
}

impl ExportedPacking {
    pub(crate) const LONGEST_WAIT: usize = Wait::FRESH.0 as usize;
}

/// A copy of `blocks` in which what was in the first place of each pair is in the second.
fn permuted(
    blocks: &[ExportedBlock],
    moves: impl Iterator<Item = (Slot, Slot)>,
) -> Cow<'_, [ExportedBlock]> {
    let mut result = Cow::Borrowed(blocks);
    for (from, to) in moves.filter(|(from, to)| from != to) {
        let (source, target) = (&blocks[from.block()], &mut result.to_mut()[to.block()]);
        let copied = |ours: u64, theirs: u64| {
            ours & !to.bit() | (theirs >> from.offset() & 1) << to.offset()
        };
        target.alive = copied(target.alive, source.alive);
        target.disabled = copied(target.disabled, source.disabled);
        target.generations[to.offset()] = source.generations[from.offset()];
    }
    result
}

impl Core {
    /// Every block, and the allocator.
    pub(crate) fn export(&self) -> (Vec<ExportedBlock>, ExportedAllocator) {
        let block = |block| self.entities.export_block(block, self.unoccupied(block));
        let mut blocks: Vec<_> = (0..self.allocator.block_count()).map(block).collect();
        let slots = self.entities.export_slots();
        if let Cow::Owned(by_index) =
            permuted(&blocks, slots.iter().copied().map(Slot).zip((0..).map(Slot)))
        {
            blocks = by_index;
        }
        let backlog = &self.entities.backlog;
        let packing = (!slots.is_empty() || backlog.progress.is_some()).then(|| {
            let mut waiting = vec![Vec::new(); ExportedPacking::LONGEST_WAIT];
            for block in 0..blocks.len() {
                for (offset, wait) in
                    backlog.row(block).into_iter().enumerate().filter(|(_, wait)| *wait != 0)
                {
                    waiting[wait as usize - 1].push(Slot::new(block, offset).0);
                }
            }
            let progress =
                backlog.progress.iter().flat_map(|p| [p.next_block, p.strays_until_review]);
            ExportedPacking { slots: slots.to_vec(), progress: progress.collect(), waiting }
        });
        (blocks, ExportedAllocator { packing, ..self.allocator.export() })
    }

    /// Gives a world without entities those of an export, as yet without components.
    ///
    /// # Panics
    ///
    /// If a live slot is retired, or lies beyond the world's capacity.
    pub(crate) fn rebuild(&mut self, blocks: &[ExportedBlock], allocator: &ExportedAllocator) {
        let blocks = allocator.by_slot(self.within_capacity(blocks));
        // The entities check this too, but by then the allocator has changed.
        assert!(blocks.iter().all(|block| block.alive & block.retired() == 0));
        self.allocator.rebuild(&blocks, allocator);
        self.entities.rebuild(&blocks, allocator.slots());
    }

    /// Lets packing go on where it was. It comes last, since filling the columns counts as an edit.
    pub(crate) fn resume_packing(&mut self, packing: &ExportedPacking) {
        // The values came by index, so their blocks were opened in no order.
        self.columns.iter_mut().for_each(|column| column.compact());
        let &[next_block, strays_until_review] = &packing.progress[..] else { return };
        let blocks = self.entities.block_count();
        self.entities.backlog.progress = Some(Progress { next_block, strays_until_review });
        self.entities.backlog.cover(blocks);
        for (wait, slots) in (1..).map(Wait).zip(&packing.waiting) {
            for slot in slots.iter().map(|&slot| Slot(slot)).filter(|slot| slot.block() < blocks) {
                self.entities.backlog.set(slot, wait);
                self.entities.touch(slot.block());
            }
        }
    }

    /// The same sequence of entities, by slot.
    pub(crate) fn slots_of<'r>(&self, runs: &'r [Run]) -> Cow<'r, [Run]> {
        if !self.entities.is_permuted() {
            return Cow::Borrowed(runs);
        }
        let mut slots = Vec::new();
        Run::indices(runs)
            .for_each(|index| Run::push(&mut slots, self.entities.slot_of(index as u32).0));
        Cow::Owned(slots)
    }

    fn within_capacity<'b>(&self, blocks: &'b [ExportedBlock]) -> &'b [ExportedBlock] {
        &blocks[..blocks.len().min(self.allocator.limit().div_ceil(BLOCK))]
    }

    /// The live entities of `blocks` that have a component, in the order in which to insert it again.
    pub(crate) fn runs(&self, component: usize, blocks: &[ExportedBlock]) -> Vec<Run> {
        let column = &self.columns[component];
        let run = |block: &ExportedBlock| Run {
            block: block.index,
            slots: block.alive
                & self.entities.by_index(block.index as usize, |block| column.mask(block)),
        };
        let runs: Vec<Run> = blocks.iter().map(run).filter(|run| run.slots != 0).collect();
        let Some(relation) = column.info().relation() else { return runs };

        // The sources of one target must come in the order in which they were linked.
        let values =
            Run::indices(&runs).filter_map(|at| column.erased(self.entities.slot_of(at as u32)));
        let mut targets: Vec<Entity> = values.map(relation.target).collect();
        targets.sort_unstable();
        targets.dedup();
        let is_wanted = |source: &Entity| {
            let run = runs.binary_search_by_key(&source.home().block(), |run| run.block as usize);
            run.is_ok_and(|run| runs[run].slots & source.home().bit() != 0)
        };
        let mut linked = Vec::new();
        for target in targets {
            for source in self.forest(component).sources(target).filter(is_wanted) {
                Run::push(&mut linked, source.index());
            }
        }
        linked
    }

    /// Gives a value to each entity of `runs`, and keeps the index and the links in step. Hooks and
    /// requirements are left to the caller, who has checked the links for cycles.
    ///
    /// # Panics
    ///
    /// If the values are not the column's, a slot is not alive or has a value, the values are too few, or a
    /// link's target is dead.
    pub(crate) fn fill(&mut self, component: usize, runs: &[Run], mut values: Drain<'_>) {
        let (info, runs) = (self.columns[component].info(), &*self.slots_of(runs));
        if info.wiring.is_none_or(|wiring| wiring.as_any.is_none()) {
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
            for slot in Slot::each(block, slots) {
                let at = self.entities.occupant(slot);
                let value = values.peek(info).expect("the wiring needs values");
                let target = self.check_link(component, None, value).expect("links were validated");
                let (column, edit) = self.edit(component);
                column.rewire(at, Some(value), target);
                column.insert_run(block, slot.bit(), &mut values, edit);
            }
        }
    }
}
