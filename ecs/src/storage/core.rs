//! A world without its types.

use alloc::vec::Vec;
use core::any::Any;
use core::mem;
use core::ptr::NonNull;

use super::buffers::Queue;
use super::capacity::Capacity;
use super::clock::Clock;
use super::column::{Column, Edit};
use super::entities::{Allocator, Entities};
use super::info::WorldInfo;
use super::memory::RegionBuilder;
use super::reactions::Flush;
use super::reactions::Reactions;
use crate::entity::{BLOCK, Entity};
use crate::error::Error;
use crate::storage::buffers::Buffer;
use crate::util::bits::Ones;
use crate::util::guard::finish_despite_panic;

/// Entities and columns. The columns are an array in a typed world, and a slice to erased code.
#[repr(C)]
pub struct Core<Columns: ?Sized = [Column]> {
    pub(crate) entities: Entities,
    pub(crate) allocator: Allocator,
    pub(crate) clock: Clock,
    pub(crate) info: &'static WorldInfo,
    /// A queue for each system of the running schedule that has commands, in written order.
    pub(crate) queues: Vec<Queue>,
    command_bytes: Option<usize>,
    pub(crate) reactions: Reactions,
    /// Whether the commands of hooks will be dropped, as they are during a load.
    pub(crate) drops_commands: bool,
    /// The components that are relations.
    pub(crate) relations: Vec<usize>,
    /// The blocks and slots that the last batch spawn filled.
    pub(crate) batch: Vec<(usize, u64)>,
    pub(crate) columns: Columns,
}

impl<Columns> Core<Columns> {
    pub(crate) fn new(info: &'static WorldInfo, columns: Columns) -> Self {
        Self {
            entities: Entities::new(info.components.len(), info.rollback),
            allocator: Allocator::new(),
            clock: Clock::START,
            info,
            queues: Vec::new(),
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
    pub(crate) fn preallocate(&mut self, capacity: Capacity) {
        assert!(self.allocator.block_count() == 0);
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
            self.reactions.cascades.reserve_exact(capacity.entities);
        }
        RegionBuilder::run(|builder| {
            self.entities.preallocate(blocks, builder);
            self.allocator.preallocate(capacity.entities, builder);
            for column in &mut self.columns {
                column.preallocate(capacity.entities, &self.clock, builder);
            }
        });
    }

    /// Frees the columns that have gone out of use, so that memory does not grow as kinds come and
    /// go. It is called only after a column came into use, so a steady state frees nothing.
    #[cold]
    pub(crate) fn sweep(&mut self) {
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
        let index = self.allocator.take(kind)? as usize;
        self.entities.mark_alive(index / BLOCK, 1 << (index % BLOCK), 1);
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
    pub(crate) fn queues(&mut self, count: usize) -> *mut Queue {
        while self.queues.len() < count {
            self.queues.push(Queue::new(self.command_bytes));
        }
        self.queues.as_mut_ptr()
    }

    /// Where `value` points, if it is a relation that `source` may hold. A new entity is `None`.
    ///
    /// The link is made to this answer: a value that is asked again could give another.
    pub(crate) fn check_link(
        &self,
        component: usize,
        source: Option<Entity>,
        value: &dyn Any,
    ) -> Result<Option<Entity>, Error> {
        let column = &self.columns[component];
        let Some(relation) = column.info().relation() else { return Ok(None) };
        let target = (relation.target)(value);
        self.check_alive(target)?;
        let Some(entity) = source else { return Ok(Some(target)) };
        let cycles = column.relations().map_or(entity == target, |r| r.would_cycle(entity, target));
        if cycles { Err(Error::Cycle { entity, target }) } else { Ok(Some(target)) }
    }

    /// Drops the components of a live entity and frees its slot. Runs no user code but `Drop`.
    #[inline]
    pub(super) fn destroy(&mut self, entity: Entity) {
        let block = entity.block();
        let reusable = self.entities.kill(entity);
        self.allocator.release(block, reusable);
        finish_despite_panic(self, |core| {
            let mut components = core.entities.components_in(block);
            while let Some(component) = components.next(&core.entities) {
                let column = &mut core.columns[component];
                column.discard(entity, &core.clock);
                if column.mask(block) == 0 {
                    core.entities.forget_component(block, component);
                    if column.is_empty() && core.entities.take_new_column() {
                        core.sweep();
                    }
                }
            }
        });
    }

    /// Whether commands are queued. They are closures, which cannot be copied.
    pub(crate) fn has_commands(&self) -> bool {
        self.is_applying_hook_commands() || self.has_queued_commands()
    }

    pub(crate) fn is_applying_hook_commands(&self) -> bool {
        self.reactions.applying_at == Some(NonNull::from(self).addr())
    }

    fn has_queued_commands(&self) -> bool {
        !self.reactions.commands.is_empty() || self.queues.iter().any(|queue| !queue.is_empty())
    }

    /// Drops the commands of systems and hooks, as after a panic.
    #[cold]
    pub(crate) fn discard_commands(&mut self) {
        self.cancel_reservations_since(&[]);
        finish_despite_panic(self, |core| {
            core.reactions.commands.discard();
            core.queues.iter_mut().for_each(Queue::discard);
        });
    }

    pub(crate) fn discard_hook_commands(&mut self) {
        self.cancel_reservations_since(&[]);
        self.reactions.commands.discard();
    }

    /// Drops all that waits, since its handles are about to name other entities.
    pub(crate) fn abandon_pending_work(&mut self) {
        if self.reactions.flush == Flush::Running {
            self.reactions.flush = Flush::Void;
        }
        // The commands that are being applied may have reserved slots too.
        if self.has_queued_commands() || self.reactions.flush == Flush::Void {
            self.discard_commands();
        }
        self.reactions.inserted.clear();
        self.reactions.cascades.clear();
    }

    /// Brings a reserved entity to life. False if the reservation no longer stands.
    pub(crate) fn create_reserved(&mut self, entity: Entity) -> bool {
        let block = entity.block();
        self.entities.cover(self.allocator.block_count());
        let is_reserved =
            self.entities.is_current(entity) && self.unoccupied(block) & entity.bit() != 0;
        if is_reserved {
            self.entities.mark_alive(block, entity.bit(), 1);
        }
        is_reserved
    }

    /// The slots that are reserved or retired.
    pub(crate) fn unoccupied(&self, block: usize) -> u64 {
        self.allocator.existing(block) & !self.allocator.free(block) & !self.entities.alive(block)
    }

    /// Frees the reserved slots but those in `before`, by block, and makes their handles stale.
    pub(crate) fn cancel_reservations_since(&mut self, before: &[u64]) {
        self.entities.cover(self.allocator.block_count());
        for block in 0..self.allocator.block_count() {
            let new = self.unoccupied(block) & !before.get(block).unwrap_or(&0);
            for index in Ones(new).map(|slot| block * BLOCK + slot) {
                if !self.entities.is_retired(index) {
                    let reusable = self.entities.void(self.entities.handle(index));
                    self.allocator.release(block, reusable);
                }
            }
        }
    }

    /// The queue that hooks record in.
    pub(crate) fn hook_commands(core: NonNull<Self>) -> *mut Queue {
        core.as_ptr().cast::<Queue>().wrapping_byte_add(mem::offset_of!(Self, reactions.commands))
    }

    /// For each block, the slots that are neither free nor alive.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    pub(crate) fn reservations(&self) -> Vec<u64> {
        (0..self.allocator.block_count()).map(|block| self.unoccupied(block)).collect()
    }
}
