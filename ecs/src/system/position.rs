//! Parameters that tell a system where it stands in its schedule.

/// The number of turns that the innermost `run_while` around a system has finished, or else 0.
///
/// ```
/// use ecs::condition::Turn;
/// use ecs::prelude::*;
///
/// struct Substeps(u32);
///
/// world! { struct Game { resources: [Substeps = Substeps(3)] } }
///
/// fn breed(mut commands: Commands<Game>) {
///     commands.spawn(());
/// }
///
/// schedule! { struct Frame for Game { breed.run_while(|turn: Turn, all: Res<Substeps>| turn.0 < all.0) } }
///
/// let mut game = Game::new();
/// Frame::new().run(&mut game);
/// assert_eq!(game.len(), 3);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn(pub u32);

/// Makes a condition be called even when it is skipped, and is false then.
#[derive(Clone, Copy)]
pub struct Asked(pub(crate) bool);
