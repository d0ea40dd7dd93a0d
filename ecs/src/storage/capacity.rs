//! The limits of a world that allocates up front.

use super::entities::MAX_SLOTS;

/// The sizes of a world that allocates up front, for `with_fixed_capacity`.
///
/// ```
/// use ecs::{Capacity, Error, prelude::*};
///
/// #[derive(Component)]
/// struct Bullet(f32);
///
/// world! { struct Game { components: [Bullet] } }
///
/// let mut game = Game::with_fixed_capacity(Capacity::new(1));
/// game.spawn(Bullet(1.0));
/// let rejected = game.try_spawn(Bullet(2.0)).unwrap_err();
/// assert_eq!((rejected.error, rejected.value.0), (Error::EntitiesFull, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[must_use]
pub struct Capacity {
    pub(crate) entities: usize,
    pub(crate) command_bytes: usize,
    pub(crate) events: usize,
}

impl Capacity {
    /// Room for `entities` entities, each with every component, and for 64 KiB of commands and
    /// 1,024 events.
    ///
    /// # Panics
    ///
    /// If `entities` is more than 2³² − 64, which is all that handles can address.
    pub const fn new(entities: usize) -> Self {
        assert!(entities <= MAX_SLOTS, "a world holds at most 2^32 - 64 entities");
        Self { entities, command_bytes: 64 * 1024, events: 1024 }
    }

    /// Sets how much each system can queue between flushes. A command takes about 24 bytes
    /// beside the components that it carries.
    pub const fn command_bytes(self, command_bytes: usize) -> Self {
        Self { command_bytes, ..self }
    }

    /// Sets how many events of each type one frame can send. There is as much room for the
    /// removals of each tracked component.
    pub const fn events(self, events: usize) -> Self {
        Self { events, ..self }
    }
}
