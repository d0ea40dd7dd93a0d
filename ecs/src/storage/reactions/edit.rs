//! Structural changes that reach beyond one column: hooks, indices, relations and despawning.
//!
//! User code runs only while the world is consistent, so a panic anywhere leaves it usable.

use core::any::Any;

use super::callbacks::RawWorld;
use crate::entity::{BLOCK, Entity};
use crate::error::Error;
use crate::util::bits::Ones;

impl RawWorld<'_> {
    /// Does what the wiring asks for before a live entity gets the value `new`. If this returns
    /// true, the value must be inserted next. Either way [`run_reactions`](Self::run_reactions) must follow.
    ///
    /// A link that cannot be made is refused. If the entity `is_new` and the link cascades, the
    /// entity follows its dead target.
    pub(crate) fn prepare_insert(
        &mut self,
        component: usize,
        entity: Entity,
        new: &dyn Any,
        is_new: bool,
    ) -> bool {
        let Some(wiring) = self.columns[component].info().wiring else { return true };
        let Ok(target) = self.check_link(component, Some(entity), new) else {
            if is_new && wiring.relation.is_some_and(|relation| relation.cascades) {
                self.reactions.cascades.push(entity);
            }
            return false;
        };
        // Hooks cannot change which entities or components exist.
        self.on_replace(component, entity, new);
        let column = &mut self.columns[component];
        column.rewire(entity, Some(new), target);
        if !column.has(entity) && (wiring.hook.is_some() || wiring.requirements.is_some()) {
            self.reactions.inserted.push_back((component, entity));
        }
        true
    }

    /// Does what the wiring asks for before a value is removed. The handle is not stale.
    pub(crate) fn prepare_remove(&mut self, component: usize, entity: Entity) {
        debug_assert!(self.entities.is_current(entity));
        let column = &self.columns[component];
        if column.info().wiring.is_some() && column.has(entity) {
            self.on_remove(component, entity);
            let column = &mut self.columns[component];
            column.rewire(entity, None, None);
        }
    }

    /// Drops one component of a live entity, if it has it. [`run_reactions`](Self::run_reactions) must follow.
    pub(crate) fn discard(&mut self, component: usize, entity: Entity) {
        self.prepare_remove(component, entity);
        let (column, edit) = self.edit(component);
        column.discard(entity, edit.clock);
    }

    /// Despawns an entity. `wired` says whether any component of the world has wiring.
    #[inline]
    pub(crate) fn despawn(&mut self, entity: Entity, wired: bool) -> Result<(), Error> {
        self.check_alive(entity)?;
        if wired {
            self.despawn_wired(entity);
            self.run_reactions();
        } else {
            self.destroy(entity);
        }
        Ok(())
    }

    fn despawn_wired(&mut self, entity: Entity) {
        // Every hook sees the whole entity, and the entity survives a hook that panics.
        let mut components = self.entities.components_in(entity.block());
        while let Some(component) = components.next(&self.entities) {
            self.on_remove(component, entity);
        }
        for relation in 0..self.relations.len() {
            self.release_sources(self.relations[relation], entity);
        }
        // An index runs user code, and the links must outlast a panic there.
        let mut components = self.entities.components_in(entity.block());
        while let Some(component) = components.next(&self.entities) {
            let column = &mut self.columns[component];
            if column.info().wiring.is_some() && column.has(entity) {
                column.reindex(entity, None);
            }
        }
        for relation in 0..self.relations.len() {
            let component = self.relations[relation];
            if self.columns[component].has(entity) {
                self.columns[component].relink(entity, None);
            }
        }
        self.destroy(entity);
    }

    /// Removes every link to `target`. Cascades are left to `run_reactions`, so nothing recurses.
    fn release_sources(&mut self, component: usize, target: Entity) {
        let cascades = self.columns[component].info().relation().is_some_and(|r| r.cascades);
        while let Some(slot) =
            self.columns[component].relations().and_then(|r| r.first_source(target))
        {
            let source = self.entities.handle(slot);
            if cascades {
                self.reactions.cascades.push(source);
            }
            debug_assert!(self.columns[component].has(source));
            self.discard(component, source);
        }
    }

    /// Despawns every entity, last slot first, so that blocks are reused from the first.
    pub(crate) fn clear(&mut self, wired: bool) {
        for block in (0..self.entities.block_count()).rev() {
            for slot in Ones(self.entities.alive(block)) {
                let entity = self.entities.handle(block * BLOCK + slot);
                if wired { self.despawn_wired(entity) } else { self.destroy(entity) }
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
                if self.entities.contains(entity) {
                    self.despawn_wired(entity);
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
        if self.entities.contains(entity) && self.columns[component].has(entity) {
            self.insert_requirements(component, entity, &[]);
            self.on_insert(component, entity);
        }
    }
}
