//! Parameters that find entities through an index or a relation.

use alloc::vec;
use core::fmt;
use core::marker::PhantomData;
use core::ops::RangeBounds;

use super::params::LinkView;
use crate::component::Indexed;
use crate::entity::Entity;
use crate::schema::refuse;
use crate::storage::{Forest, LookupIter, RelatedIter, ValueIndex};

/// Finds entities by the value of their `T`, which needs `#[component(index)]`.
///
/// An indexed component changes only by insertion, so its index cannot go stale. Disabled
/// entities are found too. As in a `BTreeMap`, the answers may be wrong if the order of keys is not
/// total, changes through a shared reference, or panics.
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
pub struct Lookup<'w, T>(pub(super) Option<&'w ValueIndex<T>>);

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
    pub(super) links: LinkView<'w>,
    pub(super) relation: PhantomData<fn() -> R>,
}

impl<'w, T: Indexed> Lookup<'w, T> {
    /// The entities whose `T` equals `value`, in order of index.
    pub fn get(&self, value: &T) -> LookupIter<'w> {
        ValueIndex::get(self.0, value)
    }

    /// The values within `range` in rising order, each with every entity that has it.
    pub fn range<R: RangeBounds<T>>(
        &self,
        range: R,
    ) -> impl Iterator<Item = (&'w T, Entity)> + use<'w, T, R> {
        const {
            if T::__HASH.is_some() {
                refuse(&[&[
                    "`",
                    T::NAME,
                    "` has `index(hash)`, which keeps no order: write `index` to look up a range",
                ]]);
            }
        };
        ValueIndex::range(self.0, range)
    }
}

impl<'w, R> Related<'w, R> {
    /// The entities that point at `target`, in the order they were linked.
    pub fn get(&self, target: Entity) -> RelatedIter<'w> {
        self.forest().sources(target)
    }

    /// All that point at `root` through any number of links, depth first.
    pub fn descendants(&self, root: Entity) -> impl Iterator<Item = Entity> + Clone + use<'w, R> {
        self.forest().descendants(root)
    }

    /// What `entity` points at, what that points at, and so on. In a cycle, each comes once.
    pub fn ancestors(&self, entity: Entity) -> impl Iterator<Item = Entity> + Clone + use<'w, R> {
        self.forest().ancestors(entity)
    }

    /// Passes values down the trees of `roots`, parents first. `visit` gets each entity with what it
    /// returned for the parent, or with `start`. If it returns `None`, all below are left out.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// world! { struct Game { components: [ChildOf] } }
    ///
    /// let mut game = Game::new();
    /// let root = game.spawn(());
    /// let leaf = (0..3).fold(root, |parent, _| game.spawn(ChildOf(parent)));
    /// game.run(|tree: Related<ChildOf>| {
    ///     tree.propagate([root], 0, |entity, &depth| {
    ///         assert_eq!(entity == leaf, depth == 3);
    ///         Some(depth + 1)
    ///     });
    /// });
    /// ```
    #[inline]
    pub fn propagate<V>(
        &self,
        roots: impl IntoIterator<Item = Entity>,
        start: V,
        mut visit: impl FnMut(Entity, &V) -> Option<V>,
    ) {
        let (forest, mut values) = (self.forest(), vec![start]);
        roots.into_iter().for_each(|root| forest.propagate(root, &mut values, &mut visit));
    }

    #[inline]
    fn forest(&self) -> Forest<'w> {
        Forest::new(self.links.column, self.links.entities)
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
