//! Making one core equal to another. A snapshot is a core too, so both directions are one copy.

use super::core::Core;
use crate::guard::Guard;

/// How the values of one component are copied.
#[derive(Clone, Copy)]
pub struct Copier {
    /// Whether copying the bytes does what the two functions do. Always true for a component that
    /// is stored field by field.
    pub(crate) is_bitwise: bool,
    /// Makes a copy of `source`, and gives it up to `sink`.
    pub(crate) duplicate: unsafe fn(source: *const u8, sink: &mut dyn FnMut(*const u8)),
    pub(crate) assign: unsafe fn(target: *mut u8, source: *const u8),
}

impl Core {
    /// Whether commands are queued. They are closures, which cannot be copied.
    pub(crate) fn has_commands(&self) -> bool {
        self.reactions.applying_commands || self.has_queued_commands()
    }

    pub(crate) fn has_queued_commands(&self) -> bool {
        !self.reactions.commands.is_empty() || self.lanes.iter().any(|lane| !lane.is_empty())
    }

    /// Copies this world into `image`, which keeps no indices.
    ///
    /// # Safety
    ///
    /// Both cores are of one world type, and `copiers` has a row for each of its components, which
    /// for a relation is not `None`. Only this function has written to `image`.
    pub(crate) unsafe fn capture(&mut self, image: &mut Self, copiers: &[Option<Copier>]) {
        self.seal(copiers);
        image.seal(copiers);
        image.clock = self.clock;
        // SAFETY: the caller's promise, and both are sealed.
        unsafe { image.mirror(self, copiers, |_| {}) };
    }

    /// Returns this world to an image of it. A column without a copier keeps the values of the
    /// entities that are alive in both.
    ///
    /// # Safety
    ///
    /// As for [`capture`](Self::capture), whose last call on `image` returned, from a world with
    /// this one's limit of slots. No commands are queued.
    pub(crate) unsafe fn revert(&mut self, image: &Self, copiers: &[Option<Copier>]) {
        self.reactions.inserted.clear();
        self.reactions.doomed.clear();
        self.batch.clear();
        self.seal(copiers);
        // This part needs the handles that the entities have before the copy.
        let prepare = |core: &mut Self| {
            let Self { columns, entities, clock, .. } = core;
            for ((column, source), copier) in columns.iter_mut().zip(&image.columns).zip(copiers) {
                if copier.is_some() {
                    // SAFETY: both columns are of one component.
                    unsafe { column.reindex_to(source, entities, &image.entities) };
                } else {
                    column.keep_survivors(entities, clock, |block| {
                        entities.survivors(&image.entities, block)
                    });
                }
            }
        };
        // SAFETY: the caller's promise, and both are sealed.
        unsafe { self.mirror(image, copiers, prepare) };
        (self.clock.tick, self.clock.frame) = (image.clock.tick, image.clock.frame);
        if image.clock.running_at.is_some() {
            // It may have been taken by a command, ahead of others that had reserved slots.
            self.cancel_reservations();
        }
    }

    fn seal(&mut self, copiers: &[Option<Copier>]) {
        self.entities.seal();
        for (column, _) in self.columns.iter_mut().zip(copiers).filter(|(_, c)| c.is_some()) {
            column.seal();
        }
    }

    /// Runs `prepare`, then copies what differs. If user code panics, the columns that have
    /// copiers are emptied, since they may have values for entities that do not exist.
    ///
    /// # Safety
    ///
    /// As for [`capture`](Self::capture), and both cores are sealed. After `prepare`, columns
    /// without a copier have values only for entities that are alive in `source`.
    unsafe fn mirror(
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

        core.slots.mirror(&source.slots);
        core.entities.mirror(&source.entities);

        for ((column, source), copier) in core.columns.iter_mut().zip(&source.columns).zip(copiers)
        {
            if let Some(copier) = copier {
                // SAFETY: the columns and the copier are of one component, and the entities are
                // those of the source.
                unsafe { column.mirror(source, copier, &core.entities, &core.clock) };
            }
        }
        guard.dismiss();
    }
}
