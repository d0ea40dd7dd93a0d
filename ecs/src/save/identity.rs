//! The component that holds UUIDs, in a world that may not have it.

use crate::data::{ComponentData, ComponentVisitor, Data, DataWorld, with_component};
use crate::{Entity, In, World};

pub(super) struct Identity<W> {
    get: fn(&W, Entity) -> Option<u128>,
    find: fn(&W, u128) -> Option<Entity>,
}

impl<W: DataWorld> Identity<W> {
    pub(super) fn of_world() -> Option<Self> {
        ComponentData::all().find_map(|component| component.visit(Probe))
    }

    pub(super) fn get(&self, world: &W, entity: Entity) -> Option<u128> {
        (self.get)(world, entity)
    }

    pub(super) fn find(&self, world: &W, uuid: u128) -> Option<Entity> {
        (self.find)(world, uuid).filter(|&entity| world.contains(entity))
    }
}

struct Probe;

impl<W: World> ComponentVisitor<W> for Probe {
    type Output = Option<Identity<W>>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        let get = |world: &W, entity| with_component::<W, T, _>(world, entity, T::UUID?);
        T::UUID.map(|_| Identity { get, find: T::find_uuid })
    }
}
