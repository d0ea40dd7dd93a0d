//! Writing one entity while reading the others in the same columns.

use core::fmt;

use super::handle::{Others, Query, ReadItem};
use super::terms::{QueryData, QueryFilter};
use crate::entity::Entity;

/// Read access to all of a query's entities but the one that is being written.
pub struct Rest<'w, D: QueryData, F: QueryFilter = ()>(Others<'w, D, F>);

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// The entity's item, and read access to all other matches.
    pub fn split_mut(&mut self, entity: Entity) -> Option<(D::Item<'_>, Rest<'_, D, F>)> {
        self.item_and_others(entity).map(|(item, others)| (item, Rest(others)))
    }

    /// Calls `each` with every item, and read access to all other matches. Entities that come
    /// earlier in slot order have been updated already.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Position(f32);
    /// #[derive(Component)]
    /// struct Follows(Entity);
    ///
    /// world! { struct Game { components: [Position, Follows] } }
    ///
    /// fn follow(mut all: Query<(&mut Position, Option<&Follows>)>) {
    ///     all.for_each_split(|(position, follows), rest| {
    ///         if let Some((leader, _)) = follows.and_then(|follows| rest.get(follows.0)) {
    ///             position.0 = leader.0 - 1.0;
    ///         }
    ///     });
    /// }
    ///
    /// let mut game = Game::new();
    /// let leader = game.spawn(Position(10.0));
    /// let dog = game.spawn((Position(0.0), Follows(leader)));
    /// game.run(follow);
    /// assert_eq!(game.get::<Position>(dog).unwrap().0, 9.0);
    /// ```
    pub fn for_each_split(&mut self, mut each: impl FnMut(D::Item<'_>, Rest<'_, D, F>)) {
        self.for_each_with_others(|item, others| each(item, Rest(others)));
    }
}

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
