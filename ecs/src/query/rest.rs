//! The other matches of a query, while one is written.

use core::fmt;

use super::query::{Query, ReadItem};
use super::select::Except;
use super::terms::{QueryData, QueryFilter};
use crate::entity::Entity;

/// Read access to all of a query's entities but the one that is being written.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Gold(u32);
///
/// world! { struct Game { components: [Gold] } }
///
/// let mut game = Game::new();
/// let [king, ..] = [Gold(0), Gold(30), Gold(50)].map(|gold| game.spawn(gold));
/// let mut purses = game.query::<&mut Gold>();
/// let (treasury, subjects) = purses.split_mut(king).unwrap();
/// treasury.0 += subjects.iter().map(|gold| gold.0 / 10).sum::<u32>();
/// assert_eq!(treasury.0, 8);
/// ```
pub struct Rest<'w, D: QueryData, F: QueryFilter = ()>(
    pub(super) Query<'w, D::ReadOnly, (F, Except)>,
);

impl<D: QueryData, F: QueryFilter> Rest<'_, D, F> {
    /// The item of another entity, if it is alive and matches.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<ReadItem<'_, D>> {
        self.0.get(entity)
    }

    /// The items of all other entities, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = ReadItem<'_, D>> {
        self.0.iter()
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Rest<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rest").field("count", &self.0.count()).finish()
    }
}
