//! What each query term declares as its access, and what it makes of a matching slot.

use super::fetch::{HandleBlock, Handles, Held, Presence, Read, Recent, Write, WriteBlock, field};
use super::filter::{Added, Changed, IncludeDisabled, Or, With, Without};
use super::param::{BlockOf, Env, Fetch, SystemParam, SystemParamIn};
use super::select::{AnyOf, Except, Optional};
use super::tracked::Mut;
use crate::access::{Access, Mode, Use};
use crate::component::{Component, IfComponent, Misuse, Need};
use crate::entity::{BLOCK, Entity};
use crate::schema::In;
use crate::storage::Block;
use crate::util::bits::lowest;
use crate::util::tuples::{first_some, for_tuples};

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

/// Query data that can be handed out as slices: `&T`, `&mut T`, the terms of an `soa` component,
/// and tuples of these.
///
/// # Safety
///
/// Only this crate and its derives may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be handed out as a slice",
    note = "slices exist for `&T`, `&mut T` and the terms of `soa` components"
)]
pub unsafe trait SliceData: QueryData {
    /// The items of consecutive slots: a slice for each component or field.
    type Slices<'w>;

    /// Why there can be no slices after all. It is checked before any is made.
    #[doc(hidden)]
    const MISUSE: Option<Misuse> = None;

    /// # Safety
    ///
    /// As for `SystemParam::item`, for each of the `len` slots from `slot` on, and `MISUSE` is
    /// `None`.
    #[doc(hidden)]
    unsafe fn slices<'w>(block: &BlockOf<Self>, slot: usize, len: usize) -> Self::Slices<'w>;
}

/// Narrows a [`Query`](crate::Query): [`With`], [`Without`], [`Or`], [`Added`], [`Changed`],
/// [`IncludeDisabled`], or a tuple of these, all of which must hold.
///
/// A per-entity system takes filters as parameters: `fn fall(p: &mut Position, _: Without<Fixed>)`.
///
/// # Safety
///
/// Only this crate may implement this trait.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a query filter",
    label = "a query's second parameter is its filter",
    note = "write `With<T>` or `Without<T>`; several data terms go in a tuple, as in `Query<(&A, &B)>`"
)]
pub unsafe trait QueryFilter: SystemParam {}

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
    unsafe fn item<'w>(block: &Block, slot: usize) -> &'w T {
        // SAFETY: the slot is present, and may be read.
        unsafe { &*block.value_in_loop::<T>(slot) }
    }
}

// SAFETY: it reads `T` alone.
unsafe impl<W, C: ?Sized, T: Component> SystemParamIn<W, C> for &T
where
    IfComponent<T>: In<W>,
{
    const ACCESS: Access = read_access::<W, T>().needing::<T>(Need::Reference);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Read<T> {
        // SAFETY: `env` is of a `W`, and grants reading `T`.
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

// SAFETY: the item is the visited slot's value.
unsafe impl<T: Component> SystemParam for &mut T {
    type Item<'w> = &'w mut T;
    type State = ();
    type Fetch = Write<T>;

    #[inline(always)]
    unsafe fn item<'w>(block: &WriteBlock, slot: usize) -> &'w mut T {
        // SAFETY: the slot is present, and nothing else reaches it.
        unsafe { &mut *block.entry.value_in_loop::<T>(slot) }
    }
}

// SAFETY: the item is the visited slot's value.
unsafe impl<T: Component> SystemParam for Mut<'_, T> {
    type Item<'w> = Mut<'w, T>;
    type State = ();
    type Fetch = Write<T, false>;

    #[inline(always)]
    unsafe fn item<'w>(block: &WriteBlock, slot: usize) -> Mut<'w, T> {
        // SAFETY: the slot is present, and nothing else reaches it.
        unsafe {
            Mut { value: &mut *block.entry.value_in_loop::<T>(slot), mark: block.mark::<T>(slot) }
        }
    }
}

macro_rules! writers {
    ($($term:ty),*) => {$(
        // SAFETY: it writes `T` alone.
        unsafe impl<'a, W, C: ?Sized, T: Component> SystemParamIn<W, C> for $term
        where
            IfComponent<T>: In<W>,
        {
            const ACCESS: Access = write_access::<W, T>().needing::<T>(Need::MutableReference);

            #[inline(always)]
            unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
                // SAFETY: `env` is of a `W`, and grants writing `T`.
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
    unsafe fn item<'w>(block: &HandleBlock, slot: usize) -> Self::Item<'w> {
        // SAFETY: only live slots are visited.
        unsafe { block.get(slot) }
    }
}

// SAFETY: it reads only generations, which no system changes.
unsafe impl<W, C: ?Sized> SystemParamIn<W, C> for Entity {
    const ACCESS: Access = Access::of(Use::Entity);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Handles {
        // SAFETY: `env` is of a live world, whose entities no system changes.
        Handles(Held::new(unsafe { env.entities() }))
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
    unsafe fn item<'w>((present, block): &BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        if present >> (slot % BLOCK) & 1 != 0 {
            // SAFETY: the slot is in the inner mask.
            Some(unsafe { D::item(block, slot) })
        } else {
            None
        }
    }
}

// SAFETY: the access is the inner one, without its demands.
unsafe impl<W, C: ?Sized, D: QueryData + SystemParamIn<W, C>> SystemParamIn<W, C> for Option<D> {
    const ACCESS: Access = Access::maybe(&D::ACCESS);

    #[inline(always)]
    unsafe fn fetch(env: &Env, state: *mut D::State) -> Self::Fetch {
        // SAFETY: `ACCESS` grants all that `D` reaches, and `state` is that of `D`.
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

// SAFETY: the block is an array of `T`, which is laid out like a struct's only field.
unsafe impl<T: Component> SliceData for &T {
    type Slices<'w> = &'w [T];
    const MISUSE: Option<Misuse> = Need::Slice.unmet_by::<T>();

    #[inline(always)]
    unsafe fn slices<'w>(block: &BlockOf<Self>, slot: usize, len: usize) -> &'w [T] {
        block.debug_check::<T>(lowest(len) << slot);
        // SAFETY: the `len` slots hold values in one array, which nothing writes for `'w`.
        unsafe { &*field(*block, 0, slot, len) }
    }
}

// SAFETY: the block is an array of `T`, which is laid out like a struct's only field.
unsafe impl<T: Component> SliceData for &mut T {
    type Slices<'w> = &'w mut [T];
    const MISUSE: Option<Misuse> = Need::Slice.unmet_by::<T>();

    #[inline(always)]
    unsafe fn slices<'w>(block: &BlockOf<Self>, slot: usize, len: usize) -> &'w mut [T] {
        block.entry.debug_check::<T>(lowest(len) << slot);
        // SAFETY: the `len` slots hold values in one array, which nothing else reaches for `'w`.
        unsafe { &mut *field(block.entry, 0, slot, len) }
    }
}

/// [`In`], with the advice that suits a filter. Nothing else is asked of a filter's parameter, so a
/// mistake gives one message.
#[diagnostic::on_unimplemented(
    message = "the world `{W}` has no component `{Self}`",
    label = "filters by `{Self}`",
    note = "a filter names one component, without `&`: for two, write `(With<A>, With<B>)`",
    note = "a component derives `Component`, and is listed under `components` in `world!`",
    note = "in `systems!` or generic code, ask for it with `where T: In<W>`"
)]
pub trait FilterIn<W>: In<W> {}

#[diagnostic::do_not_recommend]
impl<W, T: In<W>> FilterIn<W> for T {}

macro_rules! component_filter {
    ($filter:ident, $mode:ident, [$($need:ident)?], $fetch:ty, |$env:ident, $column:ident| $new:expr) => {
        // SAFETY: the item holds nothing.
        unsafe impl<T> SystemParam for $filter<T> {
            type Item<'w> = Self;
            type State = ();
            type Fetch = $fetch;

            #[inline(always)]
            unsafe fn item<'w>(_: &(), _: usize) -> Self::Item<'w> {
                Self::default()
            }
        }

        // SAFETY: the access names the one column that it looks at.
        unsafe impl<W, C: ?Sized, T: FilterIn<W>> SystemParamIn<W, C> for $filter<T> {
            const ACCESS: Access = Access::component(T::INDEX, Mode::$mode)$(.needing::<T>(Need::$need))?;

            #[inline(always)]
            unsafe fn fetch($env: &Env, _: *mut ()) -> $fetch {
                // SAFETY: `env` is of a `W`, which has the column of `T` at this index.
                let $column = Held::new(unsafe { &*$env.column(T::INDEX) });
                $new
            }
        }

        // SAFETY: it writes nothing.
        unsafe impl<T> QueryFilter for $filter<T> {}
    };
}

component_filter!(With, With, [], Presence<true>, |env, column| Presence(column));
component_filter!(Without, Without, [], Presence<false>, |env, column| Presence(column));
component_filter!(Added, Marks, [Marks], Recent<true>, |env, column| Recent::new(column, env));
component_filter!(Changed, Marks, [Marks], Recent<false>, |env, column| Recent::new(column, env));

// SAFETY: the item holds nothing.
unsafe impl SystemParam for IncludeDisabled {
    type Item<'w> = Self;
    type State = ();
    type Fetch = Self;

    #[inline(always)]
    unsafe fn item<'w>(_: &(), _: usize) -> Self::Item<'w> {
        Self
    }
}

// SAFETY: it touches no column.
unsafe impl<W, C: ?Sized> SystemParamIn<W, C> for IncludeDisabled {
    const ACCESS: Access = Access::of(Use::Entity);

    #[inline(always)]
    unsafe fn fetch(_: &Env, _: *mut ()) -> Self {
        Self
    }
}

// SAFETY: it writes nothing.
unsafe impl QueryFilter for IncludeDisabled {}

// SAFETY: the item holds nothing.
unsafe impl<F: QueryFilter> SystemParam for Or<F>
where
    AnyOf<F::Fetch>: Fetch,
{
    type Item<'w> = Self;
    type State = F::State;
    type Fetch = AnyOf<F::Fetch>;

    #[inline(always)]
    unsafe fn item<'w>(_: &BlockOf<Self>, _: usize) -> Self::Item<'w> {
        Self::default()
    }
}

// SAFETY: the access is that of the members, without their demands.
unsafe impl<W, C: ?Sized, F: QueryFilter + SystemParamIn<W, C>> SystemParamIn<W, C> for Or<F>
where
    AnyOf<F::Fetch>: Fetch,
{
    const ACCESS: Access = Access::maybe(&F::ACCESS);

    #[inline(always)]
    unsafe fn fetch(env: &Env, state: *mut F::State) -> Self::Fetch {
        // SAFETY: `ACCESS` grants all that `F` reaches, and `state` is that of `F`.
        AnyOf(unsafe { F::fetch(env, state) })
    }
}

// SAFETY: no member writes.
unsafe impl<F: QueryFilter> QueryFilter for Or<F> where AnyOf<F::Fetch>: Fetch {}

// SAFETY: the item holds nothing.
unsafe impl SystemParam for Except {
    type Item<'w> = ();
    type State = ();
    type Fetch = Self;

    unsafe fn item<'w>(_: &(), _: usize) -> Self::Item<'w> {}
}

// SAFETY: it writes nothing.
unsafe impl QueryFilter for Except {}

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

        // SAFETY: each member gets its own part of the block.
        unsafe impl<$($name: SliceData),*> SliceData for ($($name,)*) {
            type Slices<'w> = ($($name::Slices<'w>,)*);
            const MISUSE: Option<Misuse> = first_some(&[$($name::MISUSE),*]);

            #[inline(always)]
            #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
            unsafe fn slices<'w>(block: &BlockOf<Self>, slot: usize, len: usize) -> Self::Slices<'w> {
                // SAFETY: the slots are in every member's mask, and no member has a `MISUSE`.
                unsafe { ($($name::slices(&block.$field, slot, len),)*) }
            }
        }

        // SAFETY: no member writes.
        unsafe impl<$($name: QueryFilter),*> QueryFilter for ($($name,)*) {}
    };
}

for_tuples!(tuple);
