//! Bundles whose components are chosen at run time.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::bundle::{Bundle, Part, Sink};
use crate::access::Access;
use crate::diagnose::check_bundle;
use crate::entity::Entity;
use crate::error::Error;
use crate::schema::{In, Schema};
use crate::storage::Core;

/// A [`Bundle`] that is put together at run time.
///
/// The entity is born with all of its components, so it shares blocks with others of its kind.
/// One that is spawned empty and then given them does not.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Boss;
///
/// world! { struct Game { components: [Health, Boss] } }
///
/// let mut game = Game::new();
/// let level = 10;
/// let mut monster = EntityBuilder::new();
/// monster.insert(Health(5));
/// if level % 10 == 0 {
///     monster.insert((Boss, Health(50)));
/// }
/// let monster = game.spawn(monster);
/// assert_eq!(game.get::<Health>(monster).unwrap().0, 50);
/// ```
pub struct EntityBuilder<W: Schema> {
    parts: Vec<Part<W>>,
    values: PhantomData<W::Components>,
}

// SAFETY: the parts are owned components of `W`.
unsafe impl<W: Schema<Components: Send>> Send for EntityBuilder<W> {}
// SAFETY: as above.
unsafe impl<W: Schema<Components: Sync>> Sync for EntityBuilder<W> {}

impl<W: Schema> EntityBuilder<W> {
    /// A builder without components.
    pub const fn new() -> Self {
        Self { parts: Vec::new(), values: PhantomData }
    }

    /// Adds components, replacing any of the same type.
    pub fn insert<B: Bundle<W>>(&mut self, bundle: B) -> &mut Self {
        const { check_bundle(&B::ACCESS, W::INFO) };
        bundle.unpack(self);
        self
    }

    /// Adds components, as [`insert`](Self::insert) does, in a chain.
    #[must_use]
    pub fn with<B: Bundle<W>>(mut self, bundle: B) -> Self {
        self.insert(bundle);
        self
    }

    /// The `T` that was inserted.
    pub fn get<T: In<W>>(&self) -> Option<&T> {
        self.parts[self.find(T::INDEX)?].value.downcast_ref()
    }

    /// The `T` that was inserted, to be changed.
    pub fn get_mut<T: In<W>>(&mut self) -> Option<&mut T> {
        let position = self.find(T::INDEX)?;
        self.parts[position].value.downcast_mut()
    }

    /// Takes out the `T` that was inserted.
    pub fn remove<T: In<W>>(&mut self) -> Option<T> {
        Some(*self.parts.remove(self.find(T::INDEX)?).value.downcast().ok()?)
    }

    fn find(&self, component: usize) -> Option<usize> {
        self.parts.iter().position(|part| part.component == component)
    }
}

impl<W: Schema> Default for EntityBuilder<W> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W: Schema> fmt::Debug for EntityBuilder<W> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("EntityBuilder ")?;
        f.debug_set().entries(self.parts.iter().map(|part| part.info.name)).finish()
    }
}

impl<W: Schema> Sink<W> for EntityBuilder<W> {
    fn put<T: In<W>>(&mut self, value: T) {
        self.put_part(Part::new(T::INDEX, Box::new(value)));
    }

    fn put_part(&mut self, part: Part<W>) {
        match self.find(part.component) {
            Some(position) => self.parts[position] = part,
            None => self.parts.push(part),
        }
    }
}

// SAFETY: it declares nothing and does not claim to be uniform.
unsafe impl<W: Schema> Bundle<W> for EntityBuilder<W> {
    const ACCESS: Access = Access::NONE;
    const UNIFORM: bool = false;

    fn kind(&self) -> u64 {
        self.parts.iter().fold(0, |kind, part| kind.wrapping_add(part.info.kind))
    }

    fn check(&self, world: &Core, source: Option<Entity>) -> Result<(), Error> {
        let check = |part: &Part<W>| world.check_link(part.component, source, &*part.value);
        self.parts.iter().try_for_each(|part| check(part).map(drop))
    }

    fn unpack(self, sink: &mut impl Sink<W>) {
        self.parts.into_iter().for_each(|part| sink.put_part(part));
    }
}
