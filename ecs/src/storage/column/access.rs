//! Finding a column's blocks and values: under a borrow, or through the views that queries hold.
//!
//! A `&Column` lends out values, so only code that has borrowed the whole world may ask it for one.

use core::any::{Any, TypeId};
use core::ptr;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::Column;
use super::entry::{Entry, Origin};
use crate::component::{Component, Form, Indexed};
use crate::entity::{BLOCK, Entity};
use crate::storage::entities::Entities;
use crate::storage::index::{Index, ValueIndex};
use crate::storage::memory::dangling;
use crate::storage::placement::Placement;

impl Column {
    #[inline(always)]
    pub(crate) fn view(&self) -> ColumnView {
        let (masks, addresses, summary) = self.directory.rows();
        let (blocks, origin) = (self.directory.masks().len(), Origin::new(&self.info.placement));
        ColumnView { masks, addresses, summary, blocks, origin }
    }

    #[inline(always)]
    pub(crate) fn written(&self) -> WrittenView {
        let flags = self.written.flags();
        WrittenView { flags: flags.rows(), len: flags.len() }
    }

    #[inline(always)]
    pub(crate) fn entry(&self, block: usize) -> Entry {
        // SAFETY: the tables cannot move while `self` is borrowed.
        unsafe { self.view().entry(&self.info.placement, block, false) }
    }

    /// Whether this is `T`'s column.
    #[inline]
    pub(crate) fn is_of<T: 'static>(&self) -> bool {
        self.info.placement.type_id == TypeId::of::<T>()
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

    /// The slot's value, which must be a `T` in one piece. The generation is not looked at.
    pub(crate) fn get<T: Component>(&self, entity: Entity) -> Option<&T> {
        assert!(self.is_of::<T>());
        // SAFETY: the slot holds a `T`, and `self` stays borrowed.
        self.address(entity).map(|value| unsafe { &*value.cast() })
    }

    /// The slot's value, if the component is indexed or a relation.
    pub(in crate::storage) fn erased(&self, entity: Entity) -> Option<&dyn Any> {
        // SAFETY: the slot holds a value of that type, and `self` stays borrowed.
        self.erased_address(entity).map(|value| unsafe { &*value })
    }

    /// The index, if there is one, beside the slot's value.
    pub(super) fn index_and_value(
        &mut self,
        entity: Entity,
    ) -> Option<(&mut dyn Index, Option<&dyn Any>)> {
        self.info.wiring?.new_index?;
        // SAFETY: as in `erased`. Values lie apart from the index.
        let value = self.erased_address(entity).map(|value| unsafe { &*value });
        Some((self.extras_mut().index.as_deref_mut()?, value))
    }

    fn erased_address(&self, entity: Entity) -> Option<*const dyn Any> {
        Some(self.info.wiring?.as_any?(self.address(entity)?))
    }

    /// The address of the slot's value, which must be stored in one piece.
    pub(in crate::storage) fn address(&self, entity: Entity) -> Option<*const u8> {
        let (placement, entry) = (&self.info.placement, self.entry(entity.block()));
        assert!(!matches!(placement.form, Form::Fields(_)));
        // SAFETY: the slot has a value.
        self.has(entity).then(|| unsafe { entry.address(placement, entity.slot()) }.cast_const())
    }

    /// The block's values that were added, and that were changed, after `tick`.
    pub(crate) fn news(&self, block: usize, tick: u64) -> Option<[u64; 2]> {
        let entry = Some(self.entry(block)).filter(|entry| entry.mask != 0)?;
        // SAFETY: the block has values, and `self` stays borrowed.
        let marks = unsafe { &*entry.marks(&self.info.placement)? };
        Some([&marks.added, &marks.changed].map(|stamps| stamps.since(tick) & entry.mask))
    }

    /// # Safety
    ///
    /// This is `T`'s column.
    pub(crate) unsafe fn index<T: Indexed>(&self) -> Option<&ValueIndex<T>> {
        debug_assert!(self.is_of::<T>());
        let index: &dyn Index = self.extras.as_ref()?.index.as_deref()?;
        // SAFETY: the derive wires an indexed `T` to a `ValueIndex<T>`.
        Some(unsafe { &*ptr::from_ref(index).cast() })
    }
}

/// A column's tables as a query holds them. Valid until something is inserted into the column.
#[derive(Clone, Copy)]
pub(crate) struct ColumnView {
    masks: *const u64,
    addresses: *const *mut u8,
    summary: *const u64,
    blocks: usize,
    origin: Origin,
}

// SAFETY: a view only reads masks and addresses. Its users answer for the values.
unsafe impl Send for ColumnView {}
// SAFETY: as above.
unsafe impl Sync for ColumnView {}

impl ColumnView {
    /// # Safety
    ///
    /// The view is still valid, and if `is_open` then the block is, which saves a check.
    #[inline(always)]
    pub(crate) unsafe fn mask(&self, block: usize, is_open: bool) -> u64 {
        // SAFETY: the view is valid, and the block is in range.
        unsafe {
            #[cfg(debug_assertions)]
            self.check(block, is_open);
            if is_open || block < self.blocks { *self.masks.add(block) } else { 0 }
        }
    }

    /// # Safety
    ///
    /// As for [`mask`](Self::mask), and `placement` is the column's.
    #[inline(always)]
    pub(crate) unsafe fn entry(&self, placement: &Placement, block: usize, is_open: bool) -> Entry {
        let origin = self.origin;
        origin.debug_check(placement);
        // SAFETY: the view is valid, and the block is in range.
        unsafe {
            #[cfg(debug_assertions)]
            self.check(block, is_open);
            if !is_open && block >= self.blocks {
                return Entry { mask: 0, data: ptr::null_mut(), origin };
            }
            let data = if placement.has_memory() {
                *self.addresses.add(block)
            } else {
                dangling(placement.block).as_ptr()
            };
            Entry { mask: *self.masks.add(block), data, origin }
        }
    }

    /// Which of the 64 blocks of `tile` have values.
    ///
    /// # Safety
    ///
    /// The view is still valid.
    #[inline(always)]
    pub(crate) unsafe fn summary(&self, tile: usize) -> u64 {
        // SAFETY: every mask has a summary bit.
        if tile * BLOCK < self.blocks { unsafe { *self.summary.add(tile) } } else { 0 }
    }

    /// Asserts that the block is open if it is said to be, or if it has values.
    ///
    /// # Safety
    ///
    /// The view is still valid.
    #[cfg(debug_assertions)]
    unsafe fn check(&self, block: usize, is_open: bool) {
        // SAFETY: the caller's promise, and the block is in range.
        unsafe {
            if is_open || block < self.blocks && *self.masks.add(block) != 0 {
                assert!(block < self.blocks, "the block is outside its column");
                assert!(
                    self.summary(block / BLOCK) >> (block % BLOCK) & 1 != 0,
                    "the block is closed"
                );
            }
        }
    }
}

/// The flags of written blocks as a query holds them. Valid for as long as a [`ColumnView`].
#[derive(Clone, Copy)]
pub(crate) struct WrittenView {
    flags: *const AtomicBool,
    len: usize,
}

// SAFETY: it leads only to atomics.
unsafe impl Send for WrittenView {}
// SAFETY: as above.
unsafe impl Sync for WrittenView {}

impl WrittenView {
    /// # Safety
    ///
    /// The view is still valid.
    #[inline(always)]
    pub(crate) unsafe fn touch(self, block: usize) {
        if block < self.len {
            // SAFETY: the block is in range.
            unsafe { (*self.flags.add(block)).store(true, Relaxed) };
        }
    }
}
