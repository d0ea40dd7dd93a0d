//! Putting values into a column and taking them out.

use alloc::boxed::Box;
use core::any::Any;
use core::mem::{ManuallyDrop, MaybeUninit};

use super::directory::Directory;
use super::pool::Pool;
use super::{Column, Edit, Entry};
use crate::bits::Ones;
use crate::component::{Component, Form};
use crate::entity::{BLOCK, Entity};
use crate::guard::{Guard, finish_despite_panic, run_destructor};
use crate::storage::clock::Clock;
use crate::storage::entities::Entities;
use crate::storage::info::ComponentInfo;
use crate::storage::marks::Marks;
use crate::storage::placement::Placement;

impl Column {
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

    /// Moves a value of this component into a live entity, and drops the one that it replaces.
    pub(crate) fn insert_boxed(&mut self, entity: Entity, value: Box<dyn Any>, edit: Edit<'_>) {
        let placement = &self.info.placement;
        assert!((*value).type_id() == placement.type_id && edit.entities.contains(entity));
        let value = Box::into_raw(value);
        // SAFETY: both were just checked. Afterwards the box holds the old value, or none.
        unsafe {
            if self.put(placement, entity, value.cast(), edit) {
                drop(Box::from_raw(value));
            } else {
                drop(Box::from_raw(value as *mut ManuallyDrop<dyn Any>));
            }
        }
    }

    /// Moves the next `values` into `slots` of a block, whose entities are alive and lack a `T`.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    #[inline]
    pub(in crate::storage) fn insert_run<T: Component>(
        &mut self,
        block: usize,
        slots: u64,
        values: &mut alloc::vec::IntoIter<T>,
        edit: Edit<'_>,
    ) {
        let vacant = edit.entities.alive(block) & !self.mask(block);
        assert!(self.is_of::<T>() && slots != 0 && slots & !vacant == 0);
        assert!(slots.count_ones() as usize <= values.len());
        let placement = &const { Placement::of::<T>() };
        // SAFETY: the slots are alive and vacant, and there is a value for each of them.
        unsafe {
            let entry = self.open(placement, block, edit.entities);
            if slots == !0 && matches!(placement.form, Form::Dense) {
                entry.data.cast::<T>().copy_from_nonoverlapping(values.as_slice().as_ptr(), BLOCK);
                values.take(BLOCK).for_each(core::mem::forget);
            } else {
                for (slot, value) in Ones(slots).zip(values) {
                    let value = ManuallyDrop::new(value);
                    self.fill(placement, entry, slot, (&raw const value).cast());
                }
            }
            self.commit(placement, block, slots, edit.clock.tick);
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
            entry.read(placement, entity.slot(), value.as_mut_ptr().cast());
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
    unsafe fn put(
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
                entry.swap(placement, slot, value);
                if let Some(marks) = entry.marks(placement) {
                    (*marks).changed.mark(entity.bit(), edit.clock.tick);
                }
                return true;
            }
            self.fill(placement, entry, slot, value);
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
        Entry { mask: 0, data: self.allocate(block, entities), ..entry }
    }

    fn allocate(&mut self, block: usize, entities: &Entities) -> *mut u8 {
        let placement = &self.info.placement;
        if self.directory.masks().is_empty() {
            entities.note_new_column();
        }
        self.is_idle = false;
        self.written.cover(block + 1);
        entities.note_component(block, self.component);
        let data = self.blocks.take(placement.block);
        if let Some(offset) = placement.marks_offset {
            // SAFETY: the pool always gets this layout, and all-zero marks are valid.
            unsafe { data.add(offset).cast::<Marks>().write_bytes(0, 1) };
        }
        self.directory.open(placement, block, data);
        data
    }

    /// Moves the bytes of `value` into an empty slot, which stays absent until it is committed.
    ///
    /// # Safety
    ///
    /// `entry` is of an open block, and `value` points at a value of this component.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn fill(
        &mut self,
        placement: &Placement,
        entry: Entry,
        slot: usize,
        value: *const u8,
    ) {
        // SAFETY: the caller's promise, and the pool always gets this layout.
        unsafe {
            if let Form::Sparse = placement.form {
                let packed = self.extras_mut().sparse_values.take(placement.value);
                debug_assert!(slot < BLOCK);
                entry.data.cast::<*mut u8>().add(slot).write(packed);
            }
            entry.write(placement, slot, value);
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
            *self.mask_mut(block) |= slots;
            if let Some(marks) = self.view().entry(placement, block, true).marks(placement) {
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
    pub(super) unsafe fn vacate(&mut self, placement: &Placement, entity: Entity, clock: &Clock) {
        // SAFETY: a present slot has an entry, and memory from the pools.
        unsafe {
            if let Form::Sparse = placement.form {
                let packed = self.entry(entity.block()).address(placement, entity.slot());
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
            let mask = self.mask_mut(block);
            *mask &= !entity.bit();
            if *mask == 0 {
                self.close(block);
            }
        }
    }

    /// # Safety
    ///
    /// The block is open. If its mask ends up empty, it is [closed](Self::close) next.
    #[inline(always)]
    pub(super) unsafe fn mask_mut(&mut self, block: usize) -> &mut u64 {
        debug_assert!(self.directory.is_open(block));
        // SAFETY: an open block has a mask.
        unsafe { &mut *self.directory.rows().0.add(block) }
    }

    /// Empties an open block without dropping anything.
    #[inline]
    pub(super) fn close(&mut self, block: usize) {
        if let Some(data) = self.directory.close(block) {
            self.blocks.give_back(data);
        }
    }

    /// Drops the slot's value, if it has one. The slot is absent afterwards even if that panics.
    #[inline]
    pub(in crate::storage) fn discard(&mut self, entity: Entity, clock: &Clock) {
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
        let (info, entry) = (self.info, self.entry(entity.block()));
        // SAFETY: the slot is vacated right after its value is dropped.
        unsafe {
            let _vacate = Guard::new(self, |column| column.vacate(&info.placement, entity, clock));
            drop_slot(info, entry, entity.slot());
        }
    }

    #[inline]
    pub(in crate::storage) fn is_empty(&self) -> bool {
        self.directory.is_empty()
    }

    /// Frees the memory of a column that has stayed empty since the last call.
    pub(in crate::storage) fn sweep(&mut self) {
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
pub(super) unsafe fn drop_slot(info: &ComponentInfo, entry: Entry, slot: usize) {
    if let Some(destructor) = info.destructor {
        // SAFETY: the caller's promise.
        run_destructor(move || unsafe { destructor.0(entry, slot) });
    }
}

impl Drop for Column {
    fn drop(&mut self) {
        let info = self.info;
        if info.destructor.is_none() {
            return;
        }
        finish_despite_panic(self, |column| {
            for block in 0..column.directory.masks().len() {
                let entry = column.entry(block);
                for slot in Ones(entry.mask) {
                    // SAFETY: the slot had a value, and leaves the mask first. Nothing reads the
                    // summary again.
                    unsafe {
                        *column.mask_mut(block) &= !(1 << slot);
                        drop_slot(info, entry, slot);
                    }
                }
            }
        });
    }
}
