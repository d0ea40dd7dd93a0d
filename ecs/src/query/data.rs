//! The terms that yield something: `&T`, `&mut T`, `Mut<T>`, `Option` and `Entity`.

use core::fmt;
use core::ops::{Deref, DerefMut};

use super::fetch::{HandleBlock, Handles, Optional, Read, Write, WriteBlock};
use crate::access::{Access, Mode, Use};
use crate::component::{Component, Need};
use crate::entity::Entity;
use crate::param::{BlockOf, Env, SystemParam, SystemParamIn};
use crate::schema::In;
use crate::storage::{Entry, Marks};
use crate::tuples::for_tuples;

/// What a [`Query`](crate::Query) yields for each entity: `&T`, `&mut T`, [`Mut<T>`], [`Entity`],
/// an `Option` or a tuple of these, or a struct with
/// [`#[derive(QueryData)]`](macro@crate::QueryData).
///
/// # Safety
///
/// Only this crate and its derives may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not query data",
    label = "a query cannot yield this",
    note = "ask for a component as `&T` or `&mut T`; filters go second, as in `Query<&T, With<U>>`"
)]
pub unsafe trait QueryData: SystemParam {
    /// The same terms, with shared references for exclusive ones.
    type ReadOnly: ReadOnlyQueryData;

    #[doc(hidden)]
    fn read_only(fetch: Self::Fetch) -> <Self::ReadOnly as SystemParam>::Fetch;
}

/// Query data that writes nothing.
///
/// # Safety
///
/// Only this crate and its derives may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not read-only query data",
    label = "only reading is possible here",
    note = "ask for a component as `&T`",
    note = "to write, call `query` on a mutable world, or mark a derived struct `#[query_data(mutable)]`"
)]
pub unsafe trait ReadOnlyQueryData: QueryData<ReadOnly = Self> {}

/// Compiles only if `D` writes nothing.
#[inline(always)]
pub const fn assert_read_only<D: ReadOnlyQueryData>() {}

/// The access of a term that reads `T`.
pub const fn read_access<W, T: In<W>>() -> Access {
    Access::component(T::INDEX, Mode::Read)
}

/// The access of a term that writes `T`.
pub const fn write_access<W, T: In<W>>() -> Access {
    Access::component(T::INDEX, Mode::Write)
}

// SAFETY: the item is the visited slot's value.
unsafe impl<T: Component> SystemParam for &T {
    type Item<'w> = &'w T;
    type State = ();
    type Fetch = Read<T>;

    #[inline(always)]
    unsafe fn item<'w>(block: Entry, slot: usize) -> &'w T {
        // SAFETY: the slot is present, and may be read.
        unsafe { &*block.value::<T>(slot) }
    }
}

// SAFETY: it reads `T` alone.
unsafe impl<W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for &T {
    const ACCESS: Access = read_access::<W, T>().needing::<T>(Need::Reference);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Read<T> {
        // SAFETY: the caller's promise.
        unsafe { Read::of::<W>(env) }
    }
}

// SAFETY: it is its own read-only form.
unsafe impl<T: Component> QueryData for &T {
    type ReadOnly = Self;

    #[inline(always)]
    fn read_only(fetch: Read<T>) -> Read<T> {
        fetch
    }
}

// SAFETY: it yields shared references.
unsafe impl<T: Component> ReadOnlyQueryData for &T {}

/// A component that counts as changed only once it is written to, whereas `&mut T` counts as
/// changed as soon as it is visited.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Health(u32);
///
/// world! { struct Game { components: [Health] } }
///
/// let mut game = Game::new();
/// game.spawn_batch([Health(3), Health(10)]);
/// let before = game.checkpoint();
/// game.run(|mut health: Mut<Health>| {
///     if health.0 < 10 {
///         health.0 += 1;
///     }
/// });
/// assert_eq!(game.query_filtered::<(), Changed<Health>>().since(before).count(), 1);
/// ```
pub struct Mut<'w, T> {
    value: &'w mut T,
    /// Shared with the rest of the block, which is why a `Mut` stays on its thread.
    marks: Option<*mut Marks>,
    bit: u64,
    tick: u64,
}

impl<T> Mut<'_, T> {
    /// Gives write access without marking a change.
    pub fn bypass_change_detection(&mut self) -> &mut T {
        self.value
    }
}

impl<T> Deref for Mut<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<T> DerefMut for Mut<'_, T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        if let Some(marks) = self.marks {
            // SAFETY: the marks outlive the value, and only this thread touches them.
            unsafe { (*marks).changed.mark(self.bit, self.tick) };
        }
        self.value
    }
}

impl<T: fmt::Debug> fmt::Debug for Mut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

// SAFETY: the item is the visited slot's value.
unsafe impl<T: Component> SystemParam for &mut T {
    type Item<'w> = &'w mut T;
    type State = ();
    type Fetch = Write<T>;

    #[inline(always)]
    unsafe fn item<'w>(block: WriteBlock, slot: usize) -> &'w mut T {
        // SAFETY: the slot is present, and nothing else reaches it.
        unsafe { &mut *block.entry.value::<T>(slot) }
    }
}

// SAFETY: the item is the visited slot's value.
unsafe impl<T: Component> SystemParam for Mut<'_, T> {
    type Item<'w> = Mut<'w, T>;
    type State = ();
    type Fetch = Write<T, false>;

    #[inline(always)]
    unsafe fn item<'w>(block: WriteBlock, slot: usize) -> Mut<'w, T> {
        // SAFETY: the slot is present, and nothing else reaches it.
        let (value, marks) = unsafe { (&mut *block.entry.value::<T>(slot), block.marks::<T>()) };
        Mut { value, marks, bit: 1 << slot, tick: block.tick }
    }
}

macro_rules! writers {
    ($($term:ty),*) => {$(
        // SAFETY: it writes `T` alone.
        unsafe impl<'a, W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for $term {
            const ACCESS: Access = write_access::<W, T>().needing::<T>(Need::MutableReference);

            #[inline(always)]
            unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
                // SAFETY: the caller's promise.
                unsafe { Write::of::<W>(env) }
            }
        }

        // SAFETY: the read-only form reads the same column.
        unsafe impl<'a, T: Component> QueryData for $term {
            type ReadOnly = &'a T;

            #[inline(always)]
            fn read_only(fetch: Self::Fetch) -> Read<T> {
                fetch.read_only()
            }
        }
    )*};
}

writers!(&'a mut T, Mut<'a, T>);

// SAFETY: the item is the visited slot's handle.
unsafe impl SystemParam for Entity {
    type Item<'w> = Self;
    type State = ();
    type Fetch = Handles;

    #[inline(always)]
    unsafe fn item<'w>(block: HandleBlock, slot: usize) -> Self::Item<'w> {
        // SAFETY: only live slots are visited.
        unsafe { block.get(slot) }
    }
}

// SAFETY: it reads only generations, which no system changes.
unsafe impl<W, C: ?Sized> SystemParamIn<W, C> for Entity {
    const ACCESS: Access = Access::of(Use::Entity);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Handles {
        // SAFETY: the caller's promise.
        Handles(unsafe { env.entities() })
    }
}

// SAFETY: it is its own read-only form.
unsafe impl QueryData for Entity {
    type ReadOnly = Self;

    #[inline(always)]
    fn read_only(fetch: Handles) -> Handles {
        fetch
    }
}

// SAFETY: it writes nothing.
unsafe impl ReadOnlyQueryData for Entity {}

// SAFETY: the inner item is made only where the inner mask has the slot.
unsafe impl<D: QueryData> SystemParam for Option<D> {
    type Item<'w> = Option<D::Item<'w>>;
    type State = D::State;
    type Fetch = Optional<D::Fetch>;

    #[inline(always)]
    unsafe fn item<'w>((present, block): BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        // SAFETY: the slot is in the inner mask.
        if present >> slot & 1 != 0 { Some(unsafe { D::item(block, slot) }) } else { None }
    }
}

// SAFETY: the access is the inner one, without its demands.
unsafe impl<W, C: ?Sized, D: QueryData + SystemParamIn<W, C>> SystemParamIn<W, C> for Option<D> {
    const ACCESS: Access = Access::maybe(&D::ACCESS);

    #[inline(always)]
    unsafe fn fetch(env: &Env, state: *mut D::State) -> Self::Fetch {
        // SAFETY: the caller's promise.
        Optional(unsafe { D::fetch(env, state) })
    }
}

// SAFETY: the read-only form wraps the inner one.
unsafe impl<D: QueryData> QueryData for Option<D> {
    type ReadOnly = Option<D::ReadOnly>;

    #[inline(always)]
    fn read_only(fetch: Self::Fetch) -> Optional<<D::ReadOnly as SystemParam>::Fetch> {
        Optional(D::read_only(fetch.0))
    }
}

// SAFETY: the inner data writes nothing.
unsafe impl<D: ReadOnlyQueryData> ReadOnlyQueryData for Option<D> {}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        // SAFETY: the read-only form is that of each member.
        unsafe impl<$($name: QueryData),*> QueryData for ($($name,)*) {
            type ReadOnly = ($($name::ReadOnly,)*);

            #[inline(always)]
            #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
            fn read_only(fetch: Self::Fetch) -> <Self::ReadOnly as SystemParam>::Fetch {
                ($($name::read_only(fetch.$field),)*)
            }
        }

        // SAFETY: no member writes.
        unsafe impl<$($name: ReadOnlyQueryData),*> ReadOnlyQueryData for ($($name,)*) {}
    };
}

for_tuples!(tuple);
