//! The methods of a world that declares rollback.

use super::checksum::parts;
use super::error::RollbackError;
use super::members::WorldMembers;
use super::part::Part;
use super::snapshot::Snapshot;
use crate::rollback::value::{Digest, Rollback, Scope};

/// The methods of every [`world!`](crate::world!) that is marked `#[rollback]`.
///
/// Each takes the `schedules` that simulate the world, since they know which events and changes
/// their systems have seen: one schedule, a tuple or a derived struct of several, or `()`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Rollback)]
/// struct Health(u32);
///
/// world! { #[rollback] struct Game { components: [Health] } }
///
/// fn bleed(health: &mut Health) {
///     health.0 -= 1;
/// }
///
/// schedule! { #[rollback] struct Turn for Game { bleed } }
///
/// let (mut game, mut turn, mut start) = (Game::new(), Turn::new(), Snapshot::new());
/// game.spawn(Health(5));
/// game.snapshot(&turn, &mut start)?;
/// turn.run(&mut game);
/// let first_time = game.checksum(&turn);
///
/// // Going back and playing the turn again gives the same world.
/// game.restore(&mut turn, &start)?;
/// assert_ne!(game.checksum(&turn), first_time);
/// turn.run(&mut game);
/// assert_eq!(game.checksum(&turn), first_time);
/// # Ok::<(), ecs::rollback::RollbackError>(())
/// ```
pub trait Rewind: WorldMembers {
    /// Copies the world and the schedules into `snapshot`, in place of what it held. The world is
    /// borrowed exclusively only to note which blocks have been copied.
    ///
    /// # Errors
    ///
    /// [`RollbackError::CommandsQueued`].
    ///
    /// # Panics
    ///
    /// If a [`Rollback`] or `Drop` implementation does. The snapshot is then empty.
    fn snapshot<S: Rollback>(
        &mut self,
        schedules: &S,
        snapshot: &mut Snapshot<Self, S>,
    ) -> Result<(), RollbackError> {
        snapshot.snapshot(self, schedules)
    }

    /// Returns the world and the schedules to `snapshot`, which may be of another world of this
    /// type. No hook runs, and queued commands are dropped: if a command calls this, also those
    /// after it.
    ///
    /// Handles that were made after the snapshot are void: later spawns hand them out again.
    ///
    /// # Errors
    ///
    /// [`RollbackError::EmptySnapshot`] or [`RollbackError::CapacityDiffers`].
    ///
    /// # Panics
    ///
    /// If a [`Rollback`] or `Drop` implementation does. The world then stays safe to use, but may
    /// have lost its components until a restore succeeds.
    fn restore<S: Rollback>(
        &mut self,
        schedules: &mut S,
        snapshot: &Snapshot<Self, S>,
    ) -> Result<(), RollbackError> {
        snapshot.restore(self, schedules)
    }

    /// A hash of what a snapshot would hold, which is the same on every platform.
    fn checksum<S: Rollback>(&self, schedules: &S) -> u64 {
        Digest::new(Scope::default())
            .apart(|digest| parts(self, schedules).for_each(|(_, hash)| digest.write_u64(hash)))
    }

    /// The hashes that make up the [`checksum`](Self::checksum), in an order that is the same for
    /// all worlds of this type. Compare them to find where two worlds differ.
    fn checksums<S: Rollback>(&self, schedules: &S) -> impl Iterator<Item = (Part, u64)> {
        parts(self, schedules)
    }
}

impl<W: WorldMembers> Rewind for W {}
