//! Work that waits: queued commands, the ids that they have reserved, and the reactions to an edit.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;
use core::num::NonZeroUsize;
use core::ptr::NonNull;

use super::core::Core;
use super::queue::Queue;
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};
use crate::guard::finish_despite_panic;

/// Work that an edit has caused, and that is done before the edit returns.
#[derive(Default)]
pub(super) struct Reactions {
    /// New values whose requirements and hooks are still due.
    pub(super) inserted: VecDeque<(usize, Entity)>,
    /// Entities that a cascade has reached.
    pub(super) doomed: Vec<Entity>,
    /// What hooks have queued, and an empty queue to trade places with it.
    pub(super) commands: Queue,
    pub(super) spare_commands: Queue,
    /// Where the world lies while those of hooks are applied. One of them may move it out.
    pub(super) applying_at: Option<NonZeroUsize>,
    pub(super) flush: Flush,
}

/// The state of the innermost queue that is being applied, which the world does not hold meanwhile.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Flush {
    #[default]
    Idle,
    Running,
    /// A command has restored or loaded the world, so the handles in the rest name other entities.
    Void,
}

impl Flush {
    /// Returns the state of the flush around this one.
    pub(super) fn begin(&mut self) -> Self {
        mem::replace(self, Self::Running)
    }

    pub(super) fn end(&mut self, outer: Self) {
        if *self != Self::Void || outer == Self::Idle {
            *self = outer;
        }
    }
}

impl Core {
    /// Whether commands are queued. They are closures, which cannot be copied.
    pub(crate) fn has_commands(&self) -> bool {
        self.is_applying_hook_commands() || self.has_queued_commands()
    }

    pub(super) fn is_applying_hook_commands(&self) -> bool {
        self.reactions.applying_at == Some(NonNull::from(self).addr())
    }

    fn has_queued_commands(&self) -> bool {
        !self.reactions.commands.is_empty() || self.lanes.iter().any(|lane| !lane.is_empty())
    }

    /// Drops the commands of systems and hooks, as after a panic.
    #[cold]
    pub(crate) fn discard_commands(&mut self) {
        self.cancel_reservations_since(&[]);
        finish_despite_panic(self, |core| {
            core.reactions.commands.discard();
            core.lanes.iter_mut().for_each(Queue::discard);
        });
    }

    pub(super) fn discard_hook_commands(&mut self) {
        self.cancel_reservations_since(&[]);
        self.reactions.commands.discard();
    }

    /// Drops all that waits, since its handles are about to name other entities.
    pub(super) fn abandon_pending_work(&mut self) {
        if self.reactions.flush == Flush::Running {
            self.reactions.flush = Flush::Void;
        }
        // The commands that are being applied may have reserved slots too.
        if self.has_queued_commands() || self.reactions.flush == Flush::Void {
            self.discard_commands();
        }
        self.reactions.inserted.clear();
        self.reactions.doomed.clear();
    }

    /// Brings a reserved entity to life. False if the reservation no longer stands.
    pub(crate) fn redeem(&mut self, entity: Entity) -> bool {
        let block = entity.block();
        self.entities.cover(self.slots.block_count());
        let is_reserved =
            self.entities.is_current(entity) && self.unoccupied(block) & entity.bit() != 0;
        if is_reserved {
            self.entities.revive(block, entity.bit(), 1);
        }
        is_reserved
    }

    /// The slots that are reserved or retired.
    pub(super) fn unoccupied(&self, block: usize) -> u64 {
        self.slots.existing(block) & !self.slots.free(block) & !self.entities.alive(block)
    }

    /// Frees the reserved slots but those in `before`, by block, and makes their handles stale.
    pub(crate) fn cancel_reservations_since(&mut self, before: &[u64]) {
        self.entities.cover(self.slots.block_count());
        for block in 0..self.slots.block_count() {
            let new = self.unoccupied(block) & !before.get(block).unwrap_or(&0);
            for index in Ones(new).map(|slot| block * BLOCK + slot) {
                if !self.entities.is_retired(index) {
                    let reusable = self.entities.void(self.entities.handle(index));
                    self.slots.release(block, reusable);
                }
            }
        }
    }
}
