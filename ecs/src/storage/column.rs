//! The values of one component, addressed by slot.

mod edit;
mod mirror;

use alloc::boxed::Box;
use core::ptr;

use super::channel::Channel;
use super::clock::Clock;
use super::directory::{ColumnView, Directory, Entry};
use super::entities::Entities;
use super::index::{Index, ValueIndex};
use super::info::{ComponentInfo, WorldInfo};
use super::placement::Placement;
use super::pool::Pool;
use super::region::Carver;
use super::relations::Relations;
use super::written::{Written, WrittenView};
use crate::component::{Component, Form, Indexed};
use crate::entity::{BLOCK, Entity};

/// What a column needs from its world to insert or remove a value.
#[derive(Clone, Copy)]
pub(crate) struct Edit<'w> {
    pub(crate) entities: &'w Entities,
    pub(crate) clock: &'w Clock,
}

/// The parts that only some columns need.
pub(super) struct Extras {
    sparse_values: Pool,
    removals: Channel<Entity>,
    pub(super) relations: Relations,
    pub(super) index: Option<Box<dyn Index>>,
}

/// A type-erased column. Only live entities have values in it, and a value never moves.
///
/// Methods that take a `Placement` must be given the column's own.
pub struct Column {
    directory: Directory,
    blocks: Pool,
    written: Written,
    extras: Option<Box<Extras>>,
    info: &'static ComponentInfo,
    component: usize,
    /// Whether removing a value is no more than clearing its bit.
    is_inert: bool,
    /// Whether it has been empty since the last [`sweep`](Self::sweep).
    is_idle: bool,
}

impl Column {
    pub(crate) fn new(component: usize, world: &'static WorldInfo) -> Self {
        let (info, written) = (&world.components[component], Written::new(world.rollback));
        let is_inert = info.drop_value.is_none()
            && info.placement.marks_offset.is_none()
            && !matches!(info.placement.form, Form::Sparse);
        let (directory, blocks) = (Directory::new(), Pool::new());
        Self { directory, blocks, written, extras: None, info, component, is_inert, is_idle: false }
    }

    /// Takes room for a value in every slot from the carver's region.
    ///
    /// # Safety
    ///
    /// The column is empty, and the region outlives it.
    pub(super) unsafe fn fix(&mut self, slots: usize, clock: &Clock, carver: &mut Carver<'_>) {
        let (placement, blocks) = (&self.info.placement, slots.div_ceil(BLOCK));
        // SAFETY: the caller's promise, and these are the layouts that the pools always get.
        unsafe {
            self.directory.fix(placement, blocks, carver);
            self.written.fix(blocks, carver);
            self.blocks.fix(placement.block, blocks, carver);
            if let Form::Sparse = placement.form {
                self.extras_mut().sparse_values.fix(placement.value, slots, carver);
            }
            if self.info.relation().is_some() {
                self.extras_mut().relations.fix(slots, carver);
            }
        }
        if placement.marks_offset.is_some() {
            self.extras_mut().removals.outbox(clock);
        }
    }

    #[inline(always)]
    pub(crate) fn info(&self) -> &'static ComponentInfo {
        self.info
    }

    #[inline(always)]
    pub(crate) fn view(&self) -> ColumnView {
        self.directory.view()
    }

    #[inline(always)]
    pub(crate) fn written(&self) -> WrittenView {
        self.written.view()
    }

    /// Records that the block's mask or values may have changed.
    #[inline(always)]
    pub(crate) fn touch(&self, block: usize) {
        // SAFETY: the flags cannot move while `self` is borrowed.
        unsafe { self.written().touch(block) };
    }

    #[inline(always)]
    pub(crate) fn mask(&self, block: usize) -> u64 {
        // SAFETY: the tables cannot move while `self` is borrowed.
        unsafe { self.view().mask(block, false) }
    }

    #[inline(always)]
    pub(crate) fn entry(&self, block: usize) -> Entry {
        // SAFETY: as above.
        unsafe { self.view().entry(&self.info.placement, block, false) }
    }

    /// Whether the entity's slot has a value. The generation is not looked at.
    #[inline(always)]
    pub(crate) fn has(&self, entity: Entity) -> bool {
        self.mask(entity.block()) & entity.bit() != 0
    }

    /// The block in which `entity` has a value, unless the handle is stale.
    ///
    /// # Safety
    ///
    /// This is `T`'s column.
    #[inline(always)]
    pub(crate) unsafe fn find<T: Component>(
        &self,
        entity: Entity,
        entities: &Entities,
    ) -> Option<Entry> {
        // SAFETY: the caller's promise.
        let entry =
            unsafe { self.view().entry(&const { Placement::of::<T>() }, entity.block(), false) };
        if entry.mask & entity.bit() != 0 && entities.is_current(entity) {
            Some(entry)
        } else {
            None
        }
    }

    /// The address of the slot's value, which must be stored in one piece.
    pub(crate) fn address(&self, entity: Entity) -> Option<*const u8> {
        let (placement, data) = (&self.info.placement, self.entry(entity.block()).data);
        assert!(!matches!(placement.form, Form::Fields(_)));
        // SAFETY: the slot has a value.
        self.has(entity).then(|| unsafe { placement.address(data, entity.slot()) }.cast_const())
    }

    /// The number of values.
    pub(crate) fn len(&self) -> usize {
        self.directory.masks().iter().map(|mask| mask.count_ones() as usize).sum()
    }

    /// The memory held for values, masks and links.
    pub(crate) fn bytes(&self) -> usize {
        let extras =
            self.extras.as_ref().map_or(0, |e| e.sparse_values.bytes() + e.relations.bytes());
        self.directory.bytes() + self.blocks.bytes() + extras
    }

    pub(super) fn extras_mut(&mut self) -> &mut Extras {
        let new_index = self.info.wiring.and_then(|wiring| wiring.new_index);
        self.extras.get_or_insert_with(|| {
            Box::new(Extras {
                sparse_values: Pool::new(),
                removals: Channel::new(Channel::<Entity>::DEFAULT_KEEP),
                relations: Relations::new(),
                index: new_index.map(|new_index| new_index()),
            })
        })
    }

    pub(crate) fn removals(&self) -> Option<&Channel<Entity>> {
        Some(&self.extras.as_ref()?.removals)
    }

    pub(crate) fn relations(&self) -> Option<&Relations> {
        Some(&self.extras.as_ref()?.relations)
    }

    /// # Safety
    ///
    /// This is `T`'s column.
    pub(crate) unsafe fn index<T: Indexed>(&self) -> Option<&ValueIndex<T>> {
        let index: &dyn Index = self.extras.as_ref()?.index.as_deref()?;
        // SAFETY: the derive wires an indexed `T` to a `ValueIndex<T>`.
        Some(unsafe { &*ptr::from_ref(index).cast() })
    }
}
