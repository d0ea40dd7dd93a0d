//! The parameter for the whole world.

use super::reference::reference_like;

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
