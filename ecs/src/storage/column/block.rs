//! One block of a column. Every access to a slot goes through here, and a debug build checks it,
//! since a sanitizer cannot see inside a block.

use core::mem::MaybeUninit;
use core::ptr;

use super::change_ticks::ChangeTicks;
use super::layout::ColumnLayout;
use crate::component::{Component, Form};
use crate::entity::BLOCK;
use crate::storage::memory::prefetch;

/// One block of a column.
///
/// Its unsafe methods need the column's own `ColumnLayout`, and the block to be as the entry found it.
#[derive(Clone, Copy)]
pub struct Block {
    /// The slots that hold a value.
    pub(crate) mask: u64,
    /// The block's memory. It has some exactly while it is open.
    pub(crate) data: *mut u8,
    pub(crate) origin: Origin,
}

/// Which component's column something came from. Only a debug build remembers.
#[derive(Clone, Copy)]
pub(crate) struct Origin(#[cfg(debug_assertions)] &'static ColumnLayout);

impl Origin {
    #[inline(always)]
    pub(crate) fn new(_placement: &'static ColumnLayout) -> Self {
        Self(
            #[cfg(debug_assertions)]
            _placement,
        )
    }

    #[inline(always)]
    pub(crate) fn debug_check(self, _placement: &ColumnLayout) {
        #[cfg(debug_assertions)]
        assert!(self.0.type_id == _placement.type_id, "the column is of another component");
    }
}

impl Block {
    /// In a debug build, asserts that this is a block of `T` in which `slots` hold values.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) fn debug_check<T: Component>(self, slots: u64) {
        if cfg!(debug_assertions) {
            self.check(&const { ColumnLayout::of::<T>() }, slots, true);
        }
    }

    #[inline(always)]
    fn debug_check_slot(self, layout: &ColumnLayout, slot: usize, is_present: bool) {
        if cfg!(debug_assertions) {
            assert!(slot < BLOCK, "the slot is outside its block");
            self.check(layout, 1 << slot, is_present);
        }
    }

    fn check(self, layout: &ColumnLayout, slots: u64, are_present: bool) {
        self.origin.debug_check(layout);
        if are_present {
            assert!(slots & !self.mask == 0, "a slot is used that holds no value");
        } else {
            assert!(slots & self.mask == 0, "a slot is filled that holds a value");
        }
        let is_aligned = self.data.addr() & (layout.block.align() - 1) == 0;
        assert!(slots == 0 || !self.data.is_null() && is_aligned, "the block has no memory");
    }

    /// Asks the processor for what [`transfer`](Self::transfer) is about to read.
    #[inline(always)]
    pub(super) fn prefetch_slot(self, layout: &ColumnLayout, slot: usize) {
        layout.arrays(|array, size| {
            let row = self.data.wrapping_add(array + slot * size);
            prefetch(row, 1);
            prefetch(row.wrapping_add(size).wrapping_sub(1), 1);
        });
    }

    /// The address of a value that is stored in one piece.
    ///
    /// # Safety
    ///
    /// This is an entry of `T`'s column, and `slot` holds a value.
    #[inline(always)]
    pub(crate) unsafe fn value<T: Component>(self, slot: usize) -> *mut T {
        #[cfg(debug_assertions)]
        self.check_whole(&const { ColumnLayout::of::<T>() }, slot);
        // SAFETY: the slot holds a `T`.
        unsafe { self.value_in_loop(slot) }
    }

    /// Like [`value`](Self::value), for a block that [`debug_check`](Self::debug_check) has passed.
    /// It asserts only the slot, since the rest would halve the speed of a debug build's loops.
    ///
    /// # Safety
    ///
    /// As for `value`, but `slot` may lie in the blocks that adjoin this one.
    #[inline(always)]
    pub(crate) unsafe fn value_in_loop<T: Component>(&self, slot: usize) -> *mut T {
        debug_assert!(
            slot >= BLOCK || self.mask >> slot & 1 != 0,
            "a slot is used that holds no value"
        );
        // SAFETY: the slot holds a `T`, and blocks that adjoin are in one allocation.
        unsafe {
            let value = if const { matches!(ColumnLayout::of::<T>().form, Form::Sparse) } {
                *self.data.cast::<*mut T>().add(slot)
            } else {
                self.data.cast::<T>().add(slot)
            };
            // Spares `for` loops a check of whether the item is `None`.
            #[cfg(not(debug_assertions))]
            core::hint::assert_unchecked(!value.is_null());
            value
        }
    }

    /// Shows `read` the value in a slot, however it is stored.
    ///
    /// # Safety
    ///
    /// This is a block of `T`, in which `slot` holds a value that is not being written. If `T` is
    /// stored field by field, its bytes may be copied.
    #[inline(always)]
    pub(crate) unsafe fn with_value<T: Component, R>(
        self,
        slot: usize,
        read: impl FnOnce(&T) -> R,
    ) -> R {
        // SAFETY: the slot holds a `T`, and a copy of its fields is never dropped.
        unsafe {
            if const { matches!(T::FORM, Form::Fields(_)) } {
                let mut copy = MaybeUninit::<T>::uninit();
                self.read(&const { ColumnLayout::of::<T>() }, slot, copy.as_mut_ptr().cast());
                read(copy.assume_init_ref())
            } else {
                read(&*self.value::<T>(slot))
            }
        }
    }

    /// Like [`value`](Self::value), for erased code.
    ///
    /// # Safety
    ///
    /// `slot` holds a value, which is stored in one piece.
    #[inline(always)]
    pub(crate) unsafe fn address(self, layout: &ColumnLayout, slot: usize) -> *mut u8 {
        #[cfg(debug_assertions)]
        self.check_whole(layout, slot);
        // SAFETY: a slot that holds a value has memory.
        unsafe { self.locate(layout, slot) }
    }

    #[cfg(debug_assertions)]
    fn check_whole(self, layout: &ColumnLayout, slot: usize) {
        self.debug_check_slot(layout, slot, true);
        assert!(!matches!(layout.form, Form::Fields(_)), "the value is stored field by field");
    }

    /// Copies the bytes of `value` into the slot.
    ///
    /// # Safety
    ///
    /// The block is open. The slot is empty, and if sparse has been given memory. `value` is a
    /// value's worth of memory outside it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn write(self, layout: &ColumnLayout, slot: usize, value: *const u8) {
        self.debug_check_slot(layout, slot, false);
        // SAFETY: the slot has memory, and each piece lies within `value`, which is elsewhere.
        unsafe {
            self.pieces(layout, slot, |piece, at, size| {
                piece.copy_from_nonoverlapping(value.add(at), size)
            });
        }
    }

    /// Copies the bytes of the slot into `value`.
    ///
    /// # Safety
    ///
    /// The slot holds a value, and `value` is a value's worth of memory outside it.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn read(self, layout: &ColumnLayout, slot: usize, value: *mut u8) {
        self.debug_check_slot(layout, slot, true);
        // SAFETY: the slot has memory, and each piece lies within `value`, which is elsewhere.
        unsafe {
            self.pieces(layout, slot, |piece, at, size| {
                piece.copy_to_nonoverlapping(value.add(at), size)
            });
        }
    }

    /// Exchanges the bytes of the slot and of `value`.
    ///
    /// # Safety
    ///
    /// As for [`read`](Self::read).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn swap(self, layout: &ColumnLayout, slot: usize, value: *mut u8) {
        self.debug_check_slot(layout, slot, true);
        // SAFETY: the slot has memory, and each piece lies within `value`, which is elsewhere.
        unsafe {
            self.pieces(layout, slot, |piece, at, size| {
                let (piece, value) = (piece.cast::<MaybeUninit<u8>>(), value.add(at).cast());
                ptr::swap_nonoverlapping(piece, value, size);
            });
        }
    }

    /// Moves or exchanges what a slot holds: its value, or the pointer to it if that is sparse.
    ///
    /// # Safety
    ///
    /// Both blocks are open in the column of `layout`, and the two slots are not the same.
    #[inline(always)]
    pub(super) unsafe fn transfer(
        self,
        layout: &ColumnLayout,
        slot: usize,
        target: Self,
        target_slot: usize,
        swaps: bool,
    ) {
        debug_assert!(self.mask >> slot & 1 != 0 && (target.mask >> target_slot & 1 != 0) == swaps);
        layout.arrays(|array, size| {
            // SAFETY: both blocks have such an array there, in which the two rows do not overlap.
            unsafe {
                let from = self.data.add(array + slot * size).cast::<MaybeUninit<u8>>();
                let to = target.data.add(array + target_slot * size).cast();
                if swaps { ptr::swap_nonoverlapping(from, to, size) } else { copy(from, to, size) }
            }
        });
    }

    /// The block's marks, if the component is tracked.
    ///
    /// # Safety
    ///
    /// The block has values.
    #[inline(always)]
    pub(crate) unsafe fn marks(self, layout: &ColumnLayout) -> Option<*mut ChangeTicks> {
        if cfg!(debug_assertions) {
            assert!(self.mask != 0, "the block is closed");
            self.check(layout, self.mask, true);
        }
        // SAFETY: the offset lies within the block.
        Some(unsafe { self.data.add(layout.marks_offset?) }.cast())
    }

    /// Calls `visit` with the address, the offset in the value and the size of each stored piece.
    ///
    /// # Safety
    ///
    /// The slot has memory.
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn pieces(
        self,
        layout: &ColumnLayout,
        slot: usize,
        visit: impl Fn(*mut u8, usize, usize),
    ) {
        if let Form::Fields(fields) = layout.form {
            for field in fields {
                // SAFETY: the field's array lies where its struct, scaled by 64, has the field.
                let piece = unsafe { self.data.add(field.offset * BLOCK + slot * field.size) };
                visit(piece, field.offset, field.size);
            }
        } else {
            // SAFETY: the slot has memory, which for this form is in one piece.
            visit(unsafe { self.locate(layout, slot) }, 0, layout.value.size());
        }
    }

    /// # Safety
    ///
    /// The slot has memory, in one piece.
    #[inline(always)]
    unsafe fn locate(self, layout: &ColumnLayout, slot: usize) -> *mut u8 {
        // SAFETY: the slot lies within the block's array of values, or of pointers to them.
        unsafe {
            match layout.form {
                Form::Sparse => *self.data.cast::<*mut u8>().add(slot),
                _ => self.data.add(slot * layout.value.size()),
            }
        }
    }
}

/// Drops the value in a slot of one component's column, which must hold one that is not used again.
#[derive(Clone, Copy)]
pub(crate) struct Destructor(pub(crate) unsafe fn(Block, slot: usize));

impl Destructor {
    pub(crate) const fn of<T: Component>() -> Option<Self> {
        unsafe fn drop_slot<T: Component>(entry: Block, slot: usize) {
            // SAFETY: the caller gives up the `T` in this slot.
            unsafe {
                if const { matches!(T::FORM, Form::Fields(_)) } {
                    let mut value = MaybeUninit::<T>::uninit();
                    entry.read(&const { ColumnLayout::of::<T>() }, slot, value.as_mut_ptr().cast());
                    value.assume_init_drop();
                } else {
                    entry.value::<T>(slot).drop_in_place();
                }
            }
        }
        if core::mem::needs_drop::<T>() { Some(Self(drop_slot::<T>)) } else { None }
    }
}

/// Copies a few bytes without a call, so that the cache misses of several columns overlap.
///
/// # Safety
///
/// As for [`ptr::copy_nonoverlapping`].
#[inline(always)]
unsafe fn copy(from: *const MaybeUninit<u8>, to: *mut MaybeUninit<u8>, size: usize) {
    // SAFETY: each pair of halves lies within `size`, and covers it.
    let halves = |half| unsafe {
        from.copy_to_nonoverlapping(to, half);
        from.add(size - half).copy_to_nonoverlapping(to.add(size - half), half);
    };
    match size {
        4..8 => halves(4),
        8..16 => halves(8),
        16..32 => halves(16),
        32..=64 => halves(32),
        // SAFETY: both are valid for `size` bytes, and do not overlap.
        _ => unsafe { from.copy_to_nonoverlapping(to, size) },
    }
}

#[cfg(all(test, debug_assertions))]
mod tests {
    use super::*;
    use crate::{ChildOf, Name};

    const NAME: &ColumnLayout = &ColumnLayout::of::<Name>();

    /// A block of names whose first slot alone is present. The checks never read its memory.
    fn names(address: usize) -> Block {
        Block { mask: 1, data: ptr::without_provenance_mut(address), origin: Origin::new(NAME) }
    }

    #[test]
    #[should_panic = "holds no value"]
    fn an_empty_slot_cannot_be_read() {
        names(64).debug_check::<Name>(0b11);
    }

    #[test]
    #[should_panic = "is filled that holds a value"]
    fn a_full_slot_cannot_be_filled() {
        names(64).debug_check_slot(NAME, 0, false);
    }

    #[test]
    #[should_panic = "outside its block"]
    fn a_block_has_64_slots() {
        names(64).debug_check_slot(NAME, BLOCK, false);
    }

    #[test]
    #[should_panic = "another component"]
    fn a_column_has_one_type() {
        names(64).debug_check::<ChildOf>(1);
    }

    #[test]
    #[should_panic = "has no memory"]
    fn a_block_must_have_memory() {
        names(0).debug_check_slot(NAME, 1, false);
    }
}
