//! A world without its types.

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;

use super::clock::Clock;
use super::column::{Column, Edit};
use super::entities::Entities;
use super::info::WorldInfo;
use super::queue::Queue;
use super::region::{Carver, Region};
use super::slots::{MAX_SLOTS, Slots};
use crate::bits::Ones;
use crate::entity::{BLOCK, Entity};
use crate::error::Error;

/// The sizes of a world that allocates up front, for `with_fixed_capacity`.
///
/// ```
/// use ecs::{Capacity, Error, prelude::*};
///
/// #[derive(Component)]
/// struct Bullet(f32);
///
/// world! { struct Game { components: [Bullet] } }
///
/// let mut game = Game::with_fixed_capacity(Capacity::new(1));
/// game.spawn(Bullet(1.0));
/// let rejected = game.try_spawn(Bullet(2.0)).unwrap_err();
/// assert_eq!((rejected.error, rejected.value.0), (Error::EntitiesFull, 2.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Capacity {
    entities: usize,
    command_bytes: usize,
    events: usize,
}

impl Capacity {
    /// Room for `entities` entities, each with every component, and for 64 KiB of commands and
    /// 1,024 events.
    ///
    /// # Panics
    ///
    /// If `entities` is more than 2³² − 64, which is all that handles can address.
    pub const fn new(entities: usize) -> Self {
        assert!(entities <= MAX_SLOTS, "a world holds at most 2^32 - 64 entities");
        Self { entities, command_bytes: 64 * 1024, events: 1024 }
    }

    /// Sets how much each system can queue between flushes. A command takes about 24 bytes
    /// beside the components that it carries.
    pub const fn command_bytes(self, command_bytes: usize) -> Self {
        Self { command_bytes, ..self }
    }

    /// Sets how many events of each type one frame can send.
    pub const fn events(self, events: usize) -> Self {
        Self { events, ..self }
    }
}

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
    pub(super) applying_commands: bool,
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
    /// Moves every table and column into one new region.
    ///
    /// # Safety
    ///
    /// No entity was ever spawned, and the region outlives `self`.
    pub(crate) unsafe fn fix(&mut self, capacity: Capacity) -> Region {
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
        let mut carve = |region| {
            let mut carver = Carver::new(region);
            // SAFETY: the caller's promise.
            unsafe {
                self.entities.fix(blocks, &mut carver);
                self.slots.fix(capacity.entities, &mut carver);
                for column in &mut self.columns {
                    column.fix(capacity.entities, &self.clock, &mut carver);
                }
            }
            carver.used()
        };
        let region = Region::new(carve(None));
        carve(Some(&region));
        region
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

    /// Frees the slots whose spawn commands were discarded, and makes their handles stale.
    pub(super) fn cancel_reservations(&mut self) {
        self.entities.cover(self.slots.block_count());
        for block in 0..self.slots.block_count() {
            for index in Ones(self.unoccupied(block)).map(|slot| block * BLOCK + slot) {
                if !self.entities.is_retired(index) {
                    let reusable = self.entities.void(self.entities.handle(index));
                    self.slots.release(block, reusable);
                }
            }
        }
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

    /// The queue that hooks record in.
    pub(crate) fn hook_commands(core: NonNull<Self>) -> *mut Queue {
        // SAFETY: only an address is computed, within the core.
        unsafe { &raw mut (*core.as_ptr()).reactions.commands }
    }
}

/// An exclusive borrow of a whole world whose type is not known.
pub struct RawWorld<'w> {
    /// The core comes first in its world, so this is the world's address too, and may reach it.
    pub(crate) core: NonNull<Core>,
    /// The struct of resources and event channels.
    pub(crate) shared: NonNull<u8>,
    borrow: PhantomData<&'w mut ()>,
}

impl RawWorld<'_> {
    /// # Safety
    ///
    /// Both pointers derive from one exclusive borrow of a world, which outlasts the result.
    #[inline(always)]
    pub(crate) unsafe fn new(core: NonNull<Core>, shared: NonNull<u8>) -> Self {
        Self { core, shared, borrow: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn reborrow(&mut self) -> RawWorld<'_> {
        RawWorld { ..*self }
    }
}

impl Deref for RawWorld<'_> {
    type Target = Core;

    #[inline(always)]
    fn deref(&self) -> &Core {
        // SAFETY: the world is borrowed for as long as `self` lives.
        unsafe { self.core.as_ref() }
    }
}

impl DerefMut for RawWorld<'_> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Core {
        // SAFETY: the world is borrowed exclusively for as long as `self` lives.
        unsafe { self.core.as_mut() }
    }
}
