//! Moves a validated save into a world. Whatever can fail comes before the first change.

use std::collections::BTreeMap;
use std::vec;
use std::vec::Vec;

use super::contents::Contents;
use super::error::LoadErrorKind;
use super::loaded::Loaded;
use super::roster::Roster;
use super::sections::{Column, Sections};
use super::types::Identity;
use crate::access::{Access, Target, Use};
use crate::data::DataWorld;
use crate::entity::BLOCK;
use crate::storage::{Core, ExportedAllocator, Run};
use crate::util::guard::Guard;
use crate::world::Store;
use crate::{Entity, World};

impl<W: DataWorld> Contents<W> {
    pub(super) fn replace(mut self, world: &mut W) -> Result<Loaded, LoadErrorKind> {
        let slots_needed = match &self.allocator {
            Some(allocator) => {
                let last = self.roster.blocks().iter().rfind(|block| block.alive != 0);
                let indices = last.map_or(0, |last| {
                    (last.index as usize + 1) * BLOCK - last.alive.leading_zeros() as usize
                });
                indices.max(allocator.slots().len())
            }
            None => self.roster.len(),
        };
        if slots_needed > core(world).allocator.limit() {
            return Err(LoadErrorKind::WorldFull);
        }

        Store::of_mut(world).raw().clear_for_load(Store::<W>::WIRED);
        let handles = if let Some(allocator) = &self.allocator {
            core(world).rebuild(self.roster.blocks(), allocator);
            let before = reservations(world);
            let mut unfinished = Guard::new(&mut *world, |world| cancel(*world, before.as_deref()));
            self.sections.install(&mut unfinished);
            unfinished.dismiss();
            // Unlike cancelling, this leaves the generations of future spawns as they were saved.
            if Store::<W>::WIRED {
                core(world).rebuild_allocator(self.roster.blocks(), allocator);
            }
            if let Some(packing) = &allocator.packing {
                core(world).resume_packing(packing);
            }
            None
        } else {
            core(world).rebuild(&[], &ExportedAllocator::default());
            let handles = self.relocate(world, &vec![None; self.roster.len()], &BTreeMap::new());
            self.sections.install_relocated(world);
            Some(handles)
        };
        W::discard_events(world);
        Ok(Loaded { roster: self.roster, handles, skipped: self.sections.skipped })
    }

    pub(super) fn merge(
        mut self,
        world: &mut W,
        allows_known_uuids: bool,
    ) -> Result<Loaded, LoadErrorKind> {
        let (mut known, mut external) = (vec![None; self.roster.len()], BTreeMap::new());
        if let Some(identity) = Identity::of_world() {
            for column in self
                .sections
                .columns
                .values_mut()
                .filter(|column| column.component.identity.is_some())
            {
                for (position, (rank, saved)) in self.roster.members(&column.runs).enumerate() {
                    let uuid = (identity.of_value)(column.values.get(position));
                    known[rank] = uuid.and_then(|uuid| (identity.find)(world, uuid));
                    if let Some(present) = known[rank]
                        && !allows_known_uuids
                    {
                        return Err(LoadErrorKind::KnownUuid { saved, present });
                    }
                }
            }
            let find = |(&saved, &uuid)| Some((saved, (identity.find)(world, uuid)?));
            external.extend(self.external.iter().filter_map(find));
        }
        if !core(world).allocator.has_room_for(known.iter().filter(|known| known.is_none()).count())
        {
            return Err(LoadErrorKind::WorldFull);
        }

        let handles = self.relocate(world, &known, &external);
        self.sections.install_relocated(world);
        Ok(Loaded { roster: self.roster, handles: Some(handles), skipped: self.sections.skipped })
    }

    /// Makes an entity for each saved one that is not `known`, and points the sections at them.
    /// Returns the handles by rank.
    fn relocate(
        &mut self,
        world: &mut W,
        known: &[Option<Entity>],
        external: &BTreeMap<Entity, Entity>,
    ) -> Vec<Entity> {
        let (roster, core) = (&self.roster, core(world));
        let mut kinds = vec![0_u64; roster.len()];
        for (&component, column) in &self.sections.columns {
            let share = core.info.components[component].kind;
            for (rank, _) in roster.members(&column.runs) {
                kinds[rank] = kinds[rank].wrapping_add(share);
            }
        }
        let create = |(known, kind): (&Option<Entity>, u64)| {
            known.or_else(|| Some(core.create(kind)?.entity)).expect("the room was checked")
        };
        let handles: Vec<Entity> = known.iter().zip(kinds).map(create).collect();
        for rank in roster.disabled().filter_map(|saved| roster.rank(saved)) {
            if known[rank].is_none() {
                core.set_disabled(handles[rank], true).expect("the entity was just made");
            }
        }

        let map = &mut |saved| match roster.rank(saved) {
            Some(rank) => handles[rank],
            None => external.get(&saved).copied().unwrap_or(Entity::PLACEHOLDER),
        };
        for (&index, column) in &mut self.sections.columns {
            column
                .relocate(index, roster, map, |rank| known[rank].is_none().then(|| handles[rank]));
        }
        for (resource, value) in self.sections.resources.values_mut() {
            resource.ty.map_entities(&mut **value, map);
        }
        handles
    }
}

impl<W: DataWorld> Column<W> {
    /// Gives each value to the `owner` of its rank, or drops it if there is none.
    fn relocate(
        &mut self,
        index: usize,
        roster: &Roster,
        map: &mut dyn FnMut(Entity) -> Entity,
        owner: impl Fn(usize) -> Option<Entity>,
    ) {
        let before = self.targets(index);
        self.component.ty.map_entities(&mut *self.values, map);
        let links = before.zip(self.targets(index));
        // Only a link that moved with its target is sure to be alive and to close no cycle.
        let mut is_sound = |position: usize| {
            links.as_ref().is_none_or(|(before, after)| {
                after[position] != Entity::PLACEHOLDER && after[position] == map(before[position])
            })
        };
        let (mut runs, mut kept) = (Vec::new(), 0);
        for (position, (rank, _)) in roster.members(&self.runs).enumerate() {
            if let Some(owner) = owner(rank).filter(|_| is_sound(position)) {
                Run::push(&mut runs, owner.index());
                if kept < position {
                    self.values.swap(kept, position);
                }
                kept += 1;
            }
        }
        self.values.truncate(kept);
        self.runs = runs;
    }
}

impl<W: DataWorld> Sections<W> {
    fn install_relocated(&mut self, world: &mut W) {
        let before = reservations(world);
        self.install(&mut Guard::new(world, |world| cancel(*world, before.as_deref())));
    }

    /// Moves the values into their entities, which exist, and the resources into the world. The
    /// caller takes back the ids that hooks reserve.
    fn install(&mut self, world: &mut W) {
        let (mut filled, mut is_saved) = (Vec::new(), vec![false; W::COMPONENT_COUNT]);
        while let Some((index, Column { runs, mut values, .. })) = self.columns.pop_first() {
            core(world).fill(index, &runs, values.drain());
            filled.push((index, runs));
            is_saved[index] = true;
        }

        // Hooks read saved resources, but what they write to one is in the save already.
        let hooks = W::INFO.components.iter().filter_map(|component| component.wiring?.hook);
        let hook_writes = hooks.flat_map(|hook| hook.access.uses()).filter_map(Use::written);
        let hook_writes: Vec<Target> = hook_writes.collect();
        let saved_resources: Vec<usize> = self.resources.keys().copied().collect();
        let is_untouched =
            |&index: &usize, _: &mut _| !hook_writes.contains(&Target::Shared(index));
        self.resources
            .extract_if(.., is_untouched)
            .for_each(|(_, (resource, mut value))| (resource.install)(&mut *value, world));

        // A hook that writes only what the save has brought would do its work a second time.
        let is_wanted = |access: &Access| {
            let writes_saved = access.uses().filter_map(|what| match (what, what.written()?) {
                // Events are not saved, but sending them is no reason to run.
                (Use::Send(_), _) => None,
                (_, Target::Shared(index)) => Some(saved_resources.contains(&index)),
                (_, Target::Values(index)) => Some(is_saved[index]),
                _ => None,
            });
            writes_saved.min() != Some(true)
        };
        Store::of_mut(world).raw().after_load(&filled, &is_saved, &is_wanted);
        while let Some((_, (resource, mut value))) = self.resources.pop_first() {
            (resource.install)(&mut *value, world);
        }
    }
}

/// The ids that are reserved, in a world whose hooks could reserve more.
fn reservations<W: World>(world: &mut W) -> Option<Vec<u64>> {
    Store::<W>::WIRED.then(|| core(world).reservations())
}

/// Takes back the ids that were reserved since `before`.
fn cancel(world: &mut impl World, before: Option<&[u64]>) {
    if let Some(before) = before {
        core(world).cancel_reservations_since(before);
    }
}

fn core(world: &mut impl World) -> &mut Core {
    Store::of_mut(world).core_mut()
}
