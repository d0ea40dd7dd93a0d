//! Filling a column from a `Vec`, in code that is not compiled for each component.

use alloc::vec::Vec;
use core::any::{Any, TypeId};
use core::marker::PhantomData;
use core::mem;

use super::column::{Column, Edit};
use crate::component::Form;
use crate::entity::BLOCK;
use crate::storage::info::ComponentInfo;
use crate::util::bits::Ones;
use crate::util::guard::{finish_despite_panic, run_destructor};

/// Owns the values that a `Vec` had, and gives them up from the first on.
pub(crate) struct Drain<'v> {
    next: *mut u8,
    left: usize,
    size: usize,
    type_id: TypeId,
    drop: unsafe fn(*mut u8),
    memory: PhantomData<&'v mut ()>,
}

impl<'v> Drain<'v> {
    #[inline]
    pub(crate) fn of<T: 'static>(values: &'v mut Vec<T>) -> Self {
        unsafe fn drop<T>(value: *mut u8) {
            // SAFETY: the caller gives up a `T`.
            unsafe { value.cast::<T>().drop_in_place() }
        }
        let left = values.len();
        // SAFETY: the values are the result's from here on.
        unsafe { values.set_len(0) };
        let (size, type_id) = const { (size_of::<T>(), TypeId::of::<T>()) };
        let next = values.as_mut_ptr().cast();
        Self { next, left, size, type_id, drop: drop::<T>, memory: PhantomData }
    }

    /// The next value, of a component that is indexed or a relation.
    pub(crate) fn peek(&self, info: &ComponentInfo) -> Option<&dyn Any> {
        assert!(self.left != 0 && self.type_id == info.layout.type_id);
        // SAFETY: there is a next value, of that component.
        Some(unsafe { &*info.wiring?.as_any?(self.next) })
    }

    /// Gives up the next `count` values, which must be there.
    fn take(&mut self, count: usize) -> *mut u8 {
        self.left -= count;
        let after = self.next.wrapping_add(count * self.size);
        mem::replace(&mut self.next, after)
    }
}

impl Drop for Drain<'_> {
    fn drop(&mut self) {
        finish_despite_panic(self, |values| {
            while values.left != 0 {
                // SAFETY: each value is given up once.
                run_destructor(|| unsafe { (values.drop)(values.take(1)) });
            }
        });
    }
}

impl Column {
    /// Moves the next `values` into `slots` of a block, whose entities are alive and lack one.
    pub(crate) fn insert_run(
        &mut self,
        block: usize,
        slots: u64,
        values: &mut Drain<'_>,
        edit: Edit<'_>,
    ) {
        let (layout, vacant) = (&self.info.layout, edit.entities.alive(block) & !self.mask(block));
        assert!(values.type_id == layout.type_id && slots != 0 && slots & !vacant == 0);
        assert!(slots.count_ones() as usize <= values.left);
        // SAFETY: the slots are alive and vacant, and there is a value for each of them.
        unsafe {
            let entry = self.open(layout, block, edit.entities);
            if slots == !0 && matches!(layout.form, Form::Dense) {
                entry.data.copy_from_nonoverlapping(values.take(BLOCK), BLOCK * values.size);
            } else {
                Ones(slots).for_each(|slot| self.fill(layout, entry, slot, values.take(1)));
            }
            self.commit(layout, block, slots, edit.clock.tick);
        }
    }
}
