//! The values of one component, addressed by slot.

use alloc::boxed::Box;
use core::any::{Any, TypeId};
use core::mem::{self, ManuallyDrop, MaybeUninit};
use core::ptr;

use super::block::{Block, Origin};
use super::change_ticks::ChangeTicks;
use super::directory::{Directory, Tile};
use super::dirty_blocks::DirtyBlocks;
use super::layout::ColumnLayout;
use super::pool::Pool;
use crate::component::{Component, Form};
use crate::entity::{BLOCK, Entity, Located, Slot};
use crate::storage::buffers::Channel;
use crate::storage::clock::Clock;
use crate::storage::entities::Entities;
use crate::storage::info::{ComponentInfo, WorldInfo};
use crate::storage::memory::{RegionBuilder, dangling, prefetch};
use crate::storage::reactions::typed;
use crate::storage::reactions::{Index, Relations};
use crate::util::bits::Ones;
use crate::util::guard::{Guard, finish_despite_panic, run_destructor};

/// What a column needs from its world to insert or remove a value.
#[derive(Clone, Copy)]
pub(crate) struct Edit<'w> {
    pub(crate) entities: &'w Entities,
    pub(crate) clock: &'w Clock,
}

/// The parts that only some columns need.
pub(super) struct Extras {
    pub(super) sparse_values: Pool,
    pub(super) removals: Channel<Entity>,
    pub(super) relations: Relations,
    pub(super) index: Option<Box<dyn Index>>,
}

/// A type-erased column. Only live entities have values in it, and only packing moves one.
///
/// Methods that take a `ColumnLayout` must be given the column's own.
pub struct Column {
    pub(super) directory: Directory,
    pub(super) blocks: Pool,
    pub(super) dirty: DirtyBlocks,
    pub(super) extras: Option<Box<Extras>>,
    pub(super) info: &'static ComponentInfo,
    component: usize,
    /// Whether removing a value is no more than clearing its bit.
    is_inert: bool,
    /// Whether it has been empty since the last [`sweep`](Self::sweep).
    is_idle: bool,
    /// Whether rollback skips it. Peers may then differ in it, so it has no say in packing.
    pub(crate) is_skipped: bool,
}

impl Column {
    pub(crate) fn new(component: usize, world: &'static WorldInfo) -> Self {
        let (info, dirty) = (&world.components[component], DirtyBlocks::new(world.records_writes));
        let is_inert = info.destructor.is_none()
            && info.layout.marks_offset.is_none()
            && !matches!(info.layout.form, Form::Sparse);
        let (directory, blocks) = (Directory::new(), Pool::new());
        Self {
            directory,
            blocks,
            dirty,
            extras: None,
            info,
            component,
            is_inert,
            is_idle: false,
            is_skipped: false,
        }
    }

    /// Gives a column that was never used room for a value in every slot, from the builder's region.
    pub(crate) fn preallocate(&mut self, slots: usize, clock: &Clock, builder: &mut RegionBuilder) {
        let (layout, blocks) = (&self.info.layout, slots.div_ceil(BLOCK));
        self.directory.preallocate(layout, blocks, builder);
        self.dirty.preallocate(blocks, builder);
        self.blocks.preallocate(layout.block, blocks, builder);
        if let Form::Sparse = layout.form {
            self.extras_mut().sparse_values.preallocate(layout.value, slots, builder);
        }
        if self.info.relation().is_some() {
            self.extras_mut().relations.preallocate(slots, builder);
        }
        if layout.marks_offset.is_some() {
            self.extras_mut().removals.outbox(clock);
        }
    }

    #[inline(always)]
    pub(crate) fn info(&self) -> &'static ComponentInfo {
        self.info
    }

    /// Records that the block's mask or values may have changed.
    #[inline(always)]
    pub(crate) fn touch(&self, block: usize) {
        self.dirty.touch(block);
    }

    /// Like [`touch`](Self::touch), for `count` blocks.
    #[inline(always)]
    pub(crate) fn touch_all(&self, first: usize, count: usize) {
        self.dirty.touch_all(first, count);
    }

    #[inline(always)]
    pub(crate) fn tile(&self, tile: usize) -> Tile {
        self.directory.tile(tile)
    }

    #[inline(always)]
    pub(crate) fn mask(&self, block: usize) -> u64 {
        self.directory.masks().get(block).copied().unwrap_or(0)
    }

    /// Whether the slot has a value.
    #[inline(always)]
    pub(crate) fn has(&self, slot: Slot) -> bool {
        self.mask(slot.block()) & slot.bit() != 0
    }

    /// The blocks that have values, in order.
    #[inline]
    pub(crate) fn occupied_blocks(&self) -> impl Iterator<Item = usize> {
        let masks = self.directory.masks().iter().enumerate();
        masks.filter(|&(_, &mask)| mask != 0).map(|(block, _)| block)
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

    /// Moves `value` in, and returns the value that it replaces.
    ///
    /// # Safety
    ///
    /// This is `T`'s column, and `slot` is alive.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn insert<T: Component>(
        &mut self,
        slot: Slot,
        value: T,
        edit: Edit<'_>,
    ) -> Option<T> {
        let mut value = MaybeUninit::new(value);
        // SAFETY: the layout is the column's. After a replacement `value` holds the old value.
        unsafe {
            let replaced =
                self.put(&const { ColumnLayout::of::<T>() }, slot, value.as_mut_ptr().cast(), edit);
            if replaced { Some(value.assume_init()) } else { None }
        }
    }

    /// Moves a value of this component into a live slot, and drops the one that it replaces.
    pub(crate) fn insert_boxed(&mut self, slot: Slot, value: Box<dyn Any>, edit: Edit<'_>) {
        let layout = &self.info.layout;
        assert!(
            (*value).type_id() == layout.type_id
                && edit.entities.alive(slot.block()) & slot.bit() != 0
        );
        let value = Box::into_raw(value);
        // SAFETY: both were just checked. Afterwards the box holds the old value, or none.
        unsafe {
            if self.put(layout, slot, value.cast(), edit) {
                drop(Box::from_raw(value));
            } else {
                drop(Box::from_raw(value as *mut ManuallyDrop<dyn Any>));
            }
        }
    }

    /// Moves the slot's value out.
    ///
    /// # Safety
    ///
    /// This is `T`'s column.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn remove<T: Component>(&mut self, at: Located, edit: Edit<'_>) -> Option<T> {
        let slot = at.slot;
        let layout = &const { ColumnLayout::of::<T>() };
        // SAFETY: the layout is the column's.
        let entry = unsafe { self.entry_of(layout, slot.block(), false) };
        if entry.mask & slot.bit() == 0 {
            return None;
        }
        let mut value = MaybeUninit::<T>::uninit();
        // SAFETY: the slot has a `T`, which `vacate` forgets.
        unsafe {
            entry.read(layout, slot.offset(), value.as_mut_ptr().cast());
            self.vacate(layout, at, edit.clock);
            edit.entities.backlog.note_edit(slot, self);
            Some(value.assume_init())
        }
    }

    /// Moves the bytes of `value` in. If the slot had a value, leaves that in `value` and returns
    /// true.
    ///
    /// # Safety
    ///
    /// `slot` is alive, and `value` points at a value of this component.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn put(
        &mut self,
        layout: &ColumnLayout,
        slot: Slot,
        value: *mut u8,
        edit: Edit<'_>,
    ) -> bool {
        debug_assert!(edit.entities.alive(slot.block()) & slot.bit() != 0);
        let block = slot.block();
        // SAFETY: `open` gives the block memory, and a slot has a value exactly if its bit is set.
        unsafe {
            let entry = self.open(layout, block, edit.entities);
            if entry.mask & slot.bit() != 0 {
                self.touch(block);
                entry.swap(layout, slot.offset(), value);
                if let Some(marks) = entry.marks(layout) {
                    (*marks).changed.mark(slot.bit(), edit.clock.tick);
                }
                return true;
            }
            self.fill(layout, entry, slot.offset(), value);
            self.commit(layout, block, slot.bit(), edit.clock.tick);
        }
        false
    }

    /// Prepares for `blocks` more blocks to be opened.
    pub(crate) fn expect(&mut self, blocks: usize) {
        self.blocks.expect(self.info.layout.block, blocks);
    }

    /// Gives the block memory if it has none.
    ///
    /// # Safety
    ///
    /// A value is committed to the block before the column is used in any other way.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn open(
        &mut self,
        layout: &ColumnLayout,
        block: usize,
        entities: &Entities,
    ) -> Block {
        // SAFETY: the layout is the column's.
        let entry = unsafe { self.entry_of(layout, block, false) };
        if entry.mask != 0 {
            return entry;
        }
        Block { mask: 0, data: self.allocate(block, entities), ..entry }
    }

    fn allocate(&mut self, block: usize, entities: &Entities) -> *mut u8 {
        let layout = &self.info.layout;
        if self.directory.masks().is_empty() {
            entities.note_new_column();
        }
        self.is_idle = false;
        self.dirty.cover(block + 1);
        entities.note_component(block, self.component);
        let data = self.blocks.take_block(layout.block, block);
        if let Some(offset) = layout.marks_offset {
            // SAFETY: the pool always gets this layout, and all-zero marks are valid.
            unsafe { data.add(offset).cast::<ChangeTicks>().write_bytes(0, 1) };
        }
        self.directory.open(layout, block, data);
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
        layout: &ColumnLayout,
        entry: Block,
        slot: usize,
        value: *const u8,
    ) {
        // SAFETY: the block is open, the slot is empty, and the pool always gets this layout.
        unsafe {
            if let Form::Sparse = layout.form {
                let packed = self.extras_mut().sparse_values.take(layout.value);
                debug_assert!(slot < BLOCK);
                entry.data.cast::<*mut u8>().add(slot).write(packed);
            }
            entry.write(layout, slot, value);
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
        layout: &ColumnLayout,
        block: usize,
        slots: u64,
        tick: u64,
    ) {
        // SAFETY: an open block has an entry and memory.
        unsafe {
            self.set_bits(block, slots);
            if let Some(marks) = self.entry_of(layout, block, true).marks(layout) {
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
    pub(crate) unsafe fn vacate(
        &mut self,
        layout: &ColumnLayout,
        Located { entity, slot }: Located,
        clock: &Clock,
    ) {
        // SAFETY: a present slot has an entry, and memory from the pools.
        unsafe {
            if let Form::Sparse = layout.form {
                let packed = self.entry(slot.block()).address(layout, slot.offset());
                self.extras_mut().sparse_values.give_back(packed);
            }
            self.clear_bits(slot.block(), slot.bit());
        }
        if layout.marks_offset.is_some() {
            self.extras_mut().removals.outbox(clock).events.push_back(entity);
        }
    }

    /// # Safety
    ///
    /// There are some `slots`, which are present, and whose values are not used again.
    #[inline(always)]
    pub(super) unsafe fn clear_bits(&mut self, block: usize, slots: u64) {
        debug_assert!(slots != 0 && slots & !self.mask(block) == 0);
        // SAFETY: a block with present slots is open, so it has a mask.
        let mask = unsafe { &mut *self.directory.rows().0.add(block) };
        let before = mem::replace(mask, *mask & !slots);
        self.touch(block);
        if before == !0 {
            self.directory.toggle_full(block);
        }
        if before == slots {
            self.close(block);
        }
    }

    /// # Safety
    ///
    /// The block is open. There are some `slots`, which are absent, but hold values for live entities.
    #[inline(always)]
    pub(super) unsafe fn set_bits(&mut self, block: usize, slots: u64) {
        debug_assert!(self.directory.is_open(block) && slots != 0 && slots & self.mask(block) == 0);
        // SAFETY: an open block has a mask.
        let mask = unsafe { &mut *self.directory.rows().0.add(block) };
        *mask |= slots;
        if *mask == !0 {
            self.directory.toggle_full(block);
        }
        self.touch(block);
    }

    #[inline(never)]
    fn close(&mut self, block: usize) {
        if let Some(data) = self.directory.close(block) {
            self.blocks.give_back_block(data);
        }
    }

    /// Drops the slot's value, if it has one. The slot is absent afterwards even if that panics.
    #[inline]
    pub(crate) fn discard(&mut self, at: Located, clock: &Clock) {
        if self.has(at.slot) {
            // SAFETY: the slot is present.
            unsafe {
                if self.is_inert {
                    self.clear_bits(at.slot.block(), at.slot.bit())
                } else {
                    self.drop_and_vacate(at, clock)
                }
            }
        }
    }

    /// # Safety
    ///
    /// The slot is present.
    unsafe fn drop_and_vacate(&mut self, at: Located, clock: &Clock) {
        let (info, entry) = (self.info, self.entry(at.slot.block()));
        // SAFETY: the slot is vacated right after its value is dropped.
        unsafe {
            let _vacate = Guard::new(self, |column| column.vacate(&info.layout, at, clock));
            drop_slot(info, entry, at.slot.offset());
        }
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.directory.is_empty()
    }

    /// Frees the memory of a column that has stayed empty since the last call.
    pub(crate) fn sweep(&mut self) {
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
                column.discard_all(block, !0, edit);
                start = block + 1;
            }
        });
    }

    /// Drops the values in some slots of a block. After a panic, the later ones are still there.
    pub(crate) fn discard_all(&mut self, block: usize, slots: u64, edit: Edit<'_>) {
        let slots = slots & self.mask(block);
        if !self.is_skipped {
            edit.entities.backlog.note_all(block, slots);
        }
        if !self.is_inert {
            Slot::each(block, slots)
                .for_each(|slot| self.discard(edit.entities.occupant(slot), edit.clock));
        } else if slots != 0 {
            // SAFETY: the slots are present, and their values need no drop.
            unsafe { self.clear_bits(block, slots) };
        }
    }

    #[inline(always)]
    pub(crate) fn entry(&self, block: usize) -> Block {
        // SAFETY: the layout is the column's.
        unsafe { self.entry_of(&self.info.layout, block, false) }
    }

    /// # Safety
    ///
    /// `layout` is the column's, and if `is_open` then the block is, which saves a check.
    #[inline(always)]
    pub(crate) unsafe fn entry_of(
        &self,
        layout: &ColumnLayout,
        block: usize,
        is_open: bool,
    ) -> Block {
        let origin = Origin::new(&self.info.layout);
        origin.debug_check(layout);
        debug_assert!(
            self.directory.is_open(block) || !is_open && self.mask(block) == 0,
            "the block is closed"
        );
        if !is_open && block >= self.directory.masks().len() {
            return Block { mask: 0, data: ptr::null_mut(), origin };
        }
        let (masks, addresses) = self.directory.rows();
        // SAFETY: the block is in range, and has an address unless the layout has no memory.
        unsafe {
            let data = if layout.has_memory() {
                *addresses.add(block)
            } else {
                dangling(layout.block).as_ptr()
            };
            Block { mask: *masks.add(block), data, origin }
        }
    }

    /// The change ticks of a block, if it has values that are tracked.
    #[inline(always)]
    pub(crate) fn change_ticks(&self, block: usize) -> Option<&ChangeTicks> {
        let entry = Some(self.entry(block)).filter(|entry| entry.mask != 0)?;
        // SAFETY: the block has values, and `self` stays borrowed.
        Some(unsafe { &*entry.marks(&self.info.layout)? })
    }

    /// Asks the processor for the start of a block. Its own prefetcher finds the rest.
    #[inline]
    pub(crate) fn prefetch_block(&self, block: usize) {
        const MOST_LINES: usize = 16;
        // A block has as many cache lines as a value has bytes. Of fields, few may be wanted.
        if let Form::Dense = self.info.layout.form {
            prefetch(self.entry(block).data, self.info.layout.value.size().min(MOST_LINES));
        }
    }

    /// Asks the processor for a value that is about to move.
    #[inline]
    pub(crate) fn prefetch(&self, slot: Slot) {
        if self.has(slot) {
            self.entry(slot.block()).prefetch_slot(&self.info.layout, slot.offset());
        }
    }

    /// Whether this is `T`'s column.
    #[inline]
    pub(crate) fn is_of<T: 'static>(&self) -> bool {
        self.info.layout.type_id == TypeId::of::<T>()
    }

    /// The block in which the slot has a value, if it has one.
    ///
    /// # Safety
    ///
    /// This is `T`'s column.
    #[inline(always)]
    pub(crate) unsafe fn find<T: Component>(&self, slot: Slot) -> Option<Block> {
        // SAFETY: the layout is the column's, whose tables cannot move while it is borrowed.
        let entry =
            unsafe { self.entry_of(&const { ColumnLayout::of::<T>() }, slot.block(), false) };
        (entry.mask & slot.bit() != 0).then_some(entry)
    }

    /// The slot's value, which must be a `T` in one piece.
    pub(crate) fn get<T: Component>(&self, slot: Slot) -> Option<&T> {
        assert!(self.is_of::<T>());
        // SAFETY: the slot holds a `T`, and `self` stays borrowed.
        self.address(slot).map(|value| unsafe { &*value.cast() })
    }

    /// The address of the slot's value, which must be a `T` in one piece. That counts as a write.
    #[inline]
    pub(crate) fn value_to_write<T: Component>(&self, slot: Slot, tick: u64) -> Option<*mut T> {
        assert!(self.is_of::<T>());
        let value = self.address(slot)?;
        self.touch(slot.block());
        if let Some(ticks) = self.change_ticks(slot.block()) {
            ticks.changed.mark(slot.bit(), tick);
        }
        Some(value.cast_mut().cast())
    }

    #[inline]
    pub(crate) fn get_mut<T: Component>(&mut self, slot: Slot, tick: u64) -> Option<&mut T> {
        // SAFETY: the slot holds a `T`, and `self` stays borrowed exclusively.
        self.value_to_write(slot, tick).map(|value| unsafe { &mut *value })
    }

    /// Exchanges the slot's value, if there is one, with another of this component. No index is told.
    pub(crate) fn exchange(&mut self, slot: Slot, value: &mut dyn Any) {
        let layout = &self.info.layout;
        assert!((*value).type_id() == layout.type_id);
        if self.has(slot) {
            self.touch(slot.block());
            // SAFETY: both hold a value of this component.
            unsafe {
                self.entry(slot.block()).swap(layout, slot.offset(), ptr::from_mut(value).cast())
            };
        }
    }

    /// Moves a value, which must be a `T`, into a live slot.
    pub(crate) fn insert_checked<T: Component>(&mut self, slot: Slot, value: T, edit: Edit<'_>) {
        assert!(self.is_of::<T>() && edit.entities.alive(slot.block()) & slot.bit() != 0);
        // SAFETY: both were just checked.
        unsafe { self.insert(slot, value, edit) };
    }

    /// Moves the slot's value out, which must be a `T`.
    pub(crate) fn take<T: Component>(&mut self, at: Located, edit: Edit<'_>) -> Option<T> {
        assert!(self.is_of::<T>());
        // SAFETY: it is `T`'s column.
        unsafe { self.remove(at, edit) }
    }

    /// Shows `read` the slot's value, which must be a readable `T`.
    pub(crate) fn read<T: Component, R>(
        &self,
        slot: Slot,
        read: impl FnOnce(&T) -> R,
    ) -> Option<R> {
        let entry = self.readable(TypeId::of::<T>(), slot.block());
        // SAFETY: the slot holds a `T` that is readable, and `self` stays borrowed.
        self.has(slot).then(|| unsafe { entry.with_value(slot.offset(), read) })
    }

    /// Shows `read` each value in some slots of a block, until it fails. The error is that slot.
    /// The values must be readable `T`s.
    #[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
    #[inline]
    pub(crate) fn read_each<T: Component>(
        &self,
        block: usize,
        slots: u64,
        mut read: impl FnMut(&T) -> bool,
    ) -> Result<(), usize> {
        let entry = self.readable(const { TypeId::of::<T>() }, block);
        let mut left = slots & entry.mask;
        while left != 0 {
            let slot = left.trailing_zeros() as usize;
            // SAFETY: the slot holds a `T` that is readable, and `self` stays borrowed.
            if !unsafe { entry.with_value(slot, &mut read) } {
                return Err(slot);
            }
            left &= left - 1;
        }
        Ok(())
    }

    fn readable(&self, type_id: TypeId, block: usize) -> Block {
        assert!(self.info.layout.type_id == type_id && self.info.is_readable());
        self.entry(block)
    }

    /// The slot's value, if the component is indexed or a relation.
    pub(crate) fn erased(&self, slot: Slot) -> Option<&dyn Any> {
        // SAFETY: the slot holds a value of that type, and `self` stays borrowed.
        self.erased_address(slot).map(|value| unsafe { &*value })
    }

    /// The index, if there is one, beside the slot's value.
    pub(crate) fn index_and_value(
        &mut self,
        slot: Slot,
    ) -> Option<(&mut dyn Index, Option<&dyn Any>)> {
        self.info.wiring?.new_index?;
        // SAFETY: as in `erased`. Values lie apart from the index.
        let value = self.erased_address(slot).map(|value| unsafe { &*value });
        Some((self.extras_mut().index.as_deref_mut()?, value))
    }

    fn erased_address(&self, slot: Slot) -> Option<*const dyn Any> {
        Some(self.info.wiring?.as_any?(self.address(slot)?))
    }

    /// The address of the slot's value, which must be stored in one piece.
    pub(crate) fn address(&self, slot: Slot) -> Option<*const u8> {
        let (layout, entry) = (&self.info.layout, self.entry(slot.block()));
        assert!(!matches!(layout.form, Form::Fields(_)));
        // SAFETY: the slot has a value.
        self.has(slot).then(|| unsafe { entry.address(layout, slot.offset()) }.cast_const())
    }

    /// The index, which must be an `I`, unless nothing was ever put in it.
    #[inline]
    pub(crate) fn index<I: Index>(&self) -> Option<&I> {
        Some(typed(self.extras.as_ref()?.index.as_deref()?))
    }

    #[inline]
    pub(crate) fn index_mut<I: Index>(&mut self) -> &mut I {
        let index = self.extras_mut().index.as_deref_mut();
        index
            .and_then(|index| (index as &mut dyn Any).downcast_mut())
            .expect("the column has such an index")
    }

    /// Moves the entity to a position among those that have the same target.
    pub(crate) fn place(&mut self, at: Located, position: usize) {
        self.touch(at.slot.block());
        self.extras_mut().relations.place(at.entity, position);
    }

    /// Tells the index and the links of the value that the entity is about to have, and its target.
    pub(crate) fn rewire(&mut self, at: Located, new: Option<&dyn Any>, target: Option<Entity>) {
        self.reindex(at, new);
        self.relink(at.entity, target);
    }

    /// Files the entity under the value that it is about to have, if the component is indexed.
    pub(crate) fn reindex(&mut self, at: Located, new: Option<&dyn Any>) {
        if let Some((index, old)) = self.index_and_value(at.slot) {
            index.update(at.entity, old, new);
        }
    }

    /// Takes the entity out of the index, if it has a value.
    #[inline]
    pub(crate) fn unindex(&mut self, at: Located) {
        if self.has(at.slot) {
            self.reindex(at, None);
        }
    }

    /// Points the entity at the target that it is about to have, if the component is a relation.
    pub(crate) fn relink(&mut self, entity: Entity, target: Option<Entity>) {
        if self.info.relation().is_some() {
            let relations = &mut self.extras_mut().relations;
            match target {
                Some(target) => relations.link(entity, target),
                None => relations.unlink(entity),
            }
        }
    }
}

/// # Safety
///
/// The slot of this block of `info`'s component holds a value, which is not used again.
#[inline]
pub(crate) unsafe fn drop_slot(info: &ComponentInfo, entry: Block, slot: usize) {
    if let Some(destructor) = info.destructor {
        // SAFETY: the destructor is this component's, and the value is not used again.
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
                    // tiles again.
                    unsafe {
                        *column.directory.rows().0.add(block) &= !(1 << slot);
                        drop_slot(info, entry, slot);
                    }
                }
            }
        });
    }
}
