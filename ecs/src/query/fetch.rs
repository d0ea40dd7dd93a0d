//! How each query term finds its slots, and their values.

use core::cell::Cell;
use core::marker::PhantomData;
use core::num::NonZeroU32;
use core::ptr;

use super::filter::IncludeDisabled;
use super::param::{Env, Fetch};
use crate::component::{Component, Form};
use crate::entity::{BLOCK, Entity, Slot};
use crate::schema::In;
use crate::storage::LiveView;
use crate::storage::{Block, ChangeTicks, Column, ColumnLayout, ColumnView, DirtyView, HandleView};
use crate::util::tuples::for_tuples;

/// Reads a column.
pub struct Read<T> {
    column: ColumnView,
    values: PhantomData<*mut T>,
}

/// Writes a column. If `MARKS`, a visit counts as a change.
pub struct Write<T, const MARKS: bool = true> {
    read: Read<T>,
    dirty: DirtyView,
    tick: u64,
}

/// One block of a column that is being written.
#[derive(Clone, Copy)]
pub struct WriteBlock {
    /// The block itself.
    pub entry: Block,
    tick: u64,
}

impl<T> Clone for Read<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Read<T> {}

impl<T, const MARKS: bool> Clone for Write<T, MARKS> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const MARKS: bool> Copy for Write<T, MARKS> {}

// SAFETY: it leads only to `&T`.
unsafe impl<T: Sync> Send for Read<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Read<T> {}
// SAFETY: it leads to `&mut T`.
unsafe impl<T: Send, const MARKS: bool> Send for Write<T, MARKS> {}

impl<T> Read<T> {
    #[inline(always)]
    pub(crate) fn new(column: &Column) -> Self {
        Self { column: column.view(), values: PhantomData }
    }

    /// # Safety
    ///
    /// `env` is of a `W` in which the column's structure may be read.
    #[inline(always)]
    pub unsafe fn of<W>(env: &Env) -> Self
    where
        T: In<W>,
    {
        // SAFETY: the caller's promise.
        Self::new(unsafe { &*env.column(T::INDEX) })
    }
}

impl<T, const MARKS: bool> Write<T, MARKS> {
    #[inline(always)]
    pub(crate) fn new(column: &Column, tick: u64) -> Self {
        Self { read: Read::new(column), dirty: column.dirty(), tick }
    }

    /// # Safety
    ///
    /// As for [`Read::of`].
    #[inline(always)]
    pub unsafe fn of<W>(env: &Env) -> Self
    where
        T: In<W>,
    {
        // SAFETY: the caller's promise.
        Self::new(unsafe { &*env.column(T::INDEX) }, env.tick)
    }

    /// The same column, to be read.
    #[inline(always)]
    pub fn read_only(self) -> Read<T> {
        self.read
    }
}

impl WriteBlock {
    /// # Safety
    ///
    /// This is a block of `T` that has values.
    #[inline(always)]
    unsafe fn marks<T: Component>(self) -> Option<*mut ChangeTicks> {
        // SAFETY: the caller's promise.
        unsafe { self.entry.marks(&const { ColumnLayout::of::<T>() }) }
    }

    /// # Safety
    ///
    /// This is a block of `T` in which `slot` may be written for `'w`.
    #[inline(always)]
    pub(super) unsafe fn mark<'w, T: Component>(self, slot: usize) -> ChangeMark<'w> {
        // SAFETY: the caller's promise.
        let marks = unsafe { self.marks::<T>() };
        ChangeMark { marks, bit: 1 << (slot % BLOCK), tick: self.tick, borrow: PhantomData }
    }
}

/// The means to mark one slot as changed.
pub(super) struct ChangeMark<'w> {
    /// Shared with the rest of the block, which is why this stays on its thread.
    marks: Option<*mut ChangeTicks>,
    bit: u64,
    tick: u64,
    borrow: PhantomData<&'w ()>,
}

impl ChangeMark<'_> {
    #[inline(always)]
    pub(super) fn set(&mut self) {
        if let Some(marks) = self.marks {
            // SAFETY: the marks last as long as the slot's value, and only this thread has them.
            unsafe { (*marks).changed.mark(self.bit, self.tick) };
        }
    }
}

// SAFETY: the summary and the masks are the column's own, and only live entities have values.
unsafe impl<T: Component> Fetch for Read<T> {
    type Block = Block;
    const NARROWS: bool = true;
    const MERGES: bool = matches!(T::FORM, Form::Dense) && !T::TRACKED;

    #[inline(always)]
    fn adjoins(block: Block, len: usize, next: Block) -> bool {
        block.data.addr() + len * size_of::<T>() == next.data.addr()
    }

    #[inline(always)]
    unsafe fn candidates(&self, tile: usize) -> u64 {
        // SAFETY: nothing inserts into the column while it is being read.
        unsafe { self.column.summary(tile) }
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, is_candidate: bool) -> (u64, Block) {
        // SAFETY: as above.
        let entry =
            unsafe { self.column.entry(&const { ColumnLayout::of::<T>() }, block, is_candidate) };
        entry.debug_check::<T>(entry.mask);
        (entry.mask, entry)
    }

    #[inline(always)]
    fn prefetch(block: Block) {
        block.prefetch::<T>();
    }
}

// SAFETY: as for `Read`.
unsafe impl<T: Component, const MARKS: bool> Fetch for Write<T, MARKS> {
    type Block = WriteBlock;
    const NARROWS: bool = true;
    const MERGES: bool = Read::<T>::MERGES;

    #[inline(always)]
    fn adjoins(block: WriteBlock, len: usize, next: WriteBlock) -> bool {
        Read::<T>::adjoins(block.entry, len, next.entry)
    }

    #[inline(always)]
    unsafe fn candidates(&self, tile: usize) -> u64 {
        // SAFETY: nothing inserts into the column while it is being written.
        unsafe { self.read.column.summary(tile) }
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, is_candidate: bool) -> (u64, WriteBlock) {
        // SAFETY: as above.
        let entry = unsafe {
            self.read.column.entry(&const { ColumnLayout::of::<T>() }, block, is_candidate)
        };
        entry.debug_check::<T>(entry.mask);
        (entry.mask, WriteBlock { entry, tick: self.tick })
    }

    #[inline(always)]
    fn prefetch(block: WriteBlock) {
        block.entry.prefetch::<T>();
    }

    #[inline(always)]
    unsafe fn enter(&self, block: usize) {
        // SAFETY: as above.
        unsafe { self.dirty.touch(block) };
    }

    #[inline(always)]
    unsafe fn visit(block: WriteBlock, slots: u64) {
        if const { MARKS && T::TRACKED } {
            // SAFETY: the block has values, and no other thread touches its marks.
            unsafe {
                if let Some(marks) = block.marks::<T>() {
                    (*marks).changed.mark(slots, block.tick);
                }
            }
        }
    }
}

/// `len` values of one field of a component that is stored field by field, from `slot` on.
///
/// # Safety
///
/// The component has an `F` at `offset`, and these slots of `entry` are present.
#[inline(always)]
pub unsafe fn field<F>(entry: Block, offset: usize, slot: usize, len: usize) -> *mut [F] {
    debug_assert!(!entry.mask >> slot & crate::util::bits::lowest(len) == 0);
    // SAFETY: the field's array lies where its struct, scaled by 64, has the field.
    ptr::slice_from_raw_parts_mut(
        unsafe { entry.data.add(offset * BLOCK).cast::<F>().add(slot) },
        len,
    )
}

// SAFETY: a view only reads plain numbers, which do not change while a query is live.
unsafe impl Send for LiveView {}
// SAFETY: as above.
unsafe impl Sync for LiveView {}
// SAFETY: as above.
unsafe impl Send for HandleView {}
// SAFETY: as above.
unsafe impl Sync for HandleView {}

/// Makes the handles of visited entities.
#[derive(Clone, Copy)]
pub struct Handles(pub(crate) HandleView);

/// The handles of one block.
#[derive(Clone, Copy)]
pub struct HandleBlock {
    entities: HandleView,
    first: usize,
}

impl HandleBlock {
    /// # Safety
    ///
    /// The slot is alive.
    #[inline(always)]
    pub(super) unsafe fn get(self, slot: usize) -> Entity {
        let (view, slot) = (self.entities, self.first + slot);
        // SAFETY: a live slot has a generation, which is not that of a retired one.
        unsafe {
            debug_assert_ne!(*view.generations.add(slot), 0);
            let index = if slot < view.permuted { *view.indices.add(slot) } else { slot as u32 };
            Entity::new(index, NonZeroU32::new_unchecked(*view.generations.add(slot)))
        }
    }
}

// SAFETY: it rules nothing out, and does not claim to narrow.
unsafe impl Fetch for Handles {
    type Block = HandleBlock;

    #[inline(always)]
    fn adjoins(block: HandleBlock, len: usize, next: HandleBlock) -> bool {
        block.first + len == next.first
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, _: bool) -> (u64, HandleBlock) {
        (!0, HandleBlock { entities: self.0, first: block * BLOCK })
    }
}

/// Fetches `F` where it matches, and matches everywhere.
#[derive(Clone, Copy)]
pub struct Optional<F>(pub(super) F);

// SAFETY: it rules nothing out, and does not claim to narrow.
unsafe impl<F: Fetch> Fetch for Optional<F> {
    type Block = (u64, F::Block);
    const MERGES: bool = F::MERGES;

    #[inline(always)]
    fn adjoins(
        (present, block): Self::Block,
        len: usize,
        (next_present, next): Self::Block,
    ) -> bool {
        present == next_present && (present == 0 || present == !0 && F::adjoins(block, len, next))
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, _: bool) -> (u64, Self::Block) {
        // SAFETY: the caller's promise.
        (!0, unsafe { self.0.open(block, false) })
    }

    #[inline(always)]
    unsafe fn enter(&self, block: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.0.enter(block) };
    }

    #[inline(always)]
    unsafe fn visit((present, block): Self::Block, slots: u64) {
        if slots & present != 0 {
            // SAFETY: these slots are in the inner mask.
            unsafe { F::visit(block, slots & present) };
        }
    }
}

/// Selects by a column's masks.
#[derive(Clone, Copy)]
pub struct Masks<const PRESENT: bool>(pub(super) ColumnView);

// SAFETY: the summary and the masks are the column's own, and only live entities have values.
unsafe impl<const PRESENT: bool> Fetch for Masks<PRESENT> {
    type Block = ();
    const NARROWS: bool = PRESENT;

    #[inline(always)]
    unsafe fn candidates(&self, tile: usize) -> u64 {
        // SAFETY: nothing inserts into the column while its masks are read.
        if PRESENT { unsafe { self.0.summary(tile) } } else { !0 }
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, is_candidate: bool) -> (u64, ()) {
        // SAFETY: as above.
        let mask = unsafe { self.0.mask(block, PRESENT && is_candidate) };
        (if PRESENT { mask } else { !mask }, ())
    }
}

/// Selects by a column's marks: those of insertion if `ADDED`, else those of any change.
#[derive(Clone, Copy)]
pub struct Recent<const ADDED: bool> {
    column: ColumnView,
    layout: &'static ColumnLayout,
    pub(super) since: u64,
    /// Not `Sync`: a disjoint query of the same system may be writing these marks.
    shared_marks: PhantomData<Cell<()>>,
}

impl<const ADDED: bool> Recent<ADDED> {
    #[inline(always)]
    pub(super) fn new<T: Component>(column: ColumnView, since: u64) -> Self {
        let layout = &const { ColumnLayout::of::<T>() };
        Self { column, layout, since, shared_marks: PhantomData }
    }
}

// SAFETY: it matches a part of what the column's summary and masks have.
unsafe impl<const ADDED: bool> Fetch for Recent<ADDED> {
    type Block = ();
    const NARROWS: bool = true;
    const MERGES: bool = false;

    #[inline(always)]
    unsafe fn candidates(&self, tile: usize) -> u64 {
        // SAFETY: nothing inserts into the column while its marks are read.
        unsafe { self.column.summary(tile) }
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, _: bool) -> (u64, ()) {
        // SAFETY: as above. A block with values has marks, which no other thread is writing.
        unsafe {
            let entry = self.column.entry(self.layout, block, false);
            if entry.mask != 0
                && let Some(marks) = entry.marks(self.layout)
            {
                let stamps = if ADDED { &(*marks).added } else { &(*marks).changed };
                return (entry.mask & stamps.since(self.since), ());
            }
        }
        (0, ())
    }
}

// SAFETY: it rules nothing out, and does not claim to narrow.
unsafe impl Fetch for IncludeDisabled {
    type Block = ();
    const SEES_DISABLED: bool = true;

    #[inline(always)]
    unsafe fn open(&self, _block: usize, _: bool) -> (u64, ()) {
        (!0, ())
    }
}

/// Leaves out one entity's slot.
#[derive(Clone, Copy)]
pub struct Except(pub(super) Slot);

// SAFETY: it rules out no block, and does not claim to narrow.
unsafe impl Fetch for Except {
    type Block = ();

    #[inline(always)]
    unsafe fn open(&self, block: usize, _: bool) -> (u64, ()) {
        (if block == self.0.block() { !self.0.bit() } else { !0 }, ())
    }
}

/// Matches where any member of the tuple `F` does.
#[derive(Clone, Copy)]
pub struct AnyOf<F>(pub(super) F);

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        // SAFETY: a match is a match of some member, so it narrows only if all of them do.
        #[allow(unused_variables, unused_unsafe, reason = "the empty tuple")]
        unsafe impl<$($name: Fetch),*> Fetch for AnyOf<($($name,)*)> {
            type Block = ();
            const NARROWS: bool = true $(&& $name::NARROWS)*;
            const SEES_DISABLED: bool = <($($name,)*)>::SEES_DISABLED;
            const MERGES: bool = <($($name,)*)>::MERGES;

            #[inline(always)]
            unsafe fn candidates(&self, tile: usize) -> u64 {
                // SAFETY: the caller's promise holds for each member.
                unsafe { 0 $(| self.0.$field.candidates(tile))* }
            }

            #[inline(always)]
            unsafe fn open(&self, block: usize, _: bool) -> (u64, ()) {
                // SAFETY: as above.
                (unsafe { 0 $(| self.0.$field.open(block, false).0)* }, ())
            }
        }
    };
}

for_tuples!(tuple);
