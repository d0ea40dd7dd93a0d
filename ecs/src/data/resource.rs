//! Resources by name.

use std::fmt;
use std::marker::PhantomData;

use super::names::{self, Names};
use super::{Data, DataWorld, ResourceVisitor};
use crate::value::{Value, ValueError, read};
use crate::{ResourceIn, World};

/// A resource of `W` that is listed as `#[data]`.
pub struct ResourceData<W> {
    index: usize,
    names: &'static Names,
    world: PhantomData<fn() -> W>,
}

impl<W: DataWorld> ResourceData<W> {
    /// Every one, in the order of the world's tables.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let rows = W::SHARED_NAMES.iter().enumerate();
        rows.filter_map(|(index, names)| {
            Some(Self { index, names: names.as_ref()?, world: PhantomData })
        })
    }

    /// The resources and event types that are not data, as they were listed.
    pub fn others() -> impl Iterator<Item = &'static str> + Clone {
        let rows = W::SHARED_NAMES.iter().zip(W::INFO.shared);
        rows.filter(|(names, _)| names.is_none()).map(|(_, shared)| shared.name)
    }

    /// The resource with this name or alias. Letter case, `_` and `-` do not count.
    ///
    /// # Errors
    ///
    /// If there is none. The error has the nearest name that there is.
    pub fn named(name: &str) -> Result<Self, ValueError> {
        let listed = W::INFO.shared.iter().map(|shared| shared.name);
        names::find("resource", name, W::SHARED_NAMES, listed).map(|(index, names)| Self {
            index,
            names,
            world: PhantomData,
        })
    }

    /// The resource's position among the world's resources and event types.
    pub fn index(self) -> usize {
        self.index
    }

    /// The stable name.
    pub fn name(self) -> &'static str {
        self.names.name
    }

    /// The other names that it answers to.
    pub fn aliases(self) -> &'static [&'static str] {
        self.names.aliases
    }

    /// Calls `visitor` with the resource's type.
    pub fn visit<V: ResourceVisitor<W>>(self, visitor: V) -> V::Output {
        W::resource_visit(self.index).expect("a resource that has names can be visited")(visitor)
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
        *self.0.resource_mut() = read::read::<T>(&self.1)?.0;
        Ok(())
    }
}

impl<W> Clone for ResourceData<W> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<W> Copy for ResourceData<W> {}

impl<W> PartialEq for ResourceData<W> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<W> Eq for ResourceData<W> {}

impl<W> fmt::Debug for ResourceData<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ResourceData").field(&self.names.name).finish()
    }
}
