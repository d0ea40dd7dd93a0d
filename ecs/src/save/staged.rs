//! Values that have been read, and wait outside the world until the whole save has passed.

use std::boxed::Box;
use std::vec::Vec;

use crate::data::__private::Source;
use crate::data::{ComponentVisitor, Data, ResourceVisitor};
use crate::storage::Run;
use crate::world::Store;
use crate::{Entity, In, ResourceIn, World};

/// The values of one component.
pub(super) trait StagedValues<W> {
    /// Where each value points, if the component is a relation.
    fn targets(&self) -> Option<Vec<Entity>>;

    /// Each value, if the component holds UUIDs.
    fn uuids(&self) -> Option<Vec<u128>>;

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity);

    /// Keeps the values for which `keep`, called once for each in order, returns true.
    fn retain(&mut self, keep: &mut dyn FnMut() -> bool);

    fn install(self: Box<Self>, world: &mut W, runs: &[Run]);
}

impl<W: World, T: Data + In<W>> StagedValues<W> for Vec<T> {
    fn targets(&self) -> Option<Vec<Entity>> {
        let relation = W::INFO.components[T::INDEX].relation()?;
        Some(self.iter().map(|value| (relation.target)(value)).collect())
    }

    fn uuids(&self) -> Option<Vec<u128>> {
        Some(self.iter().map(T::UUID?).collect())
    }

    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        self.iter_mut().for_each(|value| value.map_entities(map));
    }

    fn retain(&mut self, keep: &mut dyn FnMut() -> bool) {
        Vec::retain(self, |_| keep());
    }

    fn install(self: Box<Self>, world: &mut W, runs: &[Run]) {
        Store::of_mut(world).core_mut().fill(T::INDEX, runs, *self);
    }
}

/// The value of one resource.
pub(super) trait StagedResource<W> {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity);

    fn install(self: Box<Self>, world: &mut W);
}

impl<W: World, T: Data + ResourceIn<W>> StagedResource<W> for T {
    fn map_entities(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        crate::data::EntityFields::map_entities(self, map);
    }

    fn install(self: Box<Self>, world: &mut W) {
        *world.resource_mut() = *self;
    }
}

/// Reads what was saved at `version`, and migrates it.
pub(super) struct Stage<S> {
    pub(super) version: u32,
    pub(super) source: S,
}

impl<W: World, S: Source> ComponentVisitor<W> for Stage<S> {
    type Output = Result<Box<dyn StagedValues<W>>, S::Error>;

    fn visit<T: Data + In<W>>(self) -> Self::Output {
        Ok(Box::new(T::read_version(self.version, self.source)?))
    }
}

impl<W: World, S: Source> ResourceVisitor<W> for Stage<S> {
    type Output = Result<Box<dyn StagedResource<W>>, S::Error>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        let value = T::read_version(self.version, self.source)?.pop();
        Ok(Box::new(value.expect("the source of a resource has one value")))
    }
}
