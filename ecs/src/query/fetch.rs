//! What each query term holds of a world, and how it finds its values.

use core::marker::PhantomData;
use core::num::NonZeroU32;
use core::ptr::{self, NonNull};

use super::filter::IncludeDisabled;
use super::param::{Env, Fetch, Varying};
use super::select::{AlsoDisabled, AnyOf, Except, Masks, Optional, Select, Since, Values};
use crate::component::Component;
use crate::entity::{BLOCK, Entity};
use crate::schema::In;
use crate::storage::{Block, ChangeTicks, Column, ColumnLayout, Entities, HandleView, Returned};
use crate::util::tuples::for_tuples;

/// A column or the entities, which stay as they are while a fetch is in use.
pub struct Held<T>(NonNull<T>);

impl<T> Clone for Held<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Held<T> {}

// SAFETY: only masks, addresses and handles are read through it. Its holder answers for the values.
unsafe impl<T> Send for Held<T> {}
// SAFETY: as above.
unsafe impl<T> Sync for Held<T> {}

impl<T> Held<T> {
    #[inline(always)]
    pub(crate) fn new(part: &T) -> Self {
        Self(NonNull::from(part))
    }

    /// # Safety
    ///
    /// The world stays where it is for `'a`, and nothing restructures this part of it.
    #[inline(always)]
    pub(super) unsafe fn get<'a>(self) -> &'a T {
        // SAFETY: it is live, and nothing borrows it exclusively.
        unsafe { self.0.as_ref() }
    }
}

/// Reads a column.
pub struct Read<T> {
    column: Held<Column>,
    values: PhantomData<*mut T>,
}

/// Writes a column. If `MARKS`, a visit counts as a change.
pub struct Write<T, const MARKS: bool = true> {
    read: Read<T>,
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
        Self { column: Held::new(column), values: PhantomData }
    }

    /// # Safety
    ///
    /// `env` is of a `W` in which the column's structure may be read.
    #[inline(always)]
    pub unsafe fn of<W>(env: &Env) -> Self
    where
        T: In<W>,
    {
        // SAFETY: the world is a live `W`, in which nothing restructures `T`'s column.
        Self::new(unsafe { &*env.column(T::INDEX) })
    }
}

impl<T, const MARKS: bool> Write<T, MARKS> {
    #[inline(always)]
    pub(crate) fn new(column: &Column, tick: u64) -> Self {
        Self { read: Read::new(column), tick }
    }

    /// # Safety
    ///
    /// As for [`Read::of`].
    #[inline(always)]
    pub unsafe fn of<W>(env: &Env) -> Self
    where
        T: In<W>,
    {
        // SAFETY: the world is a live `W`, in which nothing restructures `T`'s column.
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
        // SAFETY: the layout is the block's, and the block is open.
        unsafe { self.entry.marks(&const { ColumnLayout::of::<T>() }) }
    }

    /// # Safety
    ///
    /// This is a block of `T` in which `slot` may be written for `'w`.
    #[inline(always)]
    pub(super) unsafe fn mark<'w, T: Component>(self, slot: usize) -> ChangeMark<'w> {
        // SAFETY: a block in which a slot may be written is open.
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

// SAFETY: it selects the column's own slots, and its blocks adjoin only if their values do.
unsafe impl<T: Component> Fetch for Read<T> {
    type Block = Block;
    type Calls = Varying;
    type Select<'a> = Values<'a, false>;

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Values<'a, false> {
        // SAFETY: nothing inserts into the column while it is being read.
        Values(unsafe { self.column.get() })
    }

    #[inline(always)]
    unsafe fn block(&self, block: usize, has_matches: bool) -> Block {
        // SAFETY: as above. It is `T`'s column, and a block with matches is open.
        let entry = unsafe {
            self.column.get().entry_of(&const { ColumnLayout::of::<T>() }, block, has_matches)
        };
        entry.debug_check::<T>(entry.mask);
        entry
    }
}

// SAFETY: as for `Read`. Blocks with change ticks never adjoin, so each is visited.
unsafe impl<T: Component, const MARKS: bool> Fetch for Write<T, MARKS> {
    type Block = WriteBlock;
    type Calls = Varying;
    type Select<'a> = Values<'a, true>;

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Values<'a, true> {
        // SAFETY: nothing inserts into the column while it is being written.
        Values(unsafe { self.read.column.get() })
    }

    #[inline(always)]
    unsafe fn block(&self, block: usize, has_matches: bool) -> WriteBlock {
        // SAFETY: write access covers reading, and the matches are the same.
        WriteBlock { entry: unsafe { self.read.block(block, has_matches) }, tick: self.tick }
    }

    #[inline(always)]
    unsafe fn visit(block: &WriteBlock, slots: u64) {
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
    debug_assert!(slot >= BLOCK || !entry.mask >> slot & crate::util::bits::lowest(len) == 0);
    // SAFETY: the field's array lies where its struct, scaled by 64, has the field.
    ptr::slice_from_raw_parts_mut(
        unsafe { entry.data.add(offset * BLOCK).cast::<F>().add(slot) },
        len,
    )
}

/// Makes the handles of visited entities.
#[derive(Clone, Copy)]
pub struct Handles(pub(crate) Held<Entities>);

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

// SAFETY: every live slot has a handle, and the loops visit no other.
unsafe impl Fetch for Handles {
    type Block = HandleBlock;
    type Calls = Varying;
    type Select<'a> = ();

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Self::Select<'a> {}

    #[inline(always)]
    unsafe fn block(&self, block: usize, _: bool) -> HandleBlock {
        // SAFETY: no system changes the entities.
        HandleBlock { entities: unsafe { self.0.get() }.handle_view(), first: block * BLOCK }
    }
}

// SAFETY: a block comes with the inner mask, and blocks adjoin only where one mask is true of both.
unsafe impl<F: Fetch> Fetch for Optional<F> {
    type Block = (u64, F::Block);
    type Calls = Varying;
    type Select<'a> = Optional<F::Select<'a>>;

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Self::Select<'a> {
        // SAFETY: the inner access is granted.
        Optional(unsafe { self.0.select() })
    }

    #[inline(always)]
    unsafe fn block(&self, block: usize, _: bool) -> Self::Block {
        // SAFETY: the inner access is granted.
        unsafe { (self.0.select().mask(block), self.0.block(block, false)) }
    }

    #[inline(always)]
    unsafe fn visit((present, block): &Self::Block, slots: u64) {
        if slots & present != 0 {
            // SAFETY: these slots are in the inner mask.
            unsafe { F::visit(block, slots & present) };
        }
    }

    #[inline(always)]
    fn look_back(&mut self, since: Option<u64>) {
        self.0.look_back(since);
    }
}

/// Selects by a column's masks.
#[derive(Clone, Copy)]
pub struct Presence<const PRESENT: bool>(pub(super) Held<Column>);

/// Selects by a column's change ticks: those of insertion if `ADDED`, else those of any change.
#[derive(Clone, Copy)]
pub struct Recent<const ADDED: bool> {
    pub(super) column: Held<Column>,
    pub(super) since: u64,
    pub(super) returned: *const Returned,
}

// SAFETY: the list is plain data, which nothing writes meanwhile. It is not `Sync`, since a disjoint
// query of the same system may be writing the column's ticks.
unsafe impl<const ADDED: bool> Send for Recent<ADDED> {}

impl<const ADDED: bool> Recent<ADDED> {
    #[inline(always)]
    pub(super) fn new(column: Held<Column>, env: &Env) -> Self {
        Self { column, since: env.since, returned: env.returned }
    }
}

/// Implements `Fetch` for a filter, which has no items.
macro_rules! filter {
    ([$($parameters:tt)*] $fetch:ty, $select:ty, |$this:ident| $new:expr $(, $look_back:item)?) => {
        // SAFETY: its items hold nothing.
        unsafe impl<$($parameters)*> Fetch for $fetch {
            type Block = ();
            type Calls = Varying;
            type Select<'a> = $select;

            #[inline(always)]
            #[allow(unused_unsafe, clippy::unused_unit, reason = "some hold no pointer")]
            unsafe fn select<'a>(&$this) -> Self::Select<'a> {
                // SAFETY: nothing inserts into a column while a filter reads it.
                unsafe { $new }
            }

            #[inline(always)]
            unsafe fn block(&self, _block: usize, _: bool) {}

            $(#[inline(always)] $look_back)?
        }
    };
}

filter!([const PRESENT: bool] Presence<PRESENT>, Masks<'a, PRESENT>, |self| Masks(self.0.get()));
filter!(
    [const ADDED: bool] Recent<ADDED>,
    Since<'a, ADDED>,
    |self| Since(self.column.get(), self.since, &*self.returned),
    fn look_back(&mut self, since: Option<u64>) {
        (self.since, self.returned) = (since.unwrap_or(self.since), Returned::NONE);
    }
);
filter!([] IncludeDisabled, AlsoDisabled, |self| AlsoDisabled);
filter!([] Except, Self, |self| *self);

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        filter!(
            [$($name: Fetch),*] AnyOf<($($name,)*)>,
            AnyOf<($($name::Select<'a>,)*)>,
            |self| AnyOf(($(self.0.$field.select(),)*)),
            fn look_back(&mut self, since: Option<u64>) {
                self.0.look_back(since);
            }
        );
    };
}

for_tuples!(tuple);
