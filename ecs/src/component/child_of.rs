//! The relation that comes with the library. A world lists it like any other component.

use ecs_derive::Component;

use crate::entity::Entity;

/// The relation of a child to its parent. Despawning the parent despawns the child.
///
/// ```
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [ChildOf] } }
///
/// let mut game = Game::new();
/// let tank = game.spawn(());
/// let turret = game.spawn(ChildOf(tank));
/// assert!(game.related::<ChildOf>(tank).eq([turret]));
/// assert!(game.insert(tank, ChildOf(turret)).is_err(), "a cycle is refused");
///
/// game.despawn(tank)?;
/// assert!(!game.contains(turret));
/// # Ok::<(), ecs::Error>(())
/// ```
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[component(relation, cascade)]
pub struct ChildOf(pub Entity);
