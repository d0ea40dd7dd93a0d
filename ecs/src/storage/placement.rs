//! Where a component's values lie within a block.

use core::alloc::Layout;
use core::mem::MaybeUninit;
use core::ptr;

use super::marks::Marks;
use crate::component::{Component, Form};
use crate::entity::BLOCK;

pub(super) const CACHE_LINE: usize = 64;

/// A component's memory layout.
///
/// Typed code passes it as a constant, so the branches on it fold away. Erased code reads it from
/// the world's table. Either way the same functions run.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub(crate) form: Form,
    pub(crate) value: Layout,
    /// The values or the pointers to them, then the marks. Empty for an untracked tag.
    pub(crate) block: Layout,
    pub(crate) marks_offset: Option<usize>,
}

impl Placement {
    pub(crate) const fn of<T: Component>() -> Self {
        Self::new(Layout::new::<T>(), T::FORM, T::TRACKED)
    }

    const fn new(value: Layout, form: Form, tracked: bool) -> Self {
        let form = if value.size() == 0 { Form::Dense } else { form };
        let row = if matches!(form, Form::Sparse) { Layout::new::<*mut u8>() } else { value };
        let rows = row.size().saturating_mul(BLOCK);
        let marks = if tracked { size_of::<Marks>() } else { 0 };
        let align = if row.align() > CACHE_LINE { row.align() } else { CACHE_LINE };
        let Ok(block) = Layout::from_size_align(rows.saturating_add(marks), align) else {
            panic!("the component is too large")
        };
        let marks_offset = if tracked { Some(rows) } else { None };
        Self { form, value, block: block.pad_to_align(), marks_offset }
    }

    /// False for a tag that is not tracked.
    #[inline(always)]
    pub(super) const fn has_memory(&self) -> bool {
        self.block.size() != 0
    }

    /// The address of a value that is stored in one piece.
    ///
    /// # Safety
    ///
    /// `block` has this placement, and `slot` has memory in it.
    #[inline(always)]
    pub(crate) unsafe fn address(&self, block: *mut u8, slot: usize) -> *mut u8 {
        debug_assert!(slot < BLOCK && !matches!(self.form, Form::Fields(_)));
        // SAFETY: the caller's promise.
        unsafe {
            match self.form {
                Form::Sparse => *block.cast::<*mut u8>().add(slot),
                _ => block.add(slot * self.value.size()),
            }
        }
    }

    /// Calls `visit` with the address, the offset in the value and the size of each stored piece.
    ///
    /// # Safety
    ///
    /// As for [`address`](Self::address).
    #[cfg_attr(not(debug_assertions), inline(always))]
    unsafe fn pieces(&self, block: *mut u8, slot: usize, visit: impl Fn(*mut u8, usize, usize)) {
        if let Form::Fields(fields) = self.form {
            for field in fields {
                // SAFETY: the field's array lies where its struct, scaled by 64, has the field.
                let piece = unsafe { block.add(field.offset * BLOCK + slot * field.size) };
                visit(piece, field.offset, field.size);
            }
        } else {
            // SAFETY: the caller's promise.
            visit(unsafe { self.address(block, slot) }, 0, self.value.size());
        }
    }

    /// Copies the bytes of `value` into the slot.
    ///
    /// # Safety
    ///
    /// As for [`address`](Self::address). `value` is a value's worth of memory outside the slot.
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn write(&self, block: *mut u8, slot: usize, value: *const u8) {
        // SAFETY: the caller's promise.
        unsafe {
            self.pieces(block, slot, |piece, at, size| {
                piece.copy_from_nonoverlapping(value.add(at), size)
            });
        }
    }

    /// Copies the bytes of the slot into `value`.
    ///
    /// # Safety
    ///
    /// As for [`write`](Self::write).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(crate) unsafe fn read(&self, block: *mut u8, slot: usize, value: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe {
            self.pieces(block, slot, |piece, at, size| {
                piece.copy_to_nonoverlapping(value.add(at), size)
            });
        }
    }

    /// Exchanges the bytes of the slot and of `value`.
    ///
    /// # Safety
    ///
    /// As for [`write`](Self::write).
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) unsafe fn swap(&self, block: *mut u8, slot: usize, value: *mut u8) {
        // SAFETY: the caller's promise.
        unsafe {
            self.pieces(block, slot, |piece, at, size| {
                ptr::swap_nonoverlapping::<MaybeUninit<u8>>(
                    piece.cast(),
                    value.add(at).cast(),
                    size,
                );
            });
        }
    }

    /// The block's marks, if the component is tracked.
    ///
    /// # Safety
    ///
    /// `block` has this placement.
    #[inline(always)]
    pub(crate) unsafe fn marks(&self, block: *mut u8) -> Option<*mut Marks> {
        // SAFETY: the offset lies within the block.
        Some(unsafe { block.add(self.marks_offset?) }.cast())
    }
}
