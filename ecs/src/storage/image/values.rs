//! Reads and fills a column a run at a time.

use alloc::vec::Vec;

use super::{BlockImage, Run};
use crate::bits::Ones;
use crate::component::Component;
use crate::entity::{BLOCK, Entity};
use crate::storage::{Core, RelatedIter};

impl Core {
    /// The live slots of `blocks` that have a component, in the order in which to insert it again.
    pub(crate) fn runs(&self, component: usize, blocks: &[BlockImage]) -> Vec<Run> {
        let column = &self.columns[component];
        let run = |block: &BlockImage| Run {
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
    /// requirements are left to `greet`. Links must not form a cycle.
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
                column.reindex(entity, Some(value));
                column.relink(entity, target);
                column.insert_run(block, entity.bit(), &mut values, edit);
            }
        }
    }
}
