//! Writing one entity while reading the others in the same columns.

use core::fmt;
use core::marker::PhantomData;

use super::data::QueryData;
use super::filter::QueryFilter;
use super::handle::{Query, ReadItem};
use super::iter::visit;
use super::matcher::ALL_BLOCKS;
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};

/// Read access to all of a query's entities but the one that is being written.
pub struct Rest<'w, D: QueryData, F: QueryFilter = ()> {
    query: Query<'w, D::ReadOnly, F>,
    except: Entity,
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// The entity's item, and read access to all other matches.
    pub fn split_mut(&mut self, entity: Entity) -> Option<(D::Item<'_>, Rest<'_, D, F>)> {
        let (block, _) = self.matcher.find(entity)?;
        let rest = Rest { query: self.as_readonly(), except: entity };
        // SAFETY: the slot matches, `self` stays borrowed exclusively, and `rest` skips the entity.
        Some((unsafe { visit::<D>(block, entity.slot()) }, rest))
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
        let mut cursor = self.matcher.cursor(ALL_BLOCKS);
        while let Some((number, mask, (block, _))) = self.matcher.next_block(&mut cursor) {
            for slot in Ones(mask) {
                // SAFETY: the slot matches, the rest skips it, and neither outlives this call.
                unsafe {
                    let except = self.matcher.entities.handle(number * BLOCK + slot);
                    each(visit::<D>(block, slot), Rest { query: self.as_readonly(), except });
                }
            }
        }
    }
}

impl<D: QueryData, F: QueryFilter> Rest<'_, D, F> {
    /// The item of another entity, if it is alive and matches.
    #[inline]
    pub fn get(&self, entity: Entity) -> Option<ReadItem<'_, D>> {
        if entity == self.except { None } else { self.query.get(entity) }
    }

    /// The items of all other entities, in slot order.
    pub fn iter(&self) -> impl Iterator<Item = ReadItem<'_, D>> {
        let (matcher, except) = (self.query.matcher, self.except);
        let mut cursor = matcher.cursor(ALL_BLOCKS);
        // Keeps the iterator on its thread, as a `QueryIter` is.
        let not_send = PhantomData::<*const ()>;
        let next_block = move || {
            let _ = &not_send;
            matcher.next_block(&mut cursor)
        };
        core::iter::from_fn(next_block).flat_map(move |(number, mask, (block, _))| {
            let others = if number == except.block() { mask & !except.bit() } else { mask };
            // SAFETY: these slots match and are only read, and the written one is left out.
            Ones(others).map(move |slot| unsafe { visit::<D::ReadOnly>(block, slot) })
        })
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Rest<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rest").field("except", &self.except).finish_non_exhaustive()
    }
}
