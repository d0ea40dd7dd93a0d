//! What saves need of a user's type. Nothing else in them is compiled for each.

use std::any::Any;
use std::boxed::Box;
use std::mem;
use std::vec::Vec;

use super::sink::Sink;
use crate::codec::{Encode, Fault, Values};
use crate::data::__private::{ErasedFields, Names, NestedTypes, Stored};
use crate::data::{
    ComponentData, ComponentVisitor, Data, DataWorld, EntityFields, ResourceData, ResourceVisitor,
    with_component,
};
use crate::schema::Probe;
use crate::storage::{Column, Drain, Run, SwapSkipped};
use crate::{Entity, In, ResourceIn, World};

/// One value.
pub(super) trait Saved: Encode + EntityFields + Any {
    /// Whether `copy` is plainly not this value, although both write the same.
    fn differs_from(&self, copy: &dyn Any) -> bool;
}

impl<T: Data> Saved for T {
    fn differs_from(&self, copy: &dyn Any) -> bool {
        let Some(copy) = copy.downcast_ref::<T>() else { return true };
        // A NaN is not equal to itself.
        mem::discriminant(self) != mem::discriminant(copy)
            || matches!(T::EQ, Some(eq) if eq(copy, copy) && !eq(self, copy))
    }
}

/// Values that have been read, and wait outside the world until the whole save has passed.
pub(super) trait Staged: Values + Any {
    fn get(&mut self, position: usize) -> &mut dyn Saved;

    fn swap(&mut self, a: usize, b: usize);

    fn drain(&mut self) -> Drain<'_>;
}

impl<T: Data> Staged for Vec<T> {
    fn get(&mut self, position: usize) -> &mut dyn Saved {
        &mut self[position]
    }

    fn swap(&mut self, a: usize, b: usize) {
        <[T]>::swap(self, a, b);
    }

    fn drain(&mut self) -> Drain<'_> {
        Drain::of(self)
    }
}

fn typed<T: Data>(values: &mut dyn Staged) -> &mut Vec<T> {
    let Some(values) = (values as &mut dyn Any).downcast_mut() else {
        unreachable!("they are `T`s")
    };
    values
}

type Read = fn(u32, Stored<'_>) -> Result<Box<dyn Staged>, Fault>;

/// A component or resource.
#[derive(Clone, Copy)]
pub(super) struct SavedType {
    pub(super) name: &'static str,
    pub(super) version: u32,
    pub(super) has_version: fn(u32) -> bool,
    pub(super) nested: fn(&mut NestedTypes),
    /// Reads what was saved at a version, and migrates it.
    pub(super) read: Read,
    pub(super) names: Names,
    pub(super) has_skipped_fields: bool,
}

impl SavedType {
    const fn of<T: Data>() -> Self {
        let read: Read = |version, stored| match T::read_version(version, stored) {
            Ok(values) => Ok(Box::new(values)),
            Err(fault) => Err(fault),
        };
        let names = Names::of::<T>();
        Self {
            name: T::NAME,
            version: T::VERSION,
            has_version: T::has_version,
            nested: T::nested,
            read,
            names,
            has_skipped_fields: T::SWAP_SKIPPED.is_some(),
        }
    }

    pub(super) fn no_values(&self) -> Box<dyn Staged> {
        (self.read)(self.version, Stored(&mut |_, _| Ok(()))).expect("nothing can be read")
    }

    pub(super) fn visit_entities(&self, value: &dyn Saved, visit: &mut dyn FnMut(Entity)) {
        match self.names.fields {
            Some(ErasedFields { visit: typed, .. }) => typed(value, visit),
            None => value.visit_entities(visit),
        }
    }

    pub(super) fn map_entities(
        &self,
        values: &mut dyn Staged,
        map: &mut dyn FnMut(Entity) -> Entity,
    ) {
        for position in 0..values.len() {
            match self.names.fields {
                Some(ErasedFields { map: typed, .. }) => typed(values.get(position), map),
                None => values.get(position).map_entities(map),
            }
        }
    }
}

pub(super) struct SavedComponent<W> {
    pub(super) ty: SavedType,
    /// Writes the values in a run of slots. The error has the offset of the one at fault.
    pub(super) write: fn(&Column, Run, &mut Sink<'_>) -> Result<(), usize>,
    /// Exchanges the skipped fields of the value in a slot, and of another.
    pub(super) swap_skipped: Option<SwapSkipped>,
    /// Only the component that holds UUIDs has it.
    pub(super) identity: Option<Identity<W>>,
}

pub(super) struct Identity<W> {
    pub(super) of_value: fn(&dyn Any) -> Option<u128>,
    pub(super) of_entity: fn(&W, Entity) -> Option<u128>,
    pub(super) find: fn(&W, u128) -> Option<Entity>,
}

pub(super) struct SavedResource<W> {
    pub(super) ty: SavedType,
    pub(super) write: fn(&W, &mut Sink<'_>) -> Result<(), ()>,
    /// Replaces it, but for its skipped fields if the flag is set.
    pub(super) install: fn(&mut dyn Staged, &mut W, bool),
}

impl<W: DataWorld> SavedComponent<W> {
    pub(super) fn of(component: ComponentData<W>) -> Self {
        let mut saved = component.visit(Describe);
        saved.ty.names = W::COMPONENT_NAMES[component.index()].expect("it is data");
        saved
    }
}

impl<W: DataWorld> SavedResource<W> {
    pub(super) fn of(resource: ResourceData<W>) -> Self {
        let mut saved = resource.visit(Describe);
        saved.ty.names = W::SHARED_NAMES[resource.index()].expect("it is data");
        saved
    }
}

impl<W: DataWorld> Identity<W> {
    pub(super) fn of_world() -> Option<Self> {
        ComponentData::all().find_map(|component| SavedComponent::of(component).identity)
    }
}

struct Describe;

impl<W: World> ComponentVisitor<W> for Describe {
    type Output = SavedComponent<W>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        const {
            let identity = Identity {
                of_value: |value| Some(T::UUID?(value.downcast_ref()?)),
                of_entity: |world, entity| with_component::<W, T, _>(world, entity, T::UUID?),
                find: |world, uuid| {
                    T::find_uuid(world, uuid).filter(|&entity| world.contains(entity))
                },
            };
            SavedComponent {
                swap_skipped: Probe::<T>::SWAP_SKIPPED,
                ty: SavedType::of::<T>(),
                write: |column, run, sink| {
                    column.read_each(run.block as usize, run.slots, |value: &T| {
                        sink.put(value).is_ok()
                    })
                },
                identity: if T::UUID.is_some() { Some(identity) } else { None },
            }
        }
    }
}

impl<W: World> ResourceVisitor<W> for Describe {
    type Output = SavedResource<W>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        SavedResource {
            ty: SavedType::of::<T>(),
            write: |world, sink| sink.put(world.resource::<T>()),
            install: |values, world, keeps_skipped| {
                let mut value = typed::<T>(values).remove(0);
                if let Some(swap) = T::SWAP_SKIPPED.filter(|_| keeps_skipped) {
                    swap(&mut value, world.resource_mut());
                }
                *world.resource_mut() = value;
            },
        }
    }
}
