//! Events for a reader that is not a system.

use crate::world::Store;
use crate::{EventIn, World};

/// The events that were sent since `mark` and are still kept, and the mark to pass next time. The
/// first mark is 0.
///
/// ```
/// use ecs::data::events_since;
/// use ecs::prelude::*;
///
/// world! { struct Game { events: [char] } }
///
/// let mut game = Game::new();
/// game.send('a');
/// let mark = events_since::<_, char>(&game, 0).1;
/// game.send('b');
/// assert!(events_since::<_, char>(&game, mark).0.eq(&['b']));
/// ```
pub fn events_since<W: World, E: EventIn<W>>(
    world: &W,
    mark: u64,
) -> (impl ExactSizeIterator<Item = &E>, u64) {
    let (first, events) = Store::of(world).channel::<E>().unread(mark);
    let end = first + events.len() as u64;
    (events, end)
}
