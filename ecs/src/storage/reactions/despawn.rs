//! Despawning as one edit: an entity, all that cascade from it, and the links to any of them.

use alloc::vec::Vec;
use core::mem;

use super::callbacks::RawWorld;
use super::pending::{Change, EntitySet};
use crate::access::Phases;
use crate::entity::{Entity, Located, Slot};
use crate::error::Error;
use crate::storage::core::Core;
use crate::util::guard::finish_despite_panic;

impl Core {
    /// Adds the entities that point at `parent` by a relation that cascades.
    pub(crate) fn add_children(&self, parent: Entity, set: &mut EntitySet) {
        for &component in &self.relations {
            if self.columns[component].info().relation().is_some_and(|relation| relation.cascades) {
                let children = self.forest(component).sources(parent);
                children
                    .filter_map(|child| self.entities.locate(child))
                    .for_each(|at| set.insert(at));
            }
        }
    }

    /// Adds all that would be despawned with the members, parents first.
    pub(crate) fn add_descendants(&self, set: &mut EntitySet) {
        let mut position = 0;
        while let Some(&Located { entity, .. }) = set.get(position) {
            self.add_children(entity, set);
            position += 1;
        }
    }

    pub(crate) fn set_tree_disabled(&mut self, root: Entity, disabled: bool) -> Result<(), Error> {
        let root = self.check_alive(root)?;
        self.with_doomed(|core, tree| {
            tree.insert(root);
            core.add_descendants(tree);
            while let Some(at) = tree.pop() {
                core.entities.set_disabled(at.slot, disabled);
            }
        });
        Ok(())
    }

    /// Lends out the world's own set, for a tree that needs no allocation.
    pub(crate) fn with_doomed<R>(
        &mut self,
        work: impl FnOnce(&mut Self, &mut EntitySet) -> R,
    ) -> R {
        let mut set = mem::take(&mut self.reactions.doomed);
        let result = work(self, &mut set);
        self.reactions.doomed = set;
        result
    }
}

impl RawWorld<'_> {
    /// Despawns an entity. `wired` says whether any component of the world has wiring.
    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity, wired: bool) -> Result<(), Error> {
        let at = self.check_alive(entity)?;
        if wired && self.is_wired(at.slot.block(), at.slot.bit()) {
            self.reactions.doomed.insert(at);
            self.despawn_doomed();
        } else {
            self.destroy(at);
        }
        Ok(())
    }

    /// Despawns those of some entities that are alive, as one edit.
    pub(crate) fn despawn_all(&mut self, entities: &[Entity]) {
        self.with_doomed(|core, doomed| {
            entities
                .iter()
                .filter_map(|&it| core.entities.find(it))
                .for_each(|at| doomed.insert(at))
        });
        self.despawn_doomed();
    }

    pub(crate) fn despawn_children(&mut self, parent: Entity) -> Result<(), Error> {
        self.check_alive(parent)?;
        self.with_doomed(|core, doomed| core.add_children(parent, doomed));
        self.despawn_doomed();
        Ok(())
    }

    /// Despawns every entity, last slot first, so that blocks are reused from the first.
    pub(crate) fn clear(&mut self, wired: bool) {
        let blocks = 0..self.entities.block_count();
        if wired {
            self.with_doomed(|Core { entities, .. }, doomed| {
                let slots = blocks.flat_map(|block| Slot::each(block, entities.alive(block)));
                slots.for_each(|slot| doomed.insert(entities.occupant(slot)));
            });
            return self.despawn_doomed();
        }
        for block in blocks.rev() {
            let alive = self.entities.alive(block);
            if alive != 0 {
                self.destroy_all(block, alive);
            }
        }
    }

    /// Despawns the doomed entities and their descendants.
    pub(crate) fn despawn_doomed(&mut self) {
        self.despawn_doomed_after(&mut |_| {});
    }

    /// The same, but `salvage` can take their values once those have been announced.
    pub(crate) fn despawn_doomed_after(&mut self, salvage: &mut dyn FnMut(&mut Core)) {
        self.react(|world| {
            world.with_doomed(|core, doomed| core.add_descendants(doomed));
            // The entities survive a panic in a hook or an index, but not one in a `Drop`.
            world.announce_doomed();
            world.unindex_doomed();
            salvage(world);
            finish_despite_panic(world, |world| {
                while let Some(&at) = world.reactions.doomed.last() {
                    world.cut_links(at);
                    world.reactions.doomed.pop();
                    world.destroy(at);
                }
            });
        });
    }

    fn announce_doomed(&mut self) {
        for position in 0..self.reactions.doomed.len() {
            let at = self.reactions.doomed[position];
            let mut components = self.entities.components_in(at.slot.block());
            while let Some(component) = components.next(&self.entities) {
                let column = &self.columns[component];
                if column.info().is_watched() && column.has(at.slot) {
                    self.reactions.changes.push(Change::new(at, component, Phases::LOSS));
                }
            }
            self.announce_losses(0);
        }
        for position in 0..self.relations.len() {
            let component = self.relations[position];
            if self.columns[component].info().is_watched() {
                self.each_survivor(component, |world, at| {
                    world.announce(at, [component].into_iter(), Phases::LOSS);
                });
            }
        }
        for position in 0..self.links.len() {
            if self.columns[self.links[position]].info().is_watched() {
                self.announce_cut_links(self.links[position]);
            }
        }
    }

    /// Visits the entities that stay, but whose relation points at one that does not.
    fn each_survivor(&mut self, component: usize, visit: impl Fn(&mut Self, Located)) {
        for position in 0..self.reactions.doomed.len() {
            let mut next =
                self.forest(component).first_source(self.reactions.doomed[position].entity);
            while let Some(at) = next {
                if !self.reactions.doomed.contains(at.slot) {
                    visit(self, at);
                }
                next = self.forest(component).next_source(at.entity);
            }
        }
    }

    /// Announces, once for each entity that stays, that it loses some of its links or all.
    fn announce_cut_links(&mut self, component: usize) {
        let (column, doomed) = (&self.columns[component], &self.reactions.doomed);
        let sources = doomed.iter().flat_map(|target| column.sources(target.entity));
        let sources = sources.filter_map(|source| self.entities.find(source));
        let mut sources: Vec<_> = sources.filter(|at| !doomed.contains(at.slot)).collect();
        sources.sort_unstable_by_key(|at| at.entity);
        for cut in sources.chunk_by(|a, b| a.entity == b.entity) {
            match self.columns[component].links_of(cut[0].slot) {
                Some(links) if links.len() > cut.len() => self.replace_in_place(component, cut[0]),
                _ => self.announce(cut[0], [component].into_iter(), Phases::LOSS),
            }
        }
    }

    fn unindex_doomed(&mut self) {
        let Core { columns, reactions, indexed, .. } = &mut **self;
        for column in indexed.iter() {
            reactions.doomed.iter().for_each(|&at| columns[*column].unindex(at));
        }
        for position in 0..self.relations.len() {
            let component = self.relations[position];
            if self.columns[component]
                .info()
                .wiring
                .is_some_and(|wiring| wiring.new_index.is_some())
            {
                self.each_survivor(component, |world, at| world.columns[component].unindex(at));
            }
        }
        // These run no user code, so they come last.
        for position in 0..self.links.len() {
            let Core { columns, reactions, links, .. } = &mut **self;
            reactions.doomed.iter().for_each(|&at| columns[links[position]].unindex(at));
        }
    }

    /// Removes the links of an entity, and those to it. After a panic it goes on where it was.
    fn cut_links(&mut self, at: Located) {
        for position in 0..self.relations.len() {
            let component = self.relations[position];
            while let Some(source) = self.forest(component).first_source(at.entity) {
                let (column, edit) = self.edit(component);
                column.relink(source.entity, None);
                column.discard_all(source.slot.block(), source.slot.bit(), edit);
            }
            if self.columns[component].relations().is_some() {
                self.columns[component].relink(at.entity, None);
            }
        }
        for position in 0..self.links.len() {
            let component = self.links[position];
            let (column, edit) = self.edit(component);
            column.cut_links_to(at.entity, edit);
        }
    }
}
