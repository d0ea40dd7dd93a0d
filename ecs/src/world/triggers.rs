//! Firing events at observers.

use super::store::Store;
use super::world::World;
use crate::entity::Entity;
use crate::error::Rejected;
use crate::schema::{EventIn, Schema};

/// The methods by which every world calls its [observers](crate::observer). The prelude has them.
///
/// A triggered event is not kept, so no [`EventReader`](crate::EventReader) sees it. One that is
/// sent, in turn, calls no observer.
pub trait Triggers: World {
    /// Calls the event's observers in written order, and applies their commands. Returns the event
    /// as they have left it.
    ///
    /// ```
    /// use ecs::observer::On;
    /// use ecs::prelude::*;
    ///
    /// struct Price(u32);
    ///
    /// fn add_tax(mut price: On<Price>) {
    ///     price.0 += price.0 / 5;
    /// }
    ///
    /// world! { struct Game { events: [Price], observers: [add_tax] } }
    ///
    /// assert_eq!(Game::new().trigger(Price(100)).0, 120);
    /// ```
    ///
    /// # Panics
    ///
    /// If commands cause each other 2,000,000 times in a row.
    #[inline]
    fn trigger<E: EventIn<Self>>(&mut self, event: E) -> E {
        Store::of_mut(self).trigger(None, event)
    }

    /// Like [`trigger`](Self::trigger), for one entity. An event that is listed with `#[bubble(R)]`
    /// then goes on to each of its ancestors, until an observer stops it.
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchEntity`](crate::Error::NoSuchEntity), with the event.
    #[inline]
    fn trigger_at<E: EventIn<Self>>(&mut self, entity: Entity, event: E) -> Result<E, Rejected<E>> {
        Store::of_mut(self).trigger_at(entity, event)
    }
}

impl<W: World> Triggers for W {}

impl<W: Schema> Store<W> {
    #[inline]
    pub(crate) fn trigger_at<E: EventIn<W>>(
        &mut self,
        entity: Entity,
        event: E,
    ) -> Result<E, Rejected<E>> {
        match self.core().check_alive(entity) {
            Ok(_) => Ok(self.trigger(Some(entity), event)),
            Err(error) => Err(Rejected { error, value: event }),
        }
    }
}
