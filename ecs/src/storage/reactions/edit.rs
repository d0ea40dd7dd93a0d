//! Structural changes that reach beyond one column: hooks, indices, relations and despawning.
//!
//! User code runs only while the world is consistent, so a panic anywhere leaves it usable.

use core::any::Any;

use super::callbacks::RawWorld;
use crate::entity::{Entity, Located, Slot};
use crate::error::Error;

impl RawWorld<'_> {
    /// Does what the wiring asks for before a live entity gets the value `new`. If this returns
    /// true, the value must be inserted next. Either way [`run_reactions`](Self::run_reactions) must follow.
    ///
    /// A link that cannot be made is refused. If the entity `is_new` and the link cascades, the
    /// entity follows its dead target.
    pub(crate) fn prepare_insert(
        &mut self,
        component: usize,
        at: Located,
        new: &dyn Any,
        is_new: bool,
    ) -> bool {
        let Some(wiring) = self.columns[component].info().wiring else { return true };
        let Ok(target) = self.check_link(component, Some(at.entity), new) else {
            if is_new && wiring.relation.is_some_and(|relation| relation.cascades) {
                self.reactions.cascades.push(at.entity);
            }
            return false;
        };
        // Hooks cannot change which entities or components exist.
        self.on_replace(component, at, new);
        let column = &mut self.columns[component];
        column.rewire(at, Some(new), target);
        if !column.has(at.slot) && (wiring.hook.is_some() || wiring.requirements.is_some()) {
            self.reactions.inserted.push_back((component, at.entity));
        }
        true
    }

    /// Does what the wiring asks for before a value is removed.
    pub(crate) fn prepare_remove(&mut self, component: usize, at: Located) {
        let column = &self.columns[component];
        if column.info().wiring.is_some() && column.has(at.slot) {
            self.on_remove(component, at);
            let column = &mut self.columns[component];
            column.rewire(at, None, None);
        }
    }

    /// Drops one component of a live entity, if it has it. [`run_reactions`](Self::run_reactions) must follow.
    pub(crate) fn discard(&mut self, component: usize, at: Located) {
        self.prepare_remove(component, at);
        let (column, edit) = self.edit(component);
        column.discard_all(at.slot.block(), at.slot.bit(), edit);
    }

    /// Despawns an entity. `wired` says whether any component of the world has wiring.
    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity, wired: bool) -> Result<(), Error> {
        let at = self.check_alive(entity)?;
        if wired {
            self.despawn_wired(at);
            self.run_reactions();
        } else {
            self.destroy(at);
        }
        Ok(())
    }

    fn despawn_wired(&mut self, at: Located) {
        // Every hook sees the whole entity, and the entity survives a hook that panics.
        let mut components = self.entities.components_in(at.slot.block());
        while let Some(component) = components.next(&self.entities) {
            self.on_remove(component, at);
        }
        for relation in 0..self.relations.len() {
            self.release_sources(self.relations[relation], at.entity);
        }
        // An index runs user code, and the links must outlast a panic there.
        let mut components = self.entities.components_in(at.slot.block());
        while let Some(component) = components.next(&self.entities) {
            let column = &mut self.columns[component];
            if column.info().wiring.is_some() && column.has(at.slot) {
                column.reindex(at, None);
            }
        }
        for relation in 0..self.relations.len() {
            let component = self.relations[relation];
            if self.columns[component].has(at.slot) {
                self.columns[component].relink(at.entity, None);
            }
        }
        self.destroy(at);
    }

    /// Removes every link to `target`. Cascades are left to `run_reactions`, so nothing recurses.
    fn release_sources(&mut self, component: usize, target: Entity) {
        let cascades = self.columns[component].info().relation().is_some_and(|r| r.cascades);
        while let Some(index) =
            self.columns[component].relations().and_then(|r| r.first_source(target))
        {
            let source = self.entities.occupant(self.entities.slot_of(index as u32));
            if cascades {
                self.reactions.cascades.push(source.entity);
            }
            debug_assert!(self.columns[component].has(source.slot));
            self.discard(component, source);
        }
    }

    /// Despawns every entity, last slot first, so that blocks are reused from the first.
    pub(crate) fn clear(&mut self, wired: bool) {
        for block in (0..self.entities.block_count()).rev() {
            let alive = self.entities.alive(block);
            if wired {
                Slot::each(block, alive)
                    .for_each(|slot| self.despawn_wired(self.entities.occupant(slot)));
            } else if alive != 0 {
                self.destroy_all(block, alive);
            }
        }
        self.run_reactions();
    }

    /// Does the work that edits have left: requirements, insert hooks, cascades, and the commands
    /// of hooks.
    pub(crate) fn run_reactions(&mut self) {
        loop {
            if let Some((component, entity)) = self.reactions.inserted.pop_front() {
                self.after_insert(component, entity);
            } else if let Some(entity) = self.reactions.cascades.pop() {
                if let Some(at) = self.entities.find(entity) {
                    self.despawn_wired(at);
                }
            } else if self.reactions.commands.is_empty() || self.is_applying_hook_commands() {
                // Commands that commands cause wait for the outer loop, which bounds the stack.
                return;
            } else {
                self.apply_hook_commands();
            }
        }
    }

    fn after_insert(&mut self, component: usize, entity: Entity) {
        if let Some(at) = self.entities.find(entity)
            && self.columns[component].has(at.slot)
        {
            self.insert_requirements(component, entity, &[]);
            self.on_insert(component, at);
        }
    }
}
