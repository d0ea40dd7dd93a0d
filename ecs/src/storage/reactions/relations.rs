//! The reverse index of a relation: from a target to the entities that point at it.

use core::fmt;
use core::iter::{self, FusedIterator};

use crate::entity::Entity;
use crate::storage::entities::{Entities, OptIndex};
use crate::storage::memory::{RegionBuilder, Table};

/// An entity's place in the forest.
#[derive(Clone, Copy, Default)]
struct Node {
    target: OptIndex,
    first_source: OptIndex,
    last_source: OptIndex,
    previous: OptIndex,
    next: OptIndex,
}

/// A forest over the indices of live entities, which packing does not change. Each target's sources form a list in the order they were linked.
pub(crate) struct Relations(Table<Node>);

impl Relations {
    pub(crate) const fn new() -> Self {
        Self(Table::new())
    }

    pub(crate) fn preallocate(&mut self, slots: usize, builder: &mut RegionBuilder) {
        self.0.preallocate(slots, builder);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.0.bytes()
    }

    /// Ends the table at the last entity that is linked.
    pub(crate) fn shrink_to_fit(&mut self) {
        let is_linked =
            |node: &Node| node.target != OptIndex::NONE || node.first_source != OptIndex::NONE;
        self.0.truncate(self.0.iter().rposition(is_linked).map_or(0, |last| last + 1));
        self.0.shrink_to_fit();
    }

    fn node(&self, index: usize) -> Node {
        self.0.get(index).copied().unwrap_or_default()
    }

    pub(crate) fn first_source(&self, target: Entity) -> Option<usize> {
        self.node(target.index() as usize).first_source.get()
    }

    /// The source that was linked to the same target after this one.
    pub(crate) fn next_source(&self, source: usize) -> Option<usize> {
        self.node(source).next.get()
    }

    pub(crate) fn copy_from(&mut self, source: &Self) {
        self.0.copy_from(&source.0);
    }

    pub(crate) fn would_cycle(&self, source: Entity, target: Entity) -> bool {
        // A leaf is nobody's ancestor, so extending a chain does not walk it.
        if self.first_source(source).is_none() {
            return source == target;
        }
        // The bound ends the walk even if a load was misled into making a cycle.
        iter::successors(Some(target.index() as usize), |&index| self.node(index).target.get())
            .take(self.0.len())
            .any(|ancestor| ancestor == source.index() as usize)
    }

    /// Points `source` at `target`. If it did already, it keeps its place among the sources.
    pub(crate) fn link(&mut self, source: Entity, target: Entity) {
        let (index, target) = (source.index() as usize, target.index() as usize);
        if self.node(index).target == OptIndex::to(target) {
            return;
        }
        self.unlink(source);
        self.0.grow(index.max(target) + 1, Node::default);
        let previous = self.0[target].last_source;
        match previous.get() {
            Some(previous) => self.0[previous].next = OptIndex::to(index),
            None => self.0[target].first_source = OptIndex::to(index),
        }
        self.0[target].last_source = OptIndex::to(index);
        let node = &mut self.0[index];
        (node.target, node.previous, node.next) = (OptIndex::to(target), previous, OptIndex::NONE);
    }

    pub(crate) fn unlink(&mut self, source: Entity) {
        let index = source.index() as usize;
        let Node { target, previous, next, .. } = self.node(index);
        let Some(target) = target.get() else { return };
        match previous.get() {
            Some(previous) => self.0[previous].next = next,
            None => self.0[target].first_source = next,
        }
        match next.get() {
            Some(next) => self.0[next].previous = previous,
            None => self.0[target].last_source = previous,
        }
        self.0[index].target = OptIndex::NONE;
    }
}

/// The entities whose relation points at one target, in the order they were linked.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct RelatedIter<'w> {
    nodes: &'w [Node],
    next: OptIndex,
    entities: &'w Entities,
}

impl<'w> RelatedIter<'w> {
    pub(crate) fn new(
        relations: Option<&'w Relations>,
        entities: &'w Entities,
        target: Entity,
    ) -> Self {
        let relations = relations.filter(|_| entities.contains(target));
        Self {
            nodes: relations.map_or(&[], |relations| &relations.0),
            next: relations
                .map_or(OptIndex::NONE, |r| r.node(target.index() as usize).first_source),
            entities,
        }
    }
}

impl Iterator for RelatedIter<'_> {
    type Item = Entity;

    fn next(&mut self) -> Option<Entity> {
        let index = self.next.get()?;
        self.next = self.nodes[index].next;
        Some(self.entities.handle(self.entities.slot_of(index as u32)))
    }
}

impl FusedIterator for RelatedIter<'_> {}

impl fmt::Debug for RelatedIter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}

#[cfg(test)]
mod tests {
    use core::num::NonZeroU32;

    use super::*;

    #[test]
    fn the_search_for_a_cycle_ends_within_another() {
        let [a, b, parent, child] = [0, 1, 2, 3].map(|index| Entity::new(index, NonZeroU32::MIN));
        let mut relations = Relations::new();
        for (source, target) in [(a, b), (b, a), (child, parent)] {
            relations.link(source, target);
        }
        assert!(!relations.would_cycle(parent, a) && relations.would_cycle(parent, child));
    }
}
