//! Structural changes that reach beyond one column: hooks, indices, relations, despawning and
//! applying commands.
//!
//! User code runs only while the world is consistent, so a panic anywhere leaves it usable.

use core::mem;

use super::core::{Core, RawWorld};
use super::info::{HookCall, Wiring};
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};
use crate::error::Error;
use crate::guard::{Guard, finish_despite_panic};

impl Core {
    /// Whether `source` may hold `value`, if that is a relation. A new entity is `None`.
    ///
    /// # Safety
    ///
    /// `value` points at a value of `component`.
    pub(crate) unsafe fn check_link(
        &self,
        component: usize,
        source: Option<Entity>,
        value: *const u8,
    ) -> Result<(), Error> {
        let column = &self.columns[component];
        let Some(relation) = column.info().relation() else { return Ok(()) };
        // SAFETY: the caller's promise.
        let target = unsafe { (relation.target)(value) };
        self.check_alive(target)?;
        let Some(entity) = source else { return Ok(()) };
        let cycles = column.relations().map_or(entity == target, |r| r.would_cycle(entity, target));
        if cycles { Err(Error::Cycle { entity, target }) } else { Ok(()) }
    }

    /// Drops the components of a live entity and frees its slot. Runs no user code but `Drop`.
    #[inline]
    fn destroy(&mut self, entity: Entity) {
        let block = entity.block();
        let reusable = self.entities.kill(entity);
        self.slots.release(block, reusable);
        finish_despite_panic(self, |core| {
            let mut components = core.entities.components_in(block);
            while let Some(component) = components.next(&core.entities) {
                let column = &mut core.columns[component];
                column.discard(entity, &core.clock);
                if column.mask(block) == 0 {
                    core.entities.forget_component(block, component);
                    if column.is_empty() && core.entities.take_new_column() {
                        core.sweep();
                    }
                }
            }
        });
    }
}

impl RawWorld<'_> {
    /// Moves a value into `entity`, with all that its wiring asks for. [`settle`](Self::settle)
    /// must follow.
    ///
    /// A link that cannot be made is left out. If the entity `is_new` and the link cascades, the
    /// entity follows its dead target.
    ///
    /// # Safety
    ///
    /// `entity` is alive. `value` points at a value of `component`, which the caller gives up.
    pub(crate) unsafe fn put(
        &mut self,
        component: usize,
        entity: Entity,
        value: *mut u8,
        is_new: bool,
    ) {
        let info = self.columns[component].info();
        // SAFETY: unless it is dismissed, `value` holds the new value or the one it replaced.
        let leftover = Guard::new(value, |value| unsafe {
            info.drop_value.inspect(|drop_value| drop_value(*value));
        });
        // SAFETY: the caller's promise. Hooks cannot change which entities or components exist.
        let replaced = unsafe {
            if let Some(wiring) = info.wiring {
                if self.check_link(component, Some(entity), value).is_err() {
                    if is_new && wiring.relation.is_some_and(|relation| relation.cascades) {
                        self.reactions.doomed.push(entity);
                    }
                    return;
                }
                self.prepare_put(wiring, component, entity, value);
            }
            let (column, edit) = self.edit(component);
            column.put(&info.placement, entity, value, edit)
        };
        if !replaced {
            leftover.dismiss();
        }
    }

    /// # Safety
    ///
    /// As for [`put`](Self::put), and a link has been checked.
    unsafe fn prepare_put(
        &mut self,
        wiring: &Wiring,
        component: usize,
        entity: Entity,
        new: *const u8,
    ) {
        // SAFETY: `new` is a value of the component, and so is what the column holds.
        unsafe {
            self.call_hook(component, entity, HookCall::Replace { new });
            self.reindex(wiring, component, entity, Some(new));
        }
        if !self.columns[component].has(entity)
            && (wiring.hook.is_some() || wiring.supply.is_some())
        {
            self.reactions.inserted.push_back((component, entity));
        }
    }

    /// Calls the component's hook, if it has one and the entity has a value.
    ///
    /// # Safety
    ///
    /// `entity` is alive, and a new value in `call` is one of `component`.
    pub(super) unsafe fn call_hook(&mut self, component: usize, entity: Entity, call: HookCall) {
        let column = &self.columns[component];
        if let Some(hook) = column.info().wiring.and_then(|wiring| wiring.hook)
            && let Some(value) = column.address(entity)
        {
            // SAFETY: the hook belongs to this world and component.
            unsafe { (hook.call)(self.reborrow(), entity, value, call) };
        }
    }

    /// Brings the index and the links in line with the value that the entity is about to have.
    ///
    /// # Safety
    ///
    /// `entity` is alive. `new` is a value of `component`, and a link in it has been checked.
    pub(super) unsafe fn reindex(
        &mut self,
        wiring: &Wiring,
        component: usize,
        entity: Entity,
        new: Option<*const u8>,
    ) {
        let column = &mut self.columns[component];
        if wiring.new_index.is_some() {
            let old = column.address(entity);
            if let Some(index) = &mut column.extras_mut().index {
                // SAFETY: both are values of the component.
                unsafe { index.update(entity, old, new) };
            }
        }
        if let Some(relation) = wiring.relation {
            let relations = &mut column.extras_mut().relations;
            match new {
                // SAFETY: `new` is a value of the component.
                Some(new) => relations.link(entity, unsafe { (relation.target)(new) }),
                None => relations.unlink(entity),
            }
        }
    }

    /// Does what the wiring asks for before a value is removed. The handle is not stale.
    pub(crate) fn prepare_remove(&mut self, component: usize, entity: Entity) {
        debug_assert!(self.entities.is_current(entity));
        let column = &self.columns[component];
        if let Some(wiring) = column.info().wiring
            && column.has(entity)
        {
            // SAFETY: the entity is alive, and there is no new value.
            unsafe {
                self.call_hook(component, entity, HookCall::Remove);
                self.reindex(wiring, component, entity, None);
            }
        }
    }

    /// Drops one component of a live entity, if it has it. [`settle`](Self::settle) must follow.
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
            self.settle();
        } else {
            self.destroy(entity);
        }
        Ok(())
    }

    fn despawn_wired(&mut self, entity: Entity) {
        // Every hook sees the whole entity, and the entity survives a hook that panics.
        let mut components = self.entities.components_in(entity.block());
        while let Some(component) = components.next(&self.entities) {
            // SAFETY: the entity is alive, and there is no new value.
            unsafe { self.call_hook(component, entity, HookCall::Remove) };
        }
        for relation in 0..self.relations.len() {
            self.release_sources(self.relations[relation], entity);
        }
        let mut components = self.entities.components_in(entity.block());
        while let Some(component) = components.next(&self.entities) {
            let column = &self.columns[component];
            if let Some(wiring) = column.info().wiring
                && column.has(entity)
            {
                // SAFETY: as above.
                unsafe { self.reindex(wiring, component, entity, None) };
            }
        }
        self.destroy(entity);
    }

    /// Removes every link to `target`. Cascades are left to `settle`, so nothing recurses.
    fn release_sources(&mut self, component: usize, target: Entity) {
        let cascades = self.columns[component].info().relation().is_some_and(|r| r.cascades);
        while let Some(slot) =
            self.columns[component].relations().and_then(|r| r.first_source(target))
        {
            let source = self.entities.handle(slot);
            if cascades {
                self.reactions.doomed.push(source);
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
        self.settle();
    }

    /// Does the work that edits have left: requirements, insert hooks, cascades, and the commands
    /// of hooks.
    pub(crate) fn settle(&mut self) {
        loop {
            if let Some((component, entity)) = self.reactions.inserted.pop_front() {
                self.welcome(component, entity);
            } else if let Some(entity) = self.reactions.doomed.pop() {
                if self.entities.contains(entity) {
                    self.despawn_wired(entity);
                }
            } else if self.reactions.applying_commands || self.reactions.commands.is_empty() {
                // Commands that commands cause wait for the outer loop, which bounds the stack.
                return;
            } else {
                self.apply_hook_commands();
            }
        }
    }

    fn welcome(&mut self, component: usize, entity: Entity) {
        if !self.entities.contains(entity) || !self.columns[component].has(entity) {
            return;
        }
        let supply = self.columns[component].info().wiring.and_then(|wiring| wiring.supply);
        // SAFETY: the entity is alive, and the wiring belongs to this world.
        unsafe {
            if let Some(supply) = supply {
                supply(self.reborrow(), entity, &[]);
            }
            self.call_hook(component, entity, HookCall::Insert);
        }
    }

    fn apply_hook_commands(&mut self) {
        let reactions = &mut self.reactions;
        let queue = mem::replace(&mut reactions.commands, mem::take(&mut reactions.spare_commands));
        reactions.applying_commands = true;
        let mut held = Guard::new((self, queue), |(world, queue)| {
            world.reactions.applying_commands = false;
            if !queue.is_empty() {
                world.reactions.commands.discard();
                world.cancel_reservations();
                queue.discard();
            }
            mem::swap(&mut world.reactions.spare_commands, queue);
        });
        let (world, queue) = &mut *held;
        // SAFETY: the queue was taken out of this world, which is borrowed exclusively.
        unsafe { queue.consume(Some(world.core.cast())) };
    }

    /// Applies the commands of systems, in written order. After a panic the rest stay queued.
    #[inline]
    pub(crate) fn flush(&mut self) {
        if self.lanes.iter().any(|lane| !lane.is_empty()) {
            self.apply_lanes();
        }
    }

    fn apply_lanes(&mut self) {
        let lanes = mem::take(&mut self.lanes);
        let mut held =
            Guard::new((self, lanes), |(world, lanes)| mem::swap(&mut world.lanes, lanes));
        let (world, lanes) = &mut *held;
        for lane in lanes {
            // SAFETY: the lanes were taken out of this world, which is borrowed exclusively.
            unsafe { lane.consume(Some(world.core.cast())) };
        }
    }

    /// Drops the commands of systems, after a panic.
    #[cold]
    pub(crate) fn discard_commands(&mut self) {
        self.reactions.commands.discard();
        self.cancel_reservations();
        self.lanes.iter_mut().for_each(super::Queue::discard);
    }
}
