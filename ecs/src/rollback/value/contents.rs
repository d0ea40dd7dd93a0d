//! What of a system's state is rolled back.

use super::erased::Cast;
use super::rollback::Rollback;

/// Marks a `Local<T, Restored>` as a part of the simulation, which snapshots and checksums cover.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::rollback::Restored;
///
/// world! { #[rollback] struct Game {} }
///
/// fn count(mut runs: Local<u32, Restored>, mut shown: RunContext<u32>) {
///     *runs += 1;
///     *shown = *runs;
/// }
///
/// schedule! { #[rollback] struct Turn for Game with u32 { count } }
///
/// let (mut game, mut turn, mut start) = (Game::new(), Turn::new(), Snapshot::new());
/// let mut shown = 0_u32;
/// game.snapshot(&turn, &mut start)?;
/// turn.run_with(&mut game, &mut shown);
/// game.restore(&mut turn, &start)?;
/// turn.run_with(&mut game, &mut shown);
/// assert_eq!(shown, 1);
/// # Ok::<(), ecs::rollback::RollbackError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Restored {}

/// Marks a `Local<T, Skipped>` as scratch space, which a restore leaves alone.
///
/// ```
/// use ecs::prelude::*;
/// use ecs::rollback::Skipped;
///
/// world! { #[rollback] struct Game {} }
///
/// fn count(mut runs: Local<u32, Skipped>, mut shown: RunContext<u32>) {
///     *runs += 1;
///     *shown = *runs;
/// }
///
/// schedule! { #[rollback] struct Turn for Game with u32 { count } }
///
/// let (mut game, mut turn, mut start) = (Game::new(), Turn::new(), Snapshot::new());
/// let mut shown = 0_u32;
/// game.snapshot(&turn, &mut start)?;
/// turn.run_with(&mut game, &mut shown);
/// game.restore(&mut turn, &start)?;
/// turn.run_with(&mut game, &mut shown);
/// assert_eq!(shown, 2);
/// # Ok::<(), ecs::rollback::RollbackError>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub enum Skipped {}

/// Marks a plain `Local<T>`, which a `#[rollback]` schedule refuses.
#[derive(Clone, Copy, Debug)]
pub enum Undeclared {}

/// Where a system's state has values to roll back. It is data rather than methods, so that
/// systems compile no code for it.
#[derive(Clone, Copy)]
pub enum Contents {
    /// The state is such a value.
    Value(Cast),
    /// It has these parts, at these offsets.
    Parts(&'static [(usize, Contents)]),
    /// It is a plain `Local`.
    Undeclared,
}

impl Contents {
    pub(crate) const fn value<T: Rollback + 'static>() -> Self {
        Self::Value(Cast::to::<T>())
    }

    pub(crate) const fn is_declared(self) -> bool {
        let Self::Parts(mut parts) = self else { return matches!(self, Self::Value(_)) };
        while let [(_, part), rest @ ..] = parts
            && part.is_declared()
        {
            parts = rest;
        }
        parts.is_empty()
    }

    /// Calls `visit` with the offset and the type of each value.
    pub(crate) fn for_each(self, start: usize, visit: &mut dyn FnMut(usize, Cast)) {
        match self {
            Self::Value(cast) => visit(start, cast),
            Self::Parts(parts) => parts.iter().for_each(|(at, p)| p.for_each(start + at, visit)),
            Self::Undeclared => {}
        }
    }
}
