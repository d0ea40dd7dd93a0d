//! Keeping a column's index and links in step with its values.

use core::any::Any;

use super::Column;
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};
use crate::storage::clock::Clock;
use crate::storage::entities::Entities;
use crate::storage::written::Differences;

impl Column {
    /// Files the entity under the value that it is about to have, if the component is indexed.
    pub(in crate::storage) fn reindex(&mut self, entity: Entity, new: Option<&dyn Any>) {
        if let Some((index, old)) = self.index_and_value(entity) {
            index.update(entity, old, new);
        }
    }

    /// Points the entity at the target that it is about to have, if the component is a relation.
    pub(in crate::storage) fn relink(&mut self, entity: Entity, target: Option<Entity>) {
        if self.info.relation().is_some() {
            let relations = &mut self.extras_mut().relations;
            match target {
                Some(target) => relations.link(entity, target),
                None => relations.unlink(entity),
            }
        }
    }

    /// Brings the index, if there is one, in line with the values of `source`. Both are sealed.
    pub(in crate::storage) fn reindex_to(
        &mut self,
        source: &Self,
        ours: &Entities,
        theirs: &Entities,
    ) {
        if self.info.wiring.is_none_or(|wiring| wiring.new_index.is_none()) {
            return;
        }
        let mut differences = Differences::new(&self.written, &source.written);
        while let Some(block) = differences.next(&self.written, &source.written) {
            let (old_mask, new_mask) = (self.mask(block), source.mask(block));
            for slot in Ones(old_mask | new_mask) {
                let [was, is] = [(old_mask, ours), (new_mask, theirs)].map(|(mask, entities)| {
                    (mask >> slot & 1 != 0).then(|| entities.handle(block * BLOCK + slot))
                });
                let Some(place) = was.or(is) else { continue };
                let Some((index, old)) = self.index_and_value(place) else { return };
                let new = source.erased(place);
                if was == is {
                    index.update(place, old, new);
                } else {
                    was.inspect(|&entity| index.update(entity, old, None));
                    is.inspect(|&entity| index.update(entity, None, new));
                }
            }
        }
    }

    /// Removes, in the ordinary way but for hooks, the values outside each block's `survivors`.
    /// The column is no relation.
    pub(in crate::storage) fn keep_survivors(
        &mut self,
        entities: &Entities,
        clock: &Clock,
        survivors: impl Fn(usize) -> u64,
    ) {
        let mut start = 0;
        while let Some(block) = self.directory.next_occupied(start) {
            start = block + 1;
            for slot in Ones(self.mask(block) & !survivors(block)) {
                let entity = entities.handle(block * BLOCK + slot);
                self.reindex(entity, None);
                self.discard(entity, clock);
            }
        }
    }
}
