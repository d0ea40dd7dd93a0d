//! The reverse index of a relation: from a target to the entities that point at it.

use alloc::vec::Vec;
use core::iter::{self, FusedIterator};
use core::{fmt, mem};

use crate::entity::{Entity, Located};
use crate::storage::column::Column;
use crate::storage::core::Core;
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

/// Links between the indices of live entities, which packing does not change. Each target's sources
/// form a list, in the order they were linked.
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

    /// Whether `target` is `source`, or lies below it.
    ///
    /// It climbs from the one while it walks the tree of the other, and stops when either ends. So
    /// joining two trees takes no longer than the smaller one does, in whatever order they grow.
    pub(crate) fn would_cycle(&self, source: Entity, target: Entity) -> bool {
        let (root, target) = (source.index() as usize, target.index() as usize);
        let ancestors = iter::successors(Some(target), |&index| self.node(index).target.get());
        let tree = iter::successors(Some(root), |&index| Some(self.after(index, root, true)?.0));
        tree.zip(ancestors).any(|(_, ancestor)| ancestor == root)
    }

    /// The node after `index` in the tree of `root`, depth first, and how many levels above the
    /// children of `index` that is. Those are left out unless it `enters`.
    #[inline]
    fn after(&self, mut index: usize, root: usize, enters: bool) -> Option<(usize, usize)> {
        let (mut next, mut ascents) = (self.node(index).first_source.get().filter(|_| enters), 0);
        loop {
            match next {
                // Only a cycle leads back there.
                Some(found) if found == root => next = self.node(root).next.get(),
                Some(found) => return Some((found, ascents)),
                None if index == root => return None,
                None => {
                    let node = self.node(index);
                    (next, index, ascents) = (node.next.get(), node.target.get()?, ascents + 1);
                }
            }
        }
    }

    /// Moves `source` to a position among the sources of its target, or to the end.
    pub(crate) fn place(&mut self, source: Entity, position: usize) {
        let index = source.index() as usize;
        let Some(target) = self.node(index).target.get() else { return };
        self.unlink(source);
        let sources =
            iter::successors(self.0[target].first_source.get(), |&at| self.next_source(at));
        let next = { sources }.nth(position);
        self.attach(index, target, next);
    }

    /// Puts a node that has no target before `next`, or last.
    #[inline]
    fn attach(&mut self, index: usize, target: usize, next: Option<usize>) {
        let back = match next {
            Some(next) => &mut self.0[next].previous,
            None => &mut self.0[target].last_source,
        };
        let previous = mem::replace(back, OptIndex::to(index));
        match previous.get() {
            Some(previous) => self.0[previous].next = OptIndex::to(index),
            None => self.0[target].first_source = OptIndex::to(index),
        }
        let (node, next) = (&mut self.0[index], next.map_or(OptIndex::NONE, OptIndex::to));
        (node.target, node.previous, node.next) = (OptIndex::to(target), previous, next);
    }

    /// Points `source` at `target`. If it did already, it keeps its place among the sources.
    pub(crate) fn link(&mut self, source: Entity, target: Entity) {
        let (index, target) = (source.index() as usize, target.index() as usize);
        if self.node(index).target == OptIndex::to(target) {
            return;
        }
        self.unlink(source);
        self.0.grow(index.max(target) + 1, Node::default);
        self.attach(index, target, None);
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

/// One relation of a world, to be walked.
#[derive(Clone, Copy)]
pub(crate) struct Forest<'w> {
    /// `None` if no link was ever made.
    relations: Option<&'w Relations>,
    entities: &'w Entities,
    allows_cycles: bool,
}

/// A walk to an entity's ancestors, which borrows nothing between steps.
#[derive(Clone, Copy)]
pub(crate) struct Ascent {
    index: usize,
    left: usize,
}

impl Core {
    #[inline]
    pub(crate) fn forest(&self, component: usize) -> Forest<'_> {
        Forest::new(&self.columns[component], &self.entities)
    }
}

impl<'w> Forest<'w> {
    #[inline]
    pub(crate) fn new(column: &'w Column, entities: &'w Entities) -> Self {
        let allows_cycles = column.info().relation().is_some_and(|relation| relation.allows_cycles);
        Self { relations: column.relations(), entities, allows_cycles }
    }

    #[inline]
    fn occupant(self, index: usize) -> Located {
        self.entities.occupant(self.entities.slot_of(index as u32))
    }

    /// The links, unless the entity is dead.
    #[inline]
    fn around(self, entity: Entity) -> Option<&'w Relations> {
        self.relations.filter(|_| self.entities.contains(entity))
    }

    /// `target` must be alive.
    #[inline]
    pub(crate) fn first_source(self, target: Entity) -> Option<Located> {
        Some(self.occupant(self.relations?.first_source(target)?))
    }

    pub(crate) fn target(self, source: Entity) -> Option<Located> {
        Some(self.occupant(self.relations?.node(source.index() as usize).target.get()?))
    }

    pub(crate) fn next_source(self, source: Entity) -> Option<Located> {
        Some(self.occupant(self.relations?.next_source(source.index() as usize)?))
    }

    #[inline]
    pub(crate) fn sources(self, target: Entity) -> RelatedIter<'w> {
        let relations = self.around(target);
        RelatedIter {
            nodes: relations.map_or(&[], |relations| &relations.0),
            next: relations
                .map_or(OptIndex::NONE, |r| r.node(target.index() as usize).first_source),
            entities: self.entities,
        }
    }

    /// All below `root`, depth first.
    pub(crate) fn descendants(
        self,
        root: Entity,
    ) -> impl Iterator<Item = Entity> + Clone + use<'w> {
        let (relations, root) = (self.around(root), root.index() as usize);
        let indices = iter::successors(Some(root), move |&index| {
            Some(relations?.after(index, root, true)?.0)
        });
        indices.skip(1).map(move |index| self.occupant(index).entity)
    }

    /// Visits `root` and all below it, depth first, each with what the visit of its parent gave.
    /// `values` has the one for `root`, and nothing else afterwards.
    #[inline]
    pub(crate) fn propagate<V>(
        self,
        root: Entity,
        values: &mut Vec<V>,
        visit: &mut impl FnMut(Entity, &V) -> Option<V>,
    ) {
        let (relations, first) = (self.around(root), root.index() as usize);
        let mut next = self.entities.contains(root).then_some((first, root));
        while let (Some((index, entity)), Some(parent)) = (next, values.last()) {
            let (depth, value) = (values.len(), visit(entity, parent));
            let Some((index, ascents)) =
                relations.and_then(|r| r.after(index, first, value.is_some()))
            else {
                break;
            };
            match ascents {
                0 => values.extend(value),
                _ => values.truncate(depth + 1 - ascents),
            }
            next = Some((index, self.occupant(index).entity));
        }
        values.truncate(1);
    }

    #[inline]
    pub(crate) fn ascent(self, entity: Entity) -> Ascent {
        let index = entity.index() as usize;
        let left = match self.around(entity) {
            None => 0,
            Some(relations) if self.allows_cycles => distinct_ancestors(relations, index),
            Some(relations) => relations.0.len(),
        };
        Ascent { index, left }
    }

    /// All above `entity`, nearest first.
    pub(crate) fn ancestors(
        self,
        entity: Entity,
    ) -> impl Iterator<Item = Entity> + Clone + use<'w> {
        let mut ascent = self.ascent(entity);
        iter::from_fn(move || ascent.next(self))
    }
}

impl Ascent {
    #[inline]
    pub(crate) fn next(&mut self, forest: Forest<'_>) -> Option<Entity> {
        self.left = self.left.checked_sub(1)?;
        self.index = forest.relations?.node(self.index).target.get()?;
        Some(forest.occupant(self.index).entity)
    }
}

/// At least how many steps from `start` lead to a node that is new, and exactly if they end in a
/// cycle. This is Floyd's search, which needs no memory.
fn distinct_ancestors(relations: &Relations, start: usize) -> usize {
    let path = |from| iter::successors(Some(from), |&index| relations.node(index).target.get());
    let Some((meeting, _)) =
        path(start).zip(path(start).step_by(2)).skip(1).find(|(slow, fast)| slow == fast)
    else {
        return usize::MAX;
    };
    let tail = path(start).zip(path(meeting)).take_while(|(a, b)| a != b).count();
    tail + path(meeting).skip(1).take_while(|&index| index != meeting).count()
}

/// The entities whose relation points at one target, in the order they were linked.
#[derive(Clone)]
#[must_use = "iterators are lazy"]
pub struct RelatedIter<'w> {
    nodes: &'w [Node],
    next: OptIndex,
    entities: &'w Entities,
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
