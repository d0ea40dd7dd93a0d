//! Work that waits: queued commands, the ids that they have reserved, and the reactions to an edit.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::mem;
use core::num::NonZeroUsize;

use crate::entity::Entity;
use crate::storage::buffers::Queue;

/// Work that an edit has caused, and that is done before the edit returns.
#[derive(Default)]
pub(crate) struct Reactions {
    /// New values whose requirements and hooks are still due.
    pub(crate) inserted: VecDeque<(usize, Entity)>,
    /// Entities that a cascade has reached.
    pub(crate) cascades: Vec<Entity>,
    /// What hooks have queued, and an empty queue to trade places with it.
    pub(crate) commands: Queue,
    pub(crate) spare_commands: Queue,
    /// Where the world lies while those of hooks are applied. One of them may move it out.
    pub(crate) applying_at: Option<NonZeroUsize>,
    pub(crate) flush: Flush,
}

impl Reactions {
    pub(crate) fn shrink_to_fit(&mut self) {
        self.inserted.shrink_to_fit();
        self.cascades.shrink_to_fit();
        self.commands.shrink_to_fit();
        self.spare_commands.shrink_to_fit();
    }
}

/// The state of the innermost queue that is being applied, which the world does not hold meanwhile.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Flush {
    #[default]
    Idle,
    Running,
    /// A command has restored or loaded the world, so the handles in the rest name other entities.
    Void,
}

impl Flush {
    /// Returns the state of the flush around this one.
    pub(crate) fn begin(&mut self) -> Self {
        mem::replace(self, Self::Running)
    }

    pub(crate) fn end(&mut self, outer: Self) {
        if *self != Self::Void || outer == Self::Idle {
            *self = outer;
        }
    }
}
