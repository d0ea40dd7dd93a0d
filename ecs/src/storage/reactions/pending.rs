//! Work that waits: queued commands, the ids that they have reserved, and the reactions to an edit.

use alloc::vec::Vec;
use core::mem;
use core::num::NonZeroUsize;
use core::ops::Deref;

use super::arrival::Arrival;
use super::requirements::Offer;
use crate::access::Phases;
use crate::entity::{BLOCK, Located, Slot};
use crate::storage::buffers::CommandStack;

/// Work that an edit has caused, and that is done before the edit returns.
#[derive(Default)]
pub(crate) struct Reactions {
    /// What is to be announced next.
    pub(super) changes: Vec<Change>,
    /// The entities that the edit despawns, parents first.
    pub(crate) doomed: EntitySet,
    /// The requirements of one entity, and room for comparing them.
    pub(super) offers: Vec<Offer>,
    pub(super) reached: Vec<usize>,
    pub(crate) commands: CommandStack,
    pub(crate) applying: Option<Applying>,
    /// The hook's component or the observer that ran last, to blame a runaway chain on.
    pub(super) culprit: &'static str,
    pub(crate) arrival: Option<Arrival>,
    pub(crate) flush: Flush,
}

/// Something that happens to one value.
#[derive(Clone, Copy)]
pub(super) struct Change {
    pub(super) at: Located,
    pub(super) component: usize,
    /// Its turn among the changes of this component.
    pub(super) rank: u32,
    pub(super) phases: Phases,
    /// False if `on_replace` has dealt with it.
    pub(super) needs_hook: bool,
}

impl Change {
    pub(super) fn gain(at: Located, component: usize, rank: u32) -> Self {
        Self { rank, ..Self::new(at, component, Phases::GAIN) }
    }

    pub(super) fn new(at: Located, component: usize, phases: Phases) -> Self {
        Self { at, component, rank: 0, phases, needs_hook: true }
    }
}

/// Says that the commands of hooks are being applied.
#[derive(Clone, Copy)]
pub(crate) struct Applying {
    /// Where the world lies. A command may move it out.
    pub(crate) world: NonZeroUsize,
    /// How many calls are doing so, one inside the other.
    pub(super) nesting: u32,
    /// That of the command that is running.
    pub(super) generation: u32,
}

impl Reactions {
    pub(crate) fn preallocate(&mut self, entities: usize, components: usize, bytes: usize) {
        self.changes.reserve(4 * components);
        self.offers.reserve(components);
        self.reached.reserve(components);
        self.doomed.list.reserve_exact(entities);
        self.doomed.marks.reserve_exact(entities.div_ceil(BLOCK));
        self.commands = CommandStack::new(Some(bytes));
    }

    pub(crate) fn shrink_to_fit(&mut self) {
        self.changes.shrink_to_fit();
        self.doomed = EntitySet::default();
        self.commands.shrink_to_fit();
    }
}

/// Entities in the order they were added. None may move meanwhile.
#[derive(Default)]
pub(crate) struct EntitySet {
    list: Vec<Located>,
    marks: Vec<u64>,
}

impl EntitySet {
    #[inline]
    pub(crate) fn insert(&mut self, at: Located) {
        if !self.contains(at.slot) {
            self.marks.resize(self.marks.len().max(at.slot.block() + 1), 0);
            self.marks[at.slot.block()] |= at.slot.bit();
            self.list.push(at);
        }
    }

    #[inline]
    pub(crate) fn contains(&self, slot: Slot) -> bool {
        self.marks.get(slot.block()).is_some_and(|marks| marks & slot.bit() != 0)
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<Located> {
        self.list.pop().inspect(|at| self.marks[at.slot.block()] &= !at.slot.bit())
    }

    pub(crate) fn clear(&mut self) {
        while self.pop().is_some() {}
    }
}

impl Deref for EntitySet {
    type Target = [Located];

    fn deref(&self) -> &[Located] {
        &self.list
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
