//! Parameters that find entities through an index or a relation.

use core::fmt;
use core::marker::PhantomData;

use super::params::Links;
use crate::component::Indexed;
use crate::entity::Entity;
use crate::storage::{LookupIter, RelatedIter, ValueIndex};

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
    pub(super) links: Links<'w>,
    pub(super) relation: PhantomData<fn() -> R>,
}

impl<'w, T: Indexed> Lookup<'w, T> {
    /// The entities whose `T` equals `value`, in order of index.
    pub fn get(&self, value: &T) -> LookupIter<'w> {
        ValueIndex::get(self.0, value)
    }
}

impl<'w, R> Related<'w, R> {
    /// The entities that point at `target`, in the order they were linked.
    pub fn get(&self, target: Entity) -> RelatedIter<'w> {
        self.links.sources(target)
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
