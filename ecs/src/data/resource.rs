//! Resources by name.

use std::vec::Vec;

use super::{Data, DataWorld, ResourceVisitor, names};
use crate::inspect::{AnyResource, handle_traits};
use crate::value::{Value, ValueError, read};
use crate::{ResourceIn, World};

/// A resource of `W` that is listed as `#[data]`.
///
/// ```
/// # use ecs::prelude::*;
/// # use serde::{Deserialize, Serialize};
/// use ecs::data::ResourceData;
/// use ecs::value::Value;
///
/// #[derive(Data, Serialize, Deserialize, Default)]
/// struct Score(u64);
///
/// world! { struct Game { resources: [#[data] Score] } }
///
/// let mut game = Game::new();
/// ResourceData::named("score")?.set(&mut game, &Value::from(100))?;
/// assert_eq!(game.resource::<Score>().0, 100);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct ResourceData<W>(AnyResource<W>);

impl<W: DataWorld> ResourceData<W> {
    /// Every one, in the order in which they are listed.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        AnyResource::all().filter_map(Self::of)
    }

    /// The same resource, if it is listed as `#[data]`.
    pub fn of(resource: AnyResource<W>) -> Option<Self> {
        W::SHARED_NAMES[resource.index()].map(|_| Self(resource))
    }

    /// The resource with this name or alias. Letter case, `_` and `-` do not count.
    ///
    /// # Errors
    ///
    /// If there is none. The error has the nearest name that there is.
    pub fn named(name: &str) -> Result<Self, ValueError> {
        let listed = AnyResource::<W>::all().map(AnyResource::name);
        names::find("resource", name, W::SHARED_NAMES, listed).map(AnyResource::at).map(Self)
    }

    pub(crate) fn index(self) -> usize {
        self.0.index()
    }

    /// The name in files and scripts.
    pub fn name(self) -> &'static str {
        names::at(W::SHARED_NAMES, self.index())
    }

    /// Calls `visitor` with the resource's type.
    pub(crate) fn visit<V: ResourceVisitor<W>>(self, visitor: V) -> V::Output {
        W::resource_visit(self.index()).expect("a resource that has names can be visited")(visitor)
    }

    /// The resource.
    ///
    /// # Errors
    ///
    /// If the type refuses to be serialised.
    pub fn get(self, world: &W) -> Result<Value, ValueError> {
        self.visit(Get(world)).map_err(|error| error.inside(self.name()))
    }

    /// Replaces the resource. Fields that `value` omits stay as they are, but a field that serde
    /// skips starts afresh.
    ///
    /// # Errors
    ///
    /// If `value` does not fit the type. Nothing has changed then.
    pub fn set(self, world: &mut W, value: &Value) -> Result<(), ValueError> {
        let current = self.get(world)?;
        self.visit(Set(world, [value, &current])).map_err(|error| error.inside(self.name()))
    }
}

struct Get<'w, W>(&'w W);

impl<W: World> ResourceVisitor<W> for Get<'_, W> {
    type Output = Result<Value, ValueError>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        Value::of(self.0.resource::<T>())
    }
}

struct Set<'a, W>(&'a mut W, [&'a Value; 2]);

impl<W: World> ResourceVisitor<W> for Set<'_, W> {
    type Output = Result<(), ValueError>;

    fn visit<T: Data + ResourceIn<W>>(self) -> Self::Output {
        let mut values = Vec::<T>::new();
        read::read(&self.1, &mut values)?;
        *self.0.resource_mut() = values.remove(0);
        Ok(())
    }
}

handle_traits!(ResourceData<W: DataWorld>);
