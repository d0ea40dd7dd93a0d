//! Making one core equal to another. A snapshot is a core too, so both directions are one copy.

use alloc::boxed::Box;

use super::column::Copier;
use super::core::Core;
use crate::entity::Slot;
use crate::util::guard::Guard;

/// A copy of a world's entities, and of its columns that have copiers. It keeps no indices.
pub(crate) struct CoreSnapshot {
    core: Box<Core>,
    /// By component. A relation has one.
    copiers: &'static [Option<Copier>],
    /// False after a snapshot that panicked.
    is_whole: bool,
}

impl CoreSnapshot {
    /// Starts from a core that was never used.
    pub(crate) fn new(core: Box<Core>, copiers: &'static [Option<Copier>]) -> Self {
        assert!(core.entities.block_count() == 0 && core.columns.len() == copiers.len());
        Self { core, copiers, is_whole: false }
    }

    pub(crate) fn entity_count(&self) -> usize {
        self.core.entities.len()
    }

    /// Whether the world hands out the same slots as the one that was copied.
    pub(crate) fn fits(&self, world: &Core) -> bool {
        self.core.allocator.limit() == world.allocator.limit()
    }

    /// Becomes a copy of `world`.
    pub(crate) fn snapshot(&mut self, world: &mut Core) {
        self.is_whole = false;
        world.seal(self.copiers);
        self.core.seal(self.copiers);
        self.core.clock = world.clock;
        self.core.copy_from(world, self.copiers, |_| {});
        self.is_whole = true;
    }

    /// Returns a world that [`fits`](Self::fits) to the copy, and drops its commands. A column
    /// without a copier keeps the values of the entities that are alive in both.
    pub(crate) fn restore(&self, world: &mut Core) {
        assert!(self.is_whole && self.fits(world));
        let Self { core: saved, copiers, .. } = self;
        world.abandon_pending_work();
        world.batch.clear();
        world.seal(copiers);
        // This part needs the handles that the entities have before the copy.
        let prepare = |world: &mut Core| {
            let Core { columns, entities, clock, .. } = world;
            for ((column, source), copier) in columns.iter_mut().zip(&saved.columns).zip(*copiers) {
                if copier.is_some() {
                    column.reindex_to(source, entities, &saved.entities);
                } else {
                    column.keep_survivors(entities, clock, |block| {
                        entities.survivors(&saved.entities, block)
                    });
                }
            }
            world.return_skipped(saved, copiers);
        };
        world.copy_from(saved, copiers, prepare);
        (world.clock.tick, world.clock.frame) = (saved.clock.tick, saved.clock.frame);
        if saved.clock.running_at.is_some() {
            // It may have been taken by a command, ahead of others that had reserved slots.
            world.cancel_reservations();
        }
    }
}

impl Core {
    fn seal(&mut self, copiers: &[Option<Copier>]) {
        assert!(self.columns.len() == copiers.len());
        self.entities.seal();
        for (column, _) in self.columns.iter_mut().zip(copiers).filter(|(_, c)| c.is_some()) {
            column.seal();
        }
    }

    /// Moves the values that are not copied to the slots that their entities have in `source`.
    /// The entities move too, and the copy must follow.
    fn return_skipped(&mut self, source: &Self, copiers: &[Option<Copier>]) {
        let has_moves = self.entities.is_permuted() || source.entities.is_permuted();
        if !has_moves || copiers.iter().all(Option::is_some) {
            return;
        }
        self.entities.cover(source.entities.block_count());
        // A swap stays among the blocks that differ.
        for block in 0..source.entities.block_count() {
            if self.entities.may_differ(&source.entities, block) {
                for slot in Slot::each(block, source.entities.alive(block)) {
                    let ours = self.entities.slot_of(source.entities.handle(slot).index());
                    if ours != slot {
                        self.swap(ours, slot, |component| copiers[component].is_none());
                    }
                }
            }
        }
    }

    /// Runs `prepare`, then copies what differs between two sealed cores. After `prepare`, columns
    /// without a copier must have values only for entities that are alive in `source`.
    ///
    /// If user code panics, the columns that have copiers are emptied, since they may have values
    /// for entities that do not exist.
    fn copy_from(
        &mut self,
        source: &Self,
        copiers: &[Option<Copier>],
        prepare: impl FnOnce(&mut Self),
    ) {
        let mut guard = Guard::new(self, |core| {
            for (column, _) in core.columns.iter_mut().zip(copiers).filter(|(_, c)| c.is_some()) {
                column.purge(&core.clock);
            }
        });
        let core = &mut **guard;
        prepare(core);

        core.allocator.copy_from(&source.allocator);
        core.entities.copy_from(&source.entities);

        for ((column, source), copier) in core.columns.iter_mut().zip(&source.columns).zip(copiers)
        {
            if let Some(copier) = copier {
                column.copy_from(source, copier, &core.entities, &core.clock);
            }
        }
        guard.dismiss();
    }
}
