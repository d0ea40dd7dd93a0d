//! Why a snapshot or a restore was refused.

use core::fmt;

/// Why a snapshot or a restore was refused. Neither the world nor the snapshot has changed.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::rollback::RollbackError;
///
/// world! { #[rollback] struct Game {} }
///
/// let never_taken = Snapshot::new();
/// assert_eq!(Game::new().restore(&mut (), &never_taken), Err(RollbackError::EmptySnapshot));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RollbackError {
    /// Commands are queued, as they may be while a schedule is stepped through.
    CommandsQueued,
    /// The snapshot was never taken, or taking it panicked.
    EmptySnapshot,
    /// The snapshot is of a world with another fixed capacity, which hands out other slots.
    CapacityDiffers,
}

impl fmt::Display for RollbackError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::CommandsQueued => "queued commands cannot be copied: finish the frame first",
            Self::EmptySnapshot => "the snapshot is empty: it was never taken, or that panicked",
            Self::CapacityDiffers => "the snapshot is of a world with another entity capacity",
        })
    }
}

impl core::error::Error for RollbackError {}
