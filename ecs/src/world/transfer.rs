//! Copying or moving trees, within a world or to another.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::any::Any;
use core::marker::PhantomData;

use super::store::Store;
use crate::access::Target;
use crate::entity::{Entity, Located, Slot};
use crate::error::Error;
use crate::schema::Schema;
use crate::storage::{Arrival, ComponentInfo, EntitySet, Insertion, RelationInfo};

/// Entities on their way.
pub(super) struct Transfer<W> {
    originals: Vec<Original>,
    /// In the order in which to insert them.
    values: Vec<Value>,
    world: PhantomData<W>,
}

struct Original {
    at: Located,
    kind: u64,
    is_disabled: bool,
}

struct Value {
    component: usize,
    owner: Located,
    value: Option<Box<dyn Any>>,
    /// A clone, if hooks may add to the value what it has already.
    spare: Option<Box<dyn Any>>,
}

impl<W: Schema> Transfer<W> {
    /// Finds the trees and their components, and checks that they can go to `destination`.
    pub(super) fn plan(
        source: &Store<W>,
        destination: &Store<W>,
        roots: &mut dyn Iterator<Item = Entity>,
    ) -> Result<Self, Error> {
        let (core, mut set) = (source.core(), EntitySet::default());
        for root in roots {
            set.insert(core.check_alive(root)?);
        }
        core.add_descendants(&mut set);
        if !destination.core().allocator.has_room_for(set.len()) {
            return Err(Error::EntitiesFull);
        }
        let (mut originals, mut values) = (Vec::with_capacity(set.len()), Vec::new());
        let written = W::INFO.written_by_reactions(|_| true);
        let mut add = |component, owner: Located| {
            let is_written = written.contains(&Target::Values(component));
            let spare = is_written
                .then(|| W::ABILITIES[component].clone_value(&core.columns[component], owner.slot));
            values.push(Value { component, owner, value: None, spare: spare.flatten() });
        };
        for &at in set.iter() {
            let mut kind = 0_u64;
            for component in core.components_of(at.slot) {
                let info = core.columns[component].info();
                W::ABILITIES[component]
                    .map_handles
                    .ok_or(Error::UnreachableHandles { component: info.name })?;
                kind = kind.wrapping_add(info.kind);
                // A clone would take a one-to-one link from its original.
                let stays_out = |relation: RelationInfo| {
                    let target = core.forest(component).target(at.entity);
                    relation.is_one_to_one || target.is_some_and(|target| set.contains(target.slot))
                };
                if !info.relation().is_some_and(stays_out) {
                    add(component, at);
                }
            }
            originals.push(Original { at, kind, is_disabled: core.entities.is_disabled(at.slot) });
        }
        // The links within the set go by target, so that they keep their order.
        for &component in &core.relations {
            let sources =
                set.iter().flat_map(|target| core.forest(component).sources(target.entity));
            let sources = sources.filter_map(|source| core.entities.locate(source));
            sources.filter(|at| set.contains(at.slot)).for_each(|at| add(component, at));
        }
        Ok(Self { originals, values, world: PhantomData })
    }

    pub(super) fn copy(mut self, source: &Store<W>) -> Result<Self, Error> {
        for Value { component, owner, value, .. } in &mut self.values {
            let column = &source.core().columns[*component];
            let clone = W::ABILITIES[*component].clone_value(column, owner.slot);
            *value = Some(clone.ok_or(Error::NotClone { component: column.info().name })?);
        }
        Ok(self)
    }

    pub(super) fn take(mut self, source: &mut Store<W>) -> Self {
        let mut world = source.raw();
        self.originals.iter().for_each(|original| world.reactions.doomed.insert(original.at));
        world.despawn_doomed_after(&mut |core| {
            for Value { component, owner, value, .. } in &mut self.values {
                let (column, edit) = core.edit(*component);
                *value = (W::ABILITIES[*component].take)(column, *owner, edit);
            }
        });
        self
    }

    /// Spawns the entities. Handles of others are kept only in the world that they are from.
    pub(super) fn deliver(
        mut self,
        store: &mut Store<W>,
        is_same_world: bool,
    ) -> BTreeMap<Entity, Entity> {
        let (mut world, mut arrived) = (store.raw(), Vec::new());
        for &Original { kind, is_disabled, .. } in &self.originals {
            let at = world.create(kind).expect("the room was checked");
            world.entities.set_disabled(at.slot, is_disabled);
            arrived.push(at);
        }
        let pairs = self.originals.iter().zip(arrived.iter());
        let handles: BTreeMap<_, _> =
            pairs.map(|(original, new)| (original.at.entity, new.entity)).collect();
        let map = &mut |entity| match handles.get(&entity) {
            Some(&new) => new,
            None if is_same_world => entity,
            None => Entity::PLACEHOLDER,
        };
        for Value { component, owner, value, spare } in &mut self.values {
            *owner = world.entities.locate(map(owner.entity)).expect("it was just made");
            for place in [value, spare] {
                let info = &W::INFO.components[*component];
                place.take_if(|value| !remap::<W>(*component, info, &mut **value, map));
            }
        }

        let state = self
            .values
            .iter()
            .filter(|it| it.value.is_some() && W::ABILITIES[it.component].is_state);
        let covered: BTreeSet<_> = state.map(|it| (it.component, it.owner.slot.0)).collect();
        let covers = Box::new(move |component, slot: Slot| covered.contains(&(component, slot.0)));
        let arrival = Arrival { covers, complete: Vec::new() };
        world.arrive(arrival, |world| {
            for (rank, Value { component, owner, value, .. }) in (0..).zip(&mut self.values) {
                if let Some(value) = value.take() {
                    world.insert_boxed(
                        *component,
                        Insertion { at: *owner, is_new: false, rank },
                        value,
                    );
                }
            }
        });
        for Value { component, owner, spare, .. } in &mut self.values {
            if let Some(spare) = spare {
                world.undo_writes(
                    *component,
                    owner.slot,
                    &mut **spare,
                    W::ABILITIES[*component].swap_skipped,
                );
            }
        }
        handles
    }
}

/// Replaces the handles in a value, and says whether it is still of use.
fn remap<W: Schema>(
    component: usize,
    info: &ComponentInfo,
    value: &mut dyn Any,
    map: &mut dyn FnMut(Entity) -> Entity,
) -> bool {
    let before = info.relation().map(|relation| (relation, (relation.target)(value)));
    if let Some(map_handles) = W::ABILITIES[component].map_handles {
        map_handles(value, map);
    }
    match before {
        Some((relation, target)) => {
            (relation.target)(value) == map(target) && map(target) != Entity::PLACEHOLDER
        }
        None => info.links().is_none_or(|links| (links.view)(value).len() != 0),
    }
}
