//! The buffers that hold one moment of a world.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::fmt;
use core::marker::PhantomData;

use super::error::RollbackError;
use super::members::{self, WorldMembers};
use crate::rollback::value::{AnyRollback, Rollback};
use crate::schema::Columns;
use crate::storage::CoreSnapshot;
use crate::world::Store;

/// One moment of a world `W` and its schedules `S`, filled by
/// [`Rewind::snapshot`](super::Rewind::snapshot).
///
/// Fill the same one again rather than making another: it keeps its memory, and copies only the
/// blocks that differ from what it holds.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component, Rollback)]
/// struct Health(u32);
///
/// world! { #[rollback] struct Game { components: [Health] } }
///
/// let mut game = Game::new();
/// let hero = game.spawn(Health(100));
///
/// // A ring of the last four frames.
/// let mut history: [Snapshot<Game>; 4] = Default::default();
/// for frame in 0..10 {
///     game.snapshot(&(), &mut history[frame % 4])?;
///     game.get_mut::<Health>(hero).unwrap().0 -= 1;
/// }
///
/// game.restore(&mut (), &history[7 % 4])?;
/// assert_eq!(game.get::<Health>(hero).unwrap().0, 100 - 7);
/// # Ok::<(), ecs::rollback::RollbackError>(())
/// ```
pub struct Snapshot<W, S = ()> {
    core: Option<CoreSnapshot>,
    /// Copies of the world's [`members::shared`].
    shared: Vec<Box<dyn AnyRollback>>,
    schedules: Option<S>,
    is_complete: bool,
    world: PhantomData<fn(W) -> W>,
}

// SAFETY: it owns values of the types that a `W` owns, and an `S`.
unsafe impl<W: Send, S: Send> Send for Snapshot<W, S> {}
// SAFETY: sharing it only reads an `S` and values of the types that a `W` owns.
unsafe impl<W: Sync, S: Sync> Sync for Snapshot<W, S> {}

impl<W, S> Snapshot<W, S> {
    /// An empty snapshot, which has allocated nothing.
    #[must_use]
    pub const fn new() -> Self {
        Self {
            core: None,
            shared: Vec::new(),
            schedules: None,
            is_complete: false,
            world: PhantomData,
        }
    }

    /// Whether there is nothing to restore.
    pub fn is_empty(&self) -> bool {
        !self.is_complete
    }
}

impl<W: WorldMembers, S: Rollback> Snapshot<W, S> {
    pub(super) fn snapshot(&mut self, world: &mut W, schedules: &S) -> Result<(), RollbackError> {
        let store = Store::of_mut(world);
        if store.core().has_commands() {
            return Err(RollbackError::CommandsQueued);
        }

        self.is_complete = false;
        let new = || CoreSnapshot::new(W::Columns::boxed_core(W::INFO), W::COPIERS);
        self.core.get_or_insert_with(new).snapshot(store.core_mut());
        for (position, (_, value)) in members::shared(store).enumerate() {
            match self.shared.get_mut(position) {
                Some(copy) => copy.assign_any(value),
                None => self.shared.push(value.boxed()),
            }
        }
        match &mut self.schedules {
            Some(copy) => copy.assign(schedules),
            None => self.schedules = Some(schedules.duplicate()),
        }
        self.is_complete = true;
        Ok(())
    }

    pub(super) fn restore(&self, world: &mut W, schedules: &mut S) -> Result<(), RollbackError> {
        let Self { core: Some(core), schedules: Some(saved), is_complete: true, .. } = self else {
            return Err(RollbackError::EmptySnapshot);
        };
        let store = Store::of_mut(world);
        if !core.fits(store.core()) {
            return Err(RollbackError::CapacityDiffers);
        }
        core.restore(store.core_mut());
        members::assign_shared(store, &self.shared);
        schedules.assign(saved);
        Ok(())
    }
}

impl<W, S> Default for Snapshot<W, S> {
    fn default() -> Self {
        Self::new()
    }
}

impl<W, S> fmt::Debug for Snapshot<W, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let entities =
            self.core.as_ref().filter(|_| self.is_complete).map(CoreSnapshot::entity_count);
        f.debug_struct("Snapshot").field("entities", &entities).finish_non_exhaustive()
    }
}
