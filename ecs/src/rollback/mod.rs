//! Snapshots of a world and its schedules, for rollback networking, undo and replays.
//!
//! Mark the world and its schedules `#[rollback]`, and derive [`Rollback`](macro@Rollback) on what
//! they hold. The world then has the methods of [`Rewind`].
//!
//! ```
//! use ecs::prelude::*;
//!
//! #[derive(Component, Rollback)]
//! struct Position(f32);
//! #[derive(Component)]
//! struct Sprite(&'static str);
//!
//! world! {
//!     #[rollback]
//!     struct Game { components: [Position, #[rollback(skip)] Sprite] }
//! }
//!
//! fn walk(position: &mut Position) {
//!     position.0 += 1.0;
//! }
//!
//! schedule! { #[rollback] struct Turn for Game { walk } }
//!
//! let (mut game, mut turn, mut undo) = (Game::new(), Turn::new(), Snapshot::new());
//! let hero = game.spawn((Position(0.0), Sprite("hero.png")));
//! game.snapshot(&turn, &mut undo)?;
//! let before = game.checksum(&turn);
//!
//! turn.run(&mut game);
//! game.restore(&mut turn, &undo)?;
//! assert_eq!(game.get::<Position>(hero).unwrap().0, 0.0);
//! assert_eq!(game.checksum(&turn), before);
//! # Ok::<(), ecs::rollback::RollbackError>(())
//! ```

mod checksum;
mod error;
#[expect(unsafe_code)]
mod members;
mod part;
mod rewind;
#[expect(unsafe_code)]
mod snapshot;
pub(crate) mod value;

pub use ecs_derive::Rollback;
pub use error::RollbackError;
pub use part::Part;
pub use rewind::Rewind;
pub use snapshot::Snapshot;

pub use crate::query::LocalPolicy;
pub use value::{Bitwise, Digest, Restored, Rollback, Skipped, Undeclared};

/// What macro output refers to. Not a part of the public interface.
#[doc(hidden)]
pub mod __private {
    pub use super::members::check_locals;
    pub use super::members::{ColumnRow, GroupMembers, Members, SharedRow, WorldMembers, copiers};
    pub use super::value::Contents;
    pub use crate::storage::Copier;
}
