//! The parameter for the whole world.

use super::reference::reference_like;
use crate::world::World;

/// The whole world. Queued commands are applied first, and no other system runs meanwhile.
///
/// Beside it, a system can take only [`Local`](crate::Local)s and a [`RunContext`](crate::RunContext).
///
/// It may swap the world for another, as in changing levels. Swap it back from a system too:
/// otherwise a world that has not run in the meantime stays in mid-frame, and drops no events.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game {} }
///
/// fn restart(mut game: Exclusive<Game>) {
///     game.clear();
///     game.spawn(());
/// }
///
/// let mut game = Game::new();
/// game.spawn_batch([(); 9]);
/// game.run(restart);
/// assert_eq!(game.len(), 1);
/// ```
pub struct Exclusive<'w, W>(&'w mut W);

reference_like!(&mut Exclusive);

/// The system that calls [`World::pack_step`]. List it last in the schedule that simulates a frame.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name] } }
/// schedule! { struct Frame for Game { ecs::pack_step } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// let [first, _, _] = ["a", "b", "c"].map(|name| game.spawn(Name::new(name)));
/// game.despawn(first)?;
/// (0..10).for_each(|_| frame.run(&mut game));
/// assert!(game.query::<&Name>().iter().map(Name::as_str).eq(["c", "b"]));
/// # Ok::<(), ecs::Error>(())
/// ```
pub fn pack_step<W: World>(mut world: Exclusive<'_, W>) {
    W::pack_step(&mut world);
}
