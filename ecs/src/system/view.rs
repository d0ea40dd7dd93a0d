//! Restructuring one column at once, inside a system.

use core::fmt;
use core::marker::PhantomData;
use core::ptr::NonNull;

use crate::access::{Access, Mode};
use crate::component::{Component, Need};
use crate::entity::{Entity, Located};
use crate::error::{Error, Rejected};
use crate::query::Held;
use crate::query::{
    ALL_BLOCKS, Constant, Env, Handles, IncludeDisabled, Matcher, QueryIter, Read, SystemParam,
    SystemParamIn, Write, visit,
};
use crate::schema::{In, require};
use crate::storage::{Clock, Column, Edit, Entities};

/// All of one component, with insertion and removal that take effect at once, even while other
/// columns are being iterated. It sees disabled entities too.
///
/// Nothing else in the system may name `T`, not even in a filter.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Position(f32);
/// #[derive(Component)]
/// struct Visible;
///
/// world! { struct Game { components: [Position, Visible] } }
///
/// fn cull(all: Query<(Entity, &Position)>, mut visible: ViewMut<Visible>) -> Result<(), ecs::Error> {
///     visible.clear();
///     for (entity, position) in &all {
///         if position.0.abs() < 10.0 {
///             visible.insert(entity, Visible)?;
///         }
///     }
///     Ok(())
/// }
///
/// let mut game = Game::new();
/// game.spawn_batch([Position(3.0), Position(50.0)]);
/// game.run(cull)?;
/// assert_eq!(game.query::<&Visible>().count(), 1);
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct ViewMut<'w, T> {
    column: &'w mut Column,
    entities: &'w Entities,
    clock: Clock,
    values: PhantomData<*mut T>,
}

impl<T: Component> ViewMut<'_, T> {
    /// Gives the entity a `T`, and returns the one that it had.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`], with the value. An id from [`Commands`](crate::Commands) is not
    /// alive before the next flush.
    #[inline]
    pub fn insert(&mut self, entity: Entity, value: T) -> Result<Option<T>, Rejected<T>> {
        let Some(Located { slot, .. }) = self.entities.find(entity) else {
            return Err(Rejected { error: Error::NoSuchEntity(entity), value });
        };
        let edit = Edit { entities: self.entities, clock: &self.clock };
        // SAFETY: it is `T`'s column, and the entity is alive.
        let replaced = unsafe { self.column.insert(slot, value, edit) };
        if replaced.is_none() {
            self.entities.backlog.note_edit(slot, self.column);
        }
        Ok(replaced)
    }

    /// Takes the entity's `T` away.
    #[inline]
    pub fn remove(&mut self, entity: Entity) -> Option<T> {
        let at = self.entities.locate(entity)?;
        // SAFETY: it is `T`'s column.
        unsafe { self.column.remove(at, Edit { entities: self.entities, clock: &self.clock }) }
    }

    /// Takes every entity's `T` away.
    pub fn clear(&mut self) {
        self.column.clear(Edit { entities: self.entities, clock: &self.clock });
    }

    /// Whether the entity has a `T`.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.entities.locate(entity).is_some_and(|at| self.column.has(at.slot))
    }

    /// The number of entities that have a `T`.
    pub fn count(&self) -> usize {
        self.column.len()
    }

    /// Whether no entity has a `T`.
    pub fn is_empty(&self) -> bool {
        self.count() == 0
    }

    /// The entity's `T`.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<&T> {
        const { require::<T>(Need::Reference) };
        let slot = self.entities.locate(entity)?.slot;
        // SAFETY: it is `T`'s column, a slot that is found is present, and `self` stays borrowed.
        unsafe { Some(&*self.column.find::<T>(slot)?.value(slot.offset())) }
    }

    /// Every `T` with its entity, in slot order.
    pub fn iter(&self) -> QueryIter<'_, (Entity, &T), IncludeDisabled> {
        const { require::<T>(Need::Reference) };
        let fetch = ((Handles(Held::new(self.entities)), Read::new(self.column)), IncludeDisabled);
        // SAFETY: it only reads, and `self` stays borrowed.
        unsafe { QueryIter::new(Matcher::new(fetch, self.entities), ALL_BLOCKS) }
    }

    /// The entity's `T`, to be changed.
    #[inline]
    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        const { require::<T>(Need::MutableReference) };
        let ((block, _), slot) = self.writer().find(entity)?;
        // SAFETY: the slot is present, and `self` stays borrowed exclusively.
        Some(unsafe { visit::<(Entity, &mut T)>(&block, slot.offset()) }.1)
    }

    /// Every `T` with its entity, in slot order, to be changed.
    pub fn iter_mut(&mut self) -> QueryIter<'_, (Entity, &mut T), IncludeDisabled> {
        const { require::<T>(Need::MutableReference) };
        // SAFETY: `self` stays borrowed exclusively.
        unsafe { QueryIter::new(self.writer(), ALL_BLOCKS) }
    }

    #[inline(always)]
    fn writer(&mut self) -> Matcher<((Handles, Write<T>), IncludeDisabled)> {
        let fetch = (
            (Handles(Held::new(self.entities)), Write::new(self.column, self.clock.tick)),
            IncludeDisabled,
        );
        // SAFETY: both callers keep `self` borrowed while they use it.
        unsafe { Matcher::new(fetch, self.entities) }
    }
}

impl<T: Component> fmt::Debug for ViewMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ViewMut").field("count", &self.count()).finish()
    }
}

/// A column, and what its edits need.
#[derive(Clone, Copy)]
pub struct ViewSource {
    column: *mut Column,
    entities: NonNull<Entities>,
    clock: Clock,
}

// SAFETY: the item is the column that was fetched.
unsafe impl<T: Component> SystemParam for ViewMut<'_, T> {
    type Item<'w> = ViewMut<'w, T>;
    type State = ();
    type Fetch = Constant<ViewSource>;

    #[inline(always)]
    unsafe fn item<'w>(&source: &ViewSource, _: usize) -> Self::Item<'w> {
        // SAFETY: the column is granted to this parameter alone, and no system changes entities.
        let (column, entities) = unsafe { (&mut *source.column, source.entities.as_ref()) };
        ViewMut { column, entities, clock: source.clock, values: PhantomData }
    }
}

// SAFETY: a plain component's edits touch its own column, and block signatures atomically.
unsafe impl<W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for ViewMut<'_, T> {
    const ACCESS: Access = Access::component(T::INDEX, Mode::Restructure).needing::<T>(Need::View);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a live `W`.
        unsafe {
            let entities = NonNull::from(&(*env.core.as_ptr()).entities);
            Constant(ViewSource { column: env.column(T::INDEX), entities, clock: env.clock() })
        }
    }
}
