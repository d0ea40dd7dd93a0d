//! The reverse index of a many-to-many relation: from a target to the entities that link to it.
//!
//! Each link holds its place among its target's, so all of this follows from the column's values.
//! Saves and snapshots need no more than those.

use alloc::vec::Vec;
use core::any::Any;
use core::mem;

use super::index::Index;
use crate::component::AnyLinks;
use crate::entity::{Entity, Slot};
use crate::storage::column::{Column, Edit};
use crate::storage::core::Core;
use crate::util::guard::run_destructor;
use crate::util::sequence::Sequence;

/// Orders from a file are kept only up to this, so that counting on cannot overflow.
const MAX_ORDER: u64 = 1 << 62;

pub(crate) struct Backlinks {
    /// By the target's index, under each link's order.
    sources: Vec<Sequence<Entity>>,
    /// The target, order and source of the links that whole values have brought. They come in no
    /// order, so they are filed together.
    unfiled: Vec<(Entity, u64, Entity)>,
    view: fn(&dyn Any) -> &dyn AnyLinks,
}

impl Backlinks {
    pub(crate) fn new(view: fn(&dyn Any) -> &dyn AnyLinks) -> Self {
        Self { sources: Vec::new(), unfiled: Vec::new(), view }
    }

    #[inline]
    pub(crate) fn to(&mut self, target: Entity) -> &mut Sequence<Entity> {
        let index = target.index() as usize;
        if index >= self.sources.len() {
            self.sources.resize_with(index + 1, Sequence::default);
        }
        &mut self.sources[index]
    }

    fn take_unfiled(&mut self) -> Vec<(Entity, u64, Entity)> {
        self.unfiled.sort_unstable();
        mem::take(&mut self.unfiled)
    }

    fn give_back(&mut self, mut unfiled: Vec<(Entity, u64, Entity)>) {
        // An edit brings a few, but a load may bring millions.
        unfiled.clear();
        unfiled.shrink_to(64);
        self.unfiled = unfiled;
    }

    fn file(&mut self, links: &[(Entity, u64, Entity)]) {
        self.to(links[0].0).merge(links.iter().map(|&(_, order, source)| (order, source)));
    }
}

impl Index for Backlinks {
    fn update(&mut self, entity: Entity, old: Option<&dyn Any>, new: Option<&dyn Any>) {
        let [old, new] = [old, new].map(|value| value.map(self.view));
        let lacks = |links: Option<&dyn AnyLinks>, target, order| {
            links.and_then(|links| links.order(target)) != Some(order)
        };
        if let Some(old) = old {
            old.each(&mut |target, order| {
                if lacks(new, target, order) && self.to(target).get(order) == Some(&entity) {
                    self.to(target).remove(order);
                }
            });
        }
        if let Some(new) = new {
            new.each(&mut |target, order| {
                self.unfiled.extend(lacks(old, target, order).then_some((target, order, entity)));
            });
        }
    }

    fn finish_restore(&mut self) {
        let unfiled = self.take_unfiled();
        unfiled.chunk_by(|a, b| a.0 == b.0).for_each(|links| self.file(links));
        self.give_back(unfiled);
    }
}

impl Column {
    /// The entities that link to a live `target`, in the order they did.
    #[inline]
    pub(crate) fn sources(
        &self,
        target: Entity,
    ) -> impl DoubleEndedIterator<Item = Entity> + Clone + use<'_> {
        let sources =
            self.index::<Backlinks>().and_then(|all| all.sources.get(target.index() as usize));
        sources.into_iter().flat_map(Sequence::iter).map(|(_, &source)| source)
    }

    pub(crate) fn links_of(&self, slot: Slot) -> Option<&dyn AnyLinks> {
        Some((self.info().links()?.view)(self.erased(slot)?))
    }

    /// Removes every link to `target`, and the values that are left without one.
    pub(super) fn cut_links_to(&mut self, target: Entity, edit: Edit<'_>) {
        let Some(info) = self.info().links().filter(|_| self.sources(target).next().is_some())
        else {
            return;
        };
        while let Some((order, &source)) =
            { self.index_mut::<Backlinks>().to(target).iter().next_back() }
        {
            self.index_mut::<Backlinks>().to(target).remove(order);
            let Some(at) = edit.entities.find(source) else { continue };
            match (info.edit)(self, at.slot, edit.clock.tick) {
                Some(links) if links.len() > 1 => run_destructor(|| links.discard(target)),
                _ => self.discard_all(at.slot.block(), at.slot.bit(), edit),
            }
        }
        *self.index_mut::<Backlinks>().to(target) = Sequence::default();
    }

    /// Files the links that whole values have brought, after those that their targets had.
    fn settle_links(&mut self, edit: Edit<'_>) {
        let Some(info) = self.info().links() else { return };
        let unfiled = self.index_mut::<Backlinks>().take_unfiled();
        for links in unfiled.chunk_by(|a, b| a.0 == b.0) {
            let all = self.index_mut::<Backlinks>();
            if all.to(links[0].0).len() == 0
                && links.is_sorted_by(|a, b| a.1 < b.1)
                && links[links.len() - 1].1 < MAX_ORDER
            {
                all.file(links);
                continue;
            }
            for &(target, _, source) in links {
                let order = self.index_mut::<Backlinks>().to(target).push(source);
                let at = edit.entities.find(source);
                if let Some(links) = at.and_then(|at| (info.edit)(self, at.slot, edit.clock.tick)) {
                    links.set_order(target, order);
                }
            }
        }
        self.index_mut::<Backlinks>().give_back(unfiled);
    }
}

impl Core {
    #[inline]
    pub(crate) fn settle_links(&mut self) {
        for position in 0..self.links.len() {
            let (column, edit) = self.edit(self.links[position]);
            if column.index::<Backlinks>().is_some_and(|all| !all.unfiled.is_empty()) {
                column.settle_links(edit);
            }
        }
    }
}
