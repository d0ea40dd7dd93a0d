//! Moves a validated save into a world. Whatever can fail comes before the first change.

use std::boxed::Box;
use std::collections::BTreeMap;
use std::vec::Vec;
use std::{iter, vec};

use super::contents::Contents;
use super::error::{LoadError, LoadErrorKind};
use super::loaded::Loaded;
use super::roster::Roster;
use super::sections::{Column, Resource, Sections};
use super::types::Identity;
use crate::access::Target;
use crate::data::DataWorld;
use crate::entity::BLOCK;
use crate::storage::{Arrival, Core, EntitySet, ExportedAllocator, Run};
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

        let mut raw = Store::of_mut(world).raw();
        // Its handles are about to name other entities.
        raw.abandon_pending_work();
        raw.arrive(Arrival { covers: Box::new(|_, _| false), complete: Vec::new() }, |raw| {
            raw.clear(Store::<W>::WIRED)
        });
        let handles = if let Some(allocator) = &self.allocator {
            core(world).rebuild(self.roster.blocks(), allocator);
            self.sections.install(world, None);
            if let Some(packing) = &allocator.packing {
                core(world).resume_packing(packing);
            }
            None
        } else {
            core(world).rebuild(&[], &ExportedAllocator::default());
            let handles = self.relocate(world, &vec![None; self.roster.len()], &BTreeMap::new());
            self.sections.install(world, None);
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
        let (entities, mut new) = (&core(world).entities, EntitySet::default());
        let made = handles.iter().zip(known).filter(|(_, known)| known.is_none());
        made.filter_map(|(&handle, _)| entities.locate(handle)).for_each(|at| new.insert(at));
        self.sections.install(world, Some(new));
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
        for Resource { resource, value, spare } in self.sections.resources.values_mut() {
            iter::once(value)
                .chain(spare)
                .for_each(|value| resource.ty.map_entities(&mut **value, map));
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
        for values in iter::once(&mut self.values).chain(&mut self.spare) {
            self.component.ty.map_entities(&mut **values, map);
        }
        let links = before.zip(self.targets(index));
        // Only a link that moved with its target is sure to be alive and to close no cycle.
        let mut is_sound = |position: usize| {
            links.as_ref().is_none_or(|(before, after)| {
                after[position] != Entity::PLACEHOLDER && after[position] == map(before[position])
            })
        };
        let (mut runs, mut kept) = (Vec::new(), 0);
        for (position, (rank, _)) in roster.members(&self.runs).enumerate() {
            let has_links = W::INFO.components[index]
                .links()
                .is_none_or(|links| (links.view)(self.values.get(position)).len() != 0);
            if let Some(owner) = owner(rank).filter(|_| has_links && is_sound(position)) {
                Run::push(&mut runs, owner.index());
                if kept < position {
                    iter::once(&mut self.values)
                        .chain(&mut self.spare)
                        .for_each(|values| values.swap(kept, position));
                }
                kept += 1;
            }
        }
        iter::once(&mut self.values)
            .chain(&mut self.spare)
            .for_each(|values| values.truncate(kept));
        self.runs = runs;
    }
}

/// The file has what hooks once did to the values in it. So they write to a copy of those, which the
/// saved values then replace.
impl<W: DataWorld> Sections<W> {
    /// A merge says which `entities` it has made.
    fn arrival(&self, entities: Option<EntitySet>) -> Arrival {
        let replaces = entities.is_none();
        let covered: Vec<_> =
            (0..W::COMPONENT_COUNT).map(|index| self.columns.contains_key(&index)).collect();
        let columns =
            self.columns.iter().map(|(&index, it)| (Target::Values(index), &it.component.ty));
        let resources =
            self.resources.iter().map(|(&index, it)| (Target::Shared(index), &it.resource.ty));
        let complete =
            columns.chain(resources).filter(|(_, ty)| replaces && !ty.has_skipped_fields);
        Arrival {
            covers: Box::new(move |component, slot| {
                covered[component] && entities.as_ref().is_none_or(|set| set.contains(slot))
            }),
            complete: complete.map(|(target, _)| target).collect(),
        }
    }

    /// Gets the copies that hooks will need, by reading the save `again`.
    pub(super) fn take_spares(
        &mut self,
        replaces: bool,
        again: impl FnOnce() -> Result<Self, LoadError>,
    ) -> Result<(), LoadError> {
        let arrival = self.arrival((!replaces).then(EntitySet::default));
        let written = W::INFO.written_by_reactions(|access| arrival.wants(access));
        let columns = Vec::from_iter(
            self.columns.iter_mut().filter(|&(&index, _)| written.contains(&Target::Values(index))),
        );
        let resources = Vec::from_iter(self.resources.iter_mut().filter(|(index, it)| {
            replaces
                && it.resource.ty.has_skipped_fields
                && written.contains(&Target::Shared(**index))
        }));
        if columns.is_empty() && resources.is_empty() {
            return Ok(());
        }
        let mut copy = again()?;
        columns
            .into_iter()
            .for_each(|(index, it)| it.spare = copy.columns.remove(index).map(|it| it.values));
        resources
            .into_iter()
            .for_each(|(index, it)| it.spare = copy.resources.remove(index).map(|it| it.value));
        Ok(())
    }

    /// Moves the values into their entities, which exist, and the resources into the world.
    fn install(&mut self, world: &mut W, entities: Option<EntitySet>) {
        let arrival = self.arrival(entities);
        let written = W::INFO.written_by_reactions(|access| arrival.wants(access));
        self.resources.retain(|&index, Resource { resource, value, spare }| {
            let is_written = written.contains(&Target::Shared(index));
            if let Some(first) = if is_written { spare.as_mut() } else { Some(value) } {
                (resource.install)(&mut **first, world, false);
            }
            is_written
        });

        let mut raw = Store::of_mut(world).raw();
        raw.arrive(arrival, |raw| {
            for (&index, column) in &mut self.columns {
                if W::INFO.components[index].is_one_to_one() {
                    let targets = column.targets(index).into_iter().flatten();
                    targets.for_each(|target| raw.evict(index, target, Entity::PLACEHOLDER));
                }
            }
            for (&index, Column { runs, values, .. }) in &mut self.columns {
                raw.fill(index, runs, values.drain());
                if raw.awaits(index) {
                    for entity in Run::indices(runs) {
                        let at = raw.entities.occupant(raw.entities.slot_of(entity as u32));
                        raw.note_arrival(index, at);
                    }
                }
            }
        });

        for (&index, Column { component, runs, spare, .. }) in &mut self.columns {
            let Some(spare) = spare else { continue };
            for (position, entity) in Run::indices(runs).enumerate() {
                let slot = raw.entities.slot_of(entity as u32);
                raw.undo_writes(index, slot, spare.get(position), component.swap_skipped);
            }
        }
        for Resource { resource, value, .. } in self.resources.values_mut() {
            (resource.install)(&mut **value, world, true);
        }
    }
}

fn core(world: &mut impl World) -> &mut Core {
    Store::of_mut(world).core_mut()
}
