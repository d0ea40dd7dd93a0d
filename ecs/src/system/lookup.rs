//! Parameters that find entities through an index or a relation.

use core::fmt;
use core::marker::PhantomData;

use crate::access::{Access, Mode};
use crate::component::{Indexed, Relation};
use crate::entity::Entity;
use crate::param::{Constant, Env, SystemParam, SystemParamIn};
use crate::schema::In;
use crate::storage::{Column, Entities, Matches, Sources, ValueIndex};

/// Finds entities by the value of their `T`, which needs `#[component(index)]`.
///
/// An indexed component changes only by insertion, so its index cannot go stale. Disabled
/// entities are found too.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Clone, PartialEq, Eq, PartialOrd, Ord)]
/// #[component(index)]
/// struct Tile(i32, i32);
///
/// world! { struct Game { components: [Tile] } }
///
/// let mut game = Game::new();
/// let rat = game.spawn(Tile(1, 1));
/// game.insert(rat, Tile(1, 2))?;
/// game.run(|tiles: Lookup<Tile>| {
///     assert_eq!(tiles.get(&Tile(1, 1)).len(), 0);
///     assert!(tiles.get(&Tile(1, 2)).eq([rat]));
/// });
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct Lookup<'w, T>(Option<&'w ValueIndex<T>>);

/// Finds the entities whose relation `R` points at a target. Disabled entities are found too.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(relation)]
/// struct CarriedBy(Entity);
///
/// world! { struct Game { components: [CarriedBy] } }
///
/// let mut game = Game::new();
/// let hero = game.spawn(());
/// let sword = game.spawn(CarriedBy(hero));
/// game.run(|carried: Related<CarriedBy>| assert!(carried.get(hero).eq([sword])));
///
/// game.despawn(hero)?;
/// assert!(game.contains(sword) && !game.has::<CarriedBy>(sword));
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct Related<'w, R> {
    column: &'w Column,
    entities: &'w Entities,
    relation: PhantomData<fn() -> R>,
}

// SAFETY: it reads only links and generations, never a value.
unsafe impl<R> Send for Related<'_, R> {}
// SAFETY: as above.
unsafe impl<R> Sync for Related<'_, R> {}

impl<'w, T: Indexed> Lookup<'w, T> {
    /// The entities whose `T` equals `value`, in slot order.
    pub fn get(&self, value: &T) -> Matches<'w> {
        ValueIndex::get(self.0, value)
    }
}

impl<'w, R> Related<'w, R> {
    /// The entities that point at `target`, in the order they were linked.
    pub fn get(&self, target: Entity) -> Sources<'w> {
        Sources::new(self.column.relations(), self.entities, target)
    }
}

impl<T> fmt::Debug for Lookup<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Lookup").finish_non_exhaustive()
    }
}

impl<R> fmt::Debug for Related<'_, R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Related").finish_non_exhaustive()
    }
}

// SAFETY: the item is the index of the column that was fetched.
unsafe impl<T: Indexed> SystemParam for Lookup<'_, T> {
    type Item<'w> = Lookup<'w, T>;
    type State = ();
    type Fetch = Constant<*const Column>;

    #[inline(always)]
    unsafe fn item<'w>(column: *const Column, _: usize) -> Self::Item<'w> {
        // SAFETY: it is `T`'s column, whose index no system changes.
        Lookup(unsafe { (*column).index() })
    }
}

// SAFETY: it reads only what an insertion into this column changes.
unsafe impl<W, C: ?Sized, T: Indexed + In<W>> SystemParamIn<W, C> for Lookup<'_, T> {
    const ACCESS: Access = Access::component(T::INDEX, Mode::Structure);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a live `W`.
        Constant(unsafe { env.column(T::INDEX) })
    }
}

/// A column, and the entities that its links name.
#[derive(Clone, Copy)]
pub struct LinkSource(*const Column, *const Entities);

// SAFETY: the item is the column that was fetched.
unsafe impl<R: Relation> SystemParam for Related<'_, R> {
    type Item<'w> = Related<'w, R>;
    type State = ();
    type Fetch = Constant<LinkSource>;

    #[inline(always)]
    unsafe fn item<'w>(source: LinkSource, _: usize) -> Self::Item<'w> {
        // SAFETY: no system changes a relation's column, or the entities.
        unsafe { Related { column: &*source.0, entities: &*source.1, relation: PhantomData } }
    }
}

// SAFETY: it reads only what an insertion into this column changes.
unsafe impl<W, C: ?Sized, R: Relation + In<W>> SystemParamIn<W, C> for Related<'_, R> {
    const ACCESS: Access = Access::component(R::INDEX, Mode::Structure);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: the world is a live `W`.
        Constant(unsafe {
            LinkSource(env.column(R::INDEX), &raw const (*env.core.as_ptr()).entities)
        })
    }
}
