//! Shortcuts to states that this project's tests could not reach in time. Not a part of the public
//! interface.

use core::num::NonZeroU32;

use crate::entity::Entity;
use crate::schema::Schema;
use crate::world::Store;

/// Moves the world's clock forward, so that tests can cross the limits of narrower counters.
pub fn skip_ticks<W: Schema>(world: &mut W, ticks: u64) {
    Store::of_mut(world).core_mut().clock.tick += ticks;
}

/// Gives a live entity another generation, so that tests can use one up. Returns its new handle.
pub fn set_generation<W: Schema>(world: &mut W, entity: Entity, generation: NonZeroU32) -> Entity {
    Store::of_mut(world).core_mut().entities.set_generation(entity, generation)
}
