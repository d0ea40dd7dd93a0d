//! The values of one component, addressed by slot.

mod mirror;

use alloc::boxed::Box;
use core::mem::MaybeUninit;
use core::ptr::{self, NonNull};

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
use crate::bits::Ones;
use crate::component::{Component, Form, Indexed};
use crate::entity::{BLOCK, Entity};
use crate::guard::{Guard, finish_despite_panic};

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

    /// Moves `value` in, and returns the value that it replaces.
    ///
    /// # Safety
    ///
    /// This is `T`'s column, and `entity` is alive.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn insert<T: Component>(
        &mut self,
        entity: Entity,
        value: T,
        edit: Edit<'_>,
    ) -> Option<T> {
        let mut value = MaybeUninit::new(value);
        // SAFETY: the caller's promise. After a replacement `value` holds the old value.
        unsafe {
            let replaced =
                self.put(&const { Placement::of::<T>() }, entity, value.as_mut_ptr().cast(), edit);
            if replaced { Some(value.assume_init()) } else { None }
        }
    }

    /// Moves the slot's value out.
    ///
    /// # Safety
    ///
    /// This is `T`'s column.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn remove<T: Component>(
        &mut self,
        entity: Entity,
        clock: &Clock,
    ) -> Option<T> {
        let placement = &const { Placement::of::<T>() };
        // SAFETY: the caller's promise.
        let entry = unsafe { self.view().entry(placement, entity.block(), false) };
        if entry.mask & entity.bit() == 0 {
            return None;
        }
        let mut value = MaybeUninit::<T>::uninit();
        // SAFETY: the slot has a `T`, which `vacate` forgets.
        unsafe {
            placement.read(entry.data, entity.slot(), value.as_mut_ptr().cast());
            self.vacate(placement, entity, clock);
            Some(value.assume_init())
        }
    }

    /// Moves the bytes of `value` in. If the slot had a value, leaves that in `value` and returns
    /// true.
    ///
    /// # Safety
    ///
    /// `entity` is alive, and `value` points at a value of this component.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn put(
        &mut self,
        placement: &Placement,
        entity: Entity,
        value: *mut u8,
        edit: Edit<'_>,
    ) -> bool {
        debug_assert!(edit.entities.contains(entity));
        let (block, slot) = (entity.block(), entity.slot());
        // SAFETY: `open` gives the block memory, and a slot has a value exactly if its bit is set.
        unsafe {
            let entry = self.open(placement, block, edit.entities);
            if entry.mask & entity.bit() != 0 {
                self.touch(block);
                placement.swap(entry.data, slot, value);
                if let Some(marks) = placement.marks(entry.data) {
                    (*marks).changed.mark(entity.bit(), edit.clock.tick);
                }
                return true;
            }
            self.fill(placement, entry.data, slot, value);
            self.commit(placement, block, entity.bit(), edit.clock.tick);
        }
        false
    }

    /// Prepares for `blocks` more blocks to be opened.
    pub(crate) fn expect(&mut self, blocks: usize) {
        self.blocks.expect(self.info.placement.block, blocks);
    }

    /// Gives the block memory if it has none.
    ///
    /// # Safety
    ///
    /// A value is committed to the block before the column is used in any other way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn open(
        &mut self,
        placement: &Placement,
        block: usize,
        entities: &Entities,
    ) -> Entry {
        // SAFETY: the placement is the column's.
        let entry = unsafe { self.view().entry(placement, block, false) };
        if entry.mask != 0 {
            return entry;
        }
        debug_assert_eq!(placement.block, self.info.placement.block);
        Entry { mask: 0, data: self.allocate(block, entities) }
    }

    fn allocate(&mut self, block: usize, entities: &Entities) -> *mut u8 {
        let placement = &self.info.placement;
        if self.directory.masks().is_empty() {
            entities.note_new_column();
        }
        self.is_idle = false;
        self.written.cover(block + 1);
        entities.note_component(block, self.component);
        // SAFETY: the pool always gets this layout, and all-zero marks are valid.
        let data = unsafe {
            let data = self.blocks.take(placement.block).as_ptr();
            if let Some(marks) = placement.marks(data) {
                marks.write_bytes(0, 1);
            }
            data
        };
        self.directory.open(placement, block, data);
        data
    }

    /// Moves the bytes of `value` into an empty slot, which stays absent until it is committed.
    ///
    /// # Safety
    ///
    /// `data` is the memory of an open block, and `value` points at a value of this component.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn fill(
        &mut self,
        placement: &Placement,
        data: *mut u8,
        slot: usize,
        value: *const u8,
    ) {
        // SAFETY: the caller's promise, and the pool always gets this layout.
        unsafe {
            if let Form::Sparse = placement.form {
                let packed = self.extras_mut().sparse_values.take(placement.value);
                data.cast::<NonNull<u8>>().add(slot).write(packed);
            }
            placement.write(data, slot, value);
        }
    }

    /// Makes filled slots present.
    ///
    /// # Safety
    ///
    /// `slots` of the open `block` have been filled, and belong to live entities.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn commit(
        &mut self,
        placement: &Placement,
        block: usize,
        slots: u64,
        tick: u64,
    ) {
        debug_assert!(self.mask(block) & slots == 0 && slots != 0);
        self.touch(block);
        // SAFETY: an open block has an entry and memory.
        unsafe {
            *self.directory.mask_mut(block) |= slots;
            if let Some(marks) = placement.marks(self.view().entry(placement, block, true).data) {
                (*marks).added.mark(slots, tick);
                (*marks).changed.mark(slots, tick);
            }
        }
    }

    /// Makes the slot absent without dropping its value.
    ///
    /// # Safety
    ///
    /// The slot is present.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn vacate(&mut self, placement: &Placement, entity: Entity, clock: &Clock) {
        // SAFETY: a present slot has an entry, and memory from the pools.
        unsafe {
            if let Form::Sparse = placement.form {
                let data = self.entry(entity.block()).data;
                let packed = data.cast::<NonNull<u8>>().add(entity.slot()).read();
                self.extras_mut().sparse_values.give_back(packed);
            }
            self.clear_bit(entity);
        }
        if placement.marks_offset.is_some() {
            self.extras_mut().removals.outbox(clock).events.push_back(entity);
        }
    }

    /// # Safety
    ///
    /// The slot is present.
    #[inline(always)]
    unsafe fn clear_bit(&mut self, entity: Entity) {
        debug_assert!(self.has(entity));
        let block = entity.block();
        self.touch(block);
        // SAFETY: a present slot has an entry, a summary bit, and memory from the pool.
        unsafe {
            let mask = self.directory.mask_mut(block);
            *mask &= !entity.bit();
            if *mask == 0 {
                self.close(block);
            }
        }
    }

    /// Empties an open block without dropping anything.
    #[inline]
    fn close(&mut self, block: usize) {
        if let Some(data) = self.directory.close(block) {
            // SAFETY: the memory is from this pool, and the directory has let go of it.
            unsafe { self.blocks.give_back(data) };
        }
    }

    /// Drops the slot's value, if it has one. The slot is absent afterwards even if that panics.
    #[inline]
    pub(super) fn discard(&mut self, entity: Entity, clock: &Clock) {
        if self.has(entity) {
            // SAFETY: the slot is present.
            unsafe {
                if self.is_inert {
                    self.clear_bit(entity)
                } else {
                    self.drop_and_vacate(entity, clock)
                }
            }
        }
    }

    /// # Safety
    ///
    /// The slot is present.
    unsafe fn drop_and_vacate(&mut self, entity: Entity, clock: &Clock) {
        let (info, data) = (self.info, self.entry(entity.block()).data);
        // SAFETY: the slot is vacated right after its value is dropped.
        unsafe {
            let _vacate = Guard::new(self, |column| column.vacate(&info.placement, entity, clock));
            drop_slot(info, data, entity.slot());
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.directory.is_empty()
    }

    /// Frees the memory of a column that has stayed empty since the last call. It is not fixed.
    pub(super) fn sweep(&mut self) {
        if self.is_idle {
            (self.directory, self.blocks) = (Directory::new(), Pool::new());
            if let Some(extras) = &mut self.extras {
                extras.sparse_values = Pool::new();
            }
        }
        self.is_idle = self.is_empty();
    }

    /// Drops every value.
    pub(crate) fn clear(&mut self, edit: Edit<'_>) {
        finish_despite_panic(self, |column| {
            let mut start = 0;
            while let Some(block) = column.directory.next_occupied(start) {
                for slot in Ones(column.mask(block)) {
                    column.discard(edit.entities.handle(block * BLOCK + slot), edit.clock);
                }
                start = block + 1;
            }
        });
    }
}

/// # Safety
///
/// The slot of this block of `info`'s component holds a value, which is not used again.
#[inline]
unsafe fn drop_slot(info: &ComponentInfo, data: *mut u8, slot: usize) {
    let Some(drop_value) = info.drop_value else { return };
    // SAFETY: the caller's promise.
    unsafe {
        match info.drop_fields {
            Some(drop_fields) => drop_fields(data, slot),
            None => drop_value(info.placement.address(data, slot)),
        }
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        let info = self.info;
        if info.drop_value.is_none() {
            return;
        }
        finish_despite_panic(self, |column| {
            for block in 0..column.directory.masks().len() {
                let Entry { mask, data } = column.entry(block);
                for slot in Ones(mask) {
                    // SAFETY: the slot had a value, and leaves the mask first. Nothing reads the
                    // summary again.
                    unsafe {
                        *column.directory.mask_mut(block) &= !(1 << slot);
                        drop_slot(info, data, slot);
                    }
                }
            }
        });
    }
}
