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
use super::info::{ComponentInfo, WorldInfo};
use super::lookback::Horizon;
use super::memory::RegionBuilder;
use super::memory::Table;
use super::packing::Mover;
use super::reactions::Flush;
use super::reactions::Reactions;
use crate::entity::{BLOCK, Entity, Located, Slot};
use crate::error::Error;
use crate::storage::buffers::Buffer;
use crate::util::guard::{Guard, finish_despite_panic};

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
    /// What change filters look back to, in queries that are made of the whole world.
    pub(crate) horizon: Horizon,
    /// The components that are relations, that hold many-to-many links, and that are indexed.
    pub(crate) relations: Vec<usize>,
    pub(crate) links: Vec<usize>,
    pub(crate) indexed: Vec<usize>,
    /// Blocks and slots: those that the last batch spawn filled, or that an edit is working through.
    pub(crate) batch: Vec<(usize, u64)>,
    /// The entities that an edit is working through, where reactions may move them.
    pub(crate) handles: Vec<Entity>,
    /// The entities that packing is sorting.
    pub(super) movers: Table<Mover>,
    pub(crate) columns: Columns,
}

impl<Columns> Core<Columns> {
    pub(crate) fn new(info: &'static WorldInfo, columns: Columns) -> Self {
        Self {
            entities: Entities::new(info.components.len(), info.records_writes),
            allocator: Allocator::new(),
            clock: Clock::START,
            info,
            queues: Vec::new(),
            command_bytes: None,
            reactions: Reactions::default(),
            horizon: Horizon::default(),
            relations: components_where(info, |info| info.relation().is_some()),
            links: components_where(info, |info| info.links().is_some()),
            indexed: components_where(info, |info| {
                info.links().is_none()
                    && info.wiring.is_some_and(|wiring| wiring.new_index.is_some())
            }),
            batch: Vec::new(),
            handles: Vec::new(),
            movers: Table::new(),
            columns,
        }
    }
}

fn components_where(info: &WorldInfo, test: fn(&ComponentInfo) -> bool) -> Vec<usize> {
    (0..info.components.len()).filter(|&component| test(&info.components[component])).collect()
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
            self.handles.reserve_exact(capacity.entities);
            self.reactions.preallocate(
                capacity.entities,
                self.columns.len(),
                capacity.command_bytes,
            );
        }
        RegionBuilder::run(|builder| {
            self.entities.preallocate(blocks, builder);
            self.allocator.preallocate(capacity.entities, builder);
            for column in &mut self.columns {
                column.preallocate(capacity.entities, &self.clock, builder);
            }
            self.movers.preallocate(capacity.entities, builder);
        });
    }

    /// Frees the columns that have gone out of use, so that memory does not grow as kinds come and
    /// go. It is called only after a column came into use, so a steady state frees nothing.
    #[cold]
    pub(crate) fn sweep(&mut self) {
        if !self.is_fixed() {
            self.columns.iter_mut().for_each(Column::sweep);
        }
    }

    pub(super) fn is_fixed(&self) -> bool {
        self.command_bytes.is_some()
    }

    /// Gives back the memory that neither values nor handles need.
    pub(crate) fn shrink_to_fit(&mut self) {
        if !self.is_fixed() {
            self.columns.iter_mut().for_each(Column::compact);
            self.entities.shrink_to_fit();
            self.queues.iter_mut().for_each(Queue::shrink_to_fit);
            self.reactions.shrink_to_fit();
            (self.batch, self.handles, self.movers) = (Vec::new(), Vec::new(), Table::new());
        }
    }

    /// A column, and what it needs for an edit.
    #[inline(always)]
    pub(crate) fn edit(&mut self, component: usize) -> (&mut Column, Edit<'_>) {
        (&mut self.columns[component], Edit { entities: &self.entities, clock: &self.clock })
    }

    #[inline(always)]
    pub(crate) fn check_alive(&self, entity: Entity) -> Result<Located, Error> {
        self.entities.find(entity).ok_or(Error::NoSuchEntity(entity))
    }

    /// Makes an entity without components, among others of its kind.
    #[inline(always)]
    pub(crate) fn create(&mut self, kind: u64) -> Option<Located> {
        let slot = self.allocator.take(kind)?;
        self.entities.mark_alive(slot.block(), slot.bit(), 1);
        Some(self.entities.occupant(slot))
    }

    pub(crate) fn set_disabled(&mut self, entity: Entity, disabled: bool) -> Result<(), Error> {
        self.check_alive(entity).map(|at| self.entities.set_disabled(at.slot, disabled))
    }

    /// The components of a live entity, by index.
    pub(crate) fn components_of(&self, slot: Slot) -> impl Iterator<Item = usize> {
        let mut candidates = self.entities.components_in(slot.block());
        core::iter::from_fn(move || candidates.next(&self.entities))
            .filter(move |&component| self.columns[component].has(slot))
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
        let Some(relation) = column.info().relation() else {
            let mut outcome = Ok(None);
            if let Some(links) = column.info().links() {
                (links.view)(value)
                    .each(&mut |target, _| outcome = self.check_alive(target).and(outcome));
            }
            return outcome;
        };
        let target = (relation.target)(value);
        self.check_alive(target)?;
        let Some(entity) = source.filter(|_| !relation.allows_cycles) else {
            return Ok(Some(target));
        };
        let cycles = column.relations().map_or(entity == target, |r| r.would_cycle(entity, target));
        if cycles { Err(Error::Cycle { entity, target }) } else { Ok(Some(target)) }
    }

    /// Drops the components of a live entity and frees its slot. Runs no user code but `Drop`.
    #[inline]
    pub(crate) fn destroy(&mut self, at: Located) {
        let reusable = self.entities.kill(at.slot);
        self.allocator.release(at.slot.block(), reusable, 1);
        finish_despite_panic(self, |core| {
            core.remove_from_block(at.slot.block(), |column, edit| column.discard(at, edit.clock));
        });
    }

    /// Like [`destroy`](Self::destroy), for each of some live slots of a block, lowest first.
    pub(crate) fn destroy_all(&mut self, block: usize, slots: u64) {
        // Tracked columns record the handles, so the entities end last.
        let mut ending = Guard::new(self, |core| {
            let reusable = core.entities.kill_all(block, slots);
            core.allocator.release(block, reusable, slots.count_ones());
        });
        finish_despite_panic(&mut **ending, |core| {
            core.remove_from_block(block, |column, edit| column.discard_all(block, slots, edit));
        });
    }

    /// Whether despawning any of these entities would cause a reaction.
    pub(crate) fn is_wired(&self, block: usize, slots: u64) -> bool {
        let mut components = self.entities.components_in(block);
        let mut columns =
            core::iter::from_fn(|| components.next(&self.entities)).map(|c| &self.columns[c]);
        let is_target = |entity| {
            self.relations
                .iter()
                .any(|&component| self.forest(component).first_source(entity).is_some())
                || self
                    .links
                    .iter()
                    .any(|&component| self.columns[component].sources(entity).next().is_some())
        };
        columns.any(|column| column.info().wiring.is_some() && column.mask(block) & slots != 0)
            || !(self.relations.is_empty() && self.links.is_empty())
                && Slot::each(block, slots).any(|slot| is_target(self.entities.handle(slot)))
    }

    /// Calls `remove` with each column that has values in `block`, and tidies up after it.
    #[inline(always)]
    fn remove_from_block(&mut self, block: usize, remove: impl Fn(&mut Column, Edit<'_>)) {
        let mut components = self.entities.components_in(block);
        while let Some(component) = components.next(&self.entities) {
            let column = &mut self.columns[component];
            remove(column, Edit { entities: &self.entities, clock: &self.clock });
            if column.mask(block) == 0 {
                self.entities.forget_component(block, component);
                if column.is_empty() && self.entities.take_new_column() {
                    self.sweep();
                }
            }
        }
    }

    /// Exchanges the occupants of two different slots, with their values in the `wanted` columns.
    /// The allocator is left as it is.
    #[inline]
    pub(super) fn swap(&mut self, a: Slot, b: Slot, wanted: impl Fn(usize) -> bool) {
        let blocks = [a.block(), b.block()];
        self.entities.components_in_either(blocks, |entities, component| {
            if wanted(component) {
                let column = &mut self.columns[component];
                column.swap(a, b, entities);
                for block in blocks.into_iter().filter(|&block| column.mask(block) == 0) {
                    entities.forget_component(block, component);
                }
            }
        });
        self.entities.swap(a, b);
    }

    /// Whether commands are queued. They are closures, which cannot be copied.
    pub(crate) fn has_commands(&self) -> bool {
        !self.reactions.commands.is_empty() || self.queues.iter().any(|queue| !queue.is_empty())
    }

    /// Drops the commands of systems and hooks, as after a panic.
    #[cold]
    pub(crate) fn discard_commands(&mut self) {
        self.cancel_reservations();
        finish_despite_panic(self, |core| {
            core.reactions.commands.discard(0);
            core.queues.iter_mut().for_each(Queue::discard);
        });
    }

    pub(crate) fn discard_hook_commands(&mut self) {
        self.cancel_reservations();
        self.reactions.commands.discard(0);
    }

    /// Drops all that waits, since its handles are about to name other entities.
    pub(crate) fn abandon_pending_work(&mut self) {
        if self.reactions.flush == Flush::Running {
            self.reactions.flush = Flush::Void;
        }
        // The commands that are being applied may have reserved slots too.
        if self.has_commands() || self.reactions.flush == Flush::Void {
            self.discard_commands();
        }
    }

    /// Brings a reserved entity to life, if the reservation still stands.
    pub(crate) fn create_reserved(&mut self, entity: Entity) -> Option<Located> {
        self.entities.cover(self.allocator.block_count());
        let at = self
            .entities
            .locate(entity)
            .filter(|at| self.unoccupied(at.slot.block()) & at.slot.bit() != 0)?;
        self.entities.mark_alive(at.slot.block(), at.slot.bit(), 1);
        Some(at)
    }

    /// The slots that are reserved or retired.
    pub(crate) fn unoccupied(&self, block: usize) -> u64 {
        self.allocator.existing(block) & !self.allocator.free(block) & !self.entities.alive(block)
    }

    /// Frees the reserved slots, and makes their handles stale.
    pub(crate) fn cancel_reservations(&mut self) {
        self.entities.cover(self.allocator.block_count());
        for block in 0..self.allocator.block_count() {
            for slot in Slot::each(block, self.unoccupied(block)) {
                if !self.entities.is_retired(slot) {
                    let reusable = self.entities.invalidate(slot);
                    self.allocator.release(block, reusable, 1);
                }
            }
        }
    }

    /// The queue that hooks record in.
    pub(crate) fn hook_commands(core: NonNull<Self>) -> *mut Queue {
        core.as_ptr()
            .cast::<Queue>()
            .wrapping_byte_add(mem::offset_of!(Self, reactions.commands.queue))
    }
}
