//! Reads and fills a column a run at a time.

use alloc::vec::Vec;
use core::mem::{self, ManuallyDrop};
use core::ptr;

use super::{BlockImage, Run};
use crate::bits::Ones;
use crate::component::{Component, Form};
use crate::entity::{BLOCK, Entity};
use crate::storage::{Core, Placement, RawWorld, Sources};

impl Core {
    /// The live slots of `blocks` that have a component, in the order in which to insert it again.
    pub(crate) fn runs(&self, component: usize, blocks: &[BlockImage]) -> Vec<Run> {
        let column = &self.columns[component];
        let run = |block: &BlockImage| Run {
            block: block.index,
            slots: block.alive & column.entry(block.index as usize).mask,
        };
        let runs: Vec<Run> = blocks.iter().map(run).filter(|run| run.slots != 0).collect();
        let Some(relation) = column.info().relation() else { return runs };

        // The sources of one target must come in the order in which they were linked.
        let values = Run::indices(&runs).filter_map(|at| column.address(self.entities.handle(at)));
        // SAFETY: these are values of the component.
        let targets = values.map(|value| unsafe { (relation.target)(value) });
        let mut targets: Vec<Entity> = targets.collect();
        targets.sort_unstable();
        targets.dedup();
        let is_wanted = |source: &Entity| {
            let run = runs.binary_search_by_key(&source.block(), |run| run.block as usize);
            run.is_ok_and(|run| runs[run].slots & source.bit() != 0)
        };
        let mut linked = Vec::new();
        for target in targets {
            for source in Sources::new(column.relations(), &self.entities, target).filter(is_wanted)
            {
                Run::push(&mut linked, source.index());
            }
        }
        linked
    }
}

impl RawWorld<'_> {
    /// Moves a value into each slot of `runs`, and keeps the index and the links in step. Hooks and
    /// requirements are left to [`greet`](Self::greet). Links must not form a cycle.
    ///
    /// # Panics
    ///
    /// If a slot is not alive or has a value, the values are too few, or a link's target is dead.
    ///
    /// # Safety
    ///
    /// `component` is `T`'s column.
    pub(crate) unsafe fn fill<T: Component>(
        &mut self,
        component: usize,
        runs: &[Run],
        values: Vec<T>,
    ) {
        let placement = &const { Placement::of::<T>() };
        let wiring = self.columns[component].info().wiring;
        let wiring =
            wiring.filter(|wiring| wiring.new_index.is_some() || wiring.relation.is_some());
        let mut values = values.into_iter();
        for (position, &Run { block, slots }) in runs.iter().enumerate() {
            let block = block as usize;
            let vacant = self.entities.alive(block) & !self.columns[component].entry(block).mask;
            assert!(
                slots != 0 && slots & !vacant == 0 && slots.count_ones() as usize <= values.len()
            );

            if !T::PLAIN
                && let Some(wiring) = wiring
            {
                // An index runs user code, so the world must be whole after each value.
                for (slot, value) in Ones(slots).zip(&mut values) {
                    let entity = self.entities.handle(block * BLOCK + slot);
                    let address = ptr::from_ref(&value).cast();
                    // SAFETY: the entity is alive, and `value` is one of the component.
                    unsafe {
                        assert!(self.check_link(component, None, address).is_ok());
                        self.reindex(wiring, component, entity, Some(address));
                        let (column, edit) = self.edit(component);
                        column.insert(entity, value, edit);
                    }
                }
                continue;
            }

            let (column, edit) = self.edit(component);
            if position == 0 {
                column.expect(runs.len().min(edit.entities.block_count()));
            }
            // SAFETY: the slots are alive and vacant, and there is a value for each of them.
            unsafe {
                let data = column.open(placement, block, edit.entities).data;
                if slots == !0 && matches!(placement.form, Form::Dense) {
                    data.cast::<T>().copy_from_nonoverlapping(values.as_slice().as_ptr(), BLOCK);
                    values.by_ref().take(BLOCK).for_each(mem::forget);
                } else {
                    for (slot, value) in Ones(slots).zip(&mut values) {
                        let value = ManuallyDrop::new(value);
                        column.fill(placement, data, slot, (&raw const value).cast());
                    }
                }
                column.commit(placement, block, slots, edit.clock.tick);
            }
        }
    }
}
