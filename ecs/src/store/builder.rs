//! Bundles whose components are chosen at run time.

use alloc::alloc::dealloc;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::bundle::{Bundle, Sink};
use crate::access::Access;
use crate::diagnose::check_bundle;
use crate::entity::Entity;
use crate::error::Error;
use crate::schema::{In, Schema};
use crate::storage::{ComponentInfo, Core, RawWorld};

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

/// A boxed component of `W`.
pub struct Part<W> {
    component: usize,
    info: &'static ComponentInfo,
    value: *mut u8,
    /// False once the value has been moved out of its box.
    is_full: bool,
    world: PhantomData<fn() -> W>,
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
        // SAFETY: the part with `T`'s index holds a `T`.
        self.find(T::INDEX).map(|position| unsafe { &*self.parts[position].value.cast() })
    }

    /// The `T` that was inserted, to be changed.
    pub fn get_mut<T: In<W>>(&mut self) -> Option<&mut T> {
        // SAFETY: the part with `T`'s index holds a `T`, and `self` is exclusive.
        self.find(T::INDEX).map(|position| unsafe { &mut *self.parts[position].value.cast() })
    }

    /// Takes out the `T` that was inserted.
    pub fn remove<T: In<W>>(&mut self) -> Option<T> {
        let mut part = self.parts.remove(self.find(T::INDEX)?);
        part.is_full = false;
        // SAFETY: the part holds a `T`, which it will no longer drop.
        Some(unsafe { part.value.cast::<T>().read() })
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
        // SAFETY: it is a boxed `T`.
        self.put_part(unsafe { Part::new(T::INDEX, Box::into_raw(Box::new(value)).cast()) });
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
        // SAFETY: each part holds a value of its component.
        self.parts
            .iter()
            .try_for_each(|part| unsafe { world.check_link(part.component, source, part.value) })
    }

    fn unpack(self, sink: &mut impl Sink<W>) {
        self.parts.into_iter().for_each(|part| sink.put_part(part));
    }
}

impl<W: Schema> Part<W> {
    /// # Safety
    ///
    /// `value` is from `Box::into_raw`, of the type of `component`.
    pub(crate) unsafe fn new(component: usize, value: *mut u8) -> Self {
        let info = &components::<W>()[component];
        Self { component, info, value, is_full: true, world: PhantomData }
    }

    /// # Safety
    ///
    /// `world` is a `W`, in which `entity` is alive.
    pub(super) unsafe fn move_into(
        mut self,
        world: &mut RawWorld<'_>,
        entity: Entity,
        is_new: bool,
    ) {
        self.is_full = false;
        // SAFETY: the caller's promise, and the value is given up.
        unsafe { world.put(self.component, entity, self.value, is_new) };
    }
}

/// Never inlined, so that the table is not copied into every caller's object file.
#[inline(never)]
fn components<W: Schema>() -> &'static [ComponentInfo] {
    W::INFO.components
}

impl<W> Drop for Part<W> {
    fn drop(&mut self) {
        let layout = self.info.placement.value;
        // SAFETY: the value is a `Box` of this component, which allocates unless it is zero-sized.
        unsafe {
            let _free = crate::guard::Guard::new(self.value, |value| {
                if layout.size() != 0 {
                    dealloc(*value, layout);
                }
            });
            if self.is_full
                && let Some(drop_value) = self.info.drop_value
            {
                drop_value(self.value);
            }
        }
    }
}
