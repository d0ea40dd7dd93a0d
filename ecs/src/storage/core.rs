//! A world without its types.

use alloc::vec::Vec;

use super::capacity::Capacity;
use super::clock::Clock;
use super::column::{Column, Edit};
use super::entities::Entities;
use super::info::WorldInfo;
use super::memory::Carver;
use super::pending::Reactions;
use super::queue::Queue;
use super::slots::Slots;
use crate::entity::{BLOCK, Entity};
use crate::error::Error;

/// Entities and columns. The columns are an array in a typed world, and a slice to erased code.
#[repr(C)]
pub struct Core<Columns: ?Sized = [Column]> {
    pub(crate) entities: Entities,
    pub(crate) slots: Slots,
    pub(crate) clock: Clock,
    pub(crate) info: &'static WorldInfo,
    /// A queue for each system of the running schedule that has commands, in written order.
    pub(super) lanes: Vec<Queue>,
    command_bytes: Option<usize>,
    pub(super) reactions: Reactions,
    /// Whether the commands of hooks will be dropped, as they are during a load.
    pub(crate) drops_commands: bool,
    /// The components that are relations.
    pub(super) relations: Vec<usize>,
    /// The blocks and slots that the last batch spawn filled.
    pub(crate) batch: Vec<(usize, u64)>,
    pub(crate) columns: Columns,
}

impl<Columns> Core<Columns> {
    pub(crate) fn new(info: &'static WorldInfo, columns: Columns) -> Self {
        Self {
            entities: Entities::new(info.components.len(), info.rollback),
            slots: Slots::new(),
            clock: Clock::START,
            info,
            lanes: Vec::new(),
            command_bytes: None,
            reactions: Reactions::default(),
            drops_commands: false,
            relations: relations_of(info),
            batch: Vec::new(),
            columns,
        }
    }
}

fn relations_of(info: &WorldInfo) -> Vec<usize> {
    (0..info.components.len()).filter(|&c| info.components[c].relation().is_some()).collect()
}

impl Core {
    /// Moves every table and column of a core that was never used into one new region.
    pub(crate) fn fix(&mut self, capacity: Capacity) {
        assert!(self.slots.block_count() == 0);
        let blocks = capacity.entities.div_ceil(BLOCK);
        self.clock.events_per_frame = Some(capacity.events);
        self.command_bytes = Some(capacity.command_bytes);
        self.batch.reserve_exact(blocks);
        if self.info.components.iter().any(|component| component.wiring.is_some()) {
            self.reactions.inserted.reserve(self.columns.len());
            self.reactions.commands = Queue::new(self.command_bytes);
            self.reactions.spare_commands = Queue::new(self.command_bytes);
        }
        if !self.relations.is_empty() {
            self.reactions.doomed.reserve_exact(capacity.entities);
        }
        Carver::run(|carver| {
            self.entities.fix(blocks, carver);
            self.slots.fix(capacity.entities, carver);
            for column in &mut self.columns {
                column.fix(capacity.entities, &self.clock, carver);
            }
        });
    }

    /// Frees the columns that have gone out of use, so that memory does not grow as kinds come and
    /// go. It is called only after a column came into use, so a steady state frees nothing.
    #[cold]
    pub(super) fn sweep(&mut self) {
        let is_fixed = self.command_bytes.is_some();
        if !is_fixed {
            self.columns.iter_mut().for_each(Column::sweep);
        }
    }

    /// A column, and what it needs for an edit.
    #[inline(always)]
    pub(crate) fn edit(&mut self, component: usize) -> (&mut Column, Edit<'_>) {
        (&mut self.columns[component], Edit { entities: &self.entities, clock: &self.clock })
    }

    #[inline(always)]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<(), Error> {
        if self.entities.contains(entity) { Ok(()) } else { Err(Error::NoSuchEntity(entity)) }
    }

    /// Makes an entity without components, among others of its kind.
    #[inline(always)]
    pub(crate) fn create(&mut self, kind: u64) -> Option<Entity> {
        let index = self.slots.take(kind)? as usize;
        self.entities.revive(index / BLOCK, 1 << (index % BLOCK), 1);
        Some(self.entities.handle(index))
    }

    pub(crate) fn set_disabled(&mut self, entity: Entity, disabled: bool) -> Result<(), Error> {
        self.check_alive(entity)?;
        self.entities.set_disabled(entity, disabled);
        Ok(())
    }

    /// The components of a live entity, by index.
    pub(crate) fn components_of(&self, entity: Entity) -> impl Iterator<Item = usize> {
        let mut candidates = self.entities.components_in(entity.block());
        core::iter::from_fn(move || candidates.next(&self.entities))
            .filter(move |&component| self.columns[component].has(entity))
    }

    /// Makes sure of `count` command queues, and returns the first.
    #[inline]
    pub(crate) fn lanes(&mut self, count: usize) -> *mut Queue {
        while self.lanes.len() < count {
            self.lanes.push(Queue::new(self.command_bytes));
        }
        self.lanes.as_mut_ptr()
    }
}
