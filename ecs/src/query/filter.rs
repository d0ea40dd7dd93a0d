//! The terms that only select entities.

use core::cell::Cell;
use core::fmt;
use core::marker::PhantomData;

use crate::access::{Access, Mode, Use};
use crate::component::{Component, Need};
use crate::param::{BlockOf, Env, Fetch, SystemParam, SystemParamIn};
use crate::schema::In;
use crate::storage::{ColumnView, Placement};
use crate::tuples::for_tuples;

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
pub unsafe trait QueryFilter: SystemParam {
    /// Makes change filters look for what happened after `tick`.
    #[doc(hidden)]
    fn set_since(_fetch: &mut Self::Fetch, _tick: u64) {}
}

/// Entities that have a `T`.
pub struct With<T>(PhantomData<fn() -> T>);

/// Entities that have no `T`.
pub struct Without<T>(PhantomData<fn() -> T>);

/// Entities that gained a `T` since the system last ran. `T` needs `#[component(track)]`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Level(u32);
///
/// world! { struct Game { components: [Level] } }
///
/// let mut game = Game::new();
/// let veteran = game.spawn(Level(9));
/// let before = game.checkpoint();
/// let recruit = game.spawn(Level(1));
/// game.insert(veteran, Level(10))?;
/// assert!(game.query_filtered::<Entity, Added<Level>>().since(before).iter().eq([recruit]));
/// # Ok::<(), ecs::Error>(())
/// ```
pub struct Added<T>(PhantomData<fn() -> T>);

/// Entities whose `T` was added, replaced or written since the system last ran. `T` needs
/// `#[component(track)]`. A system does not see its own writes.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Health(u32);
///
/// #[derive(Default)]
/// struct Redraws(usize);
///
/// world! { struct Game { components: [Health], resources: [Redraws] } }
///
/// fn redraw(bars: Query<&Health, Changed<Health>>, mut redraws: ResMut<Redraws>) {
///     redraws.0 = bars.count();
/// }
///
/// schedule! { struct Frame for Game { redraw } }
///
/// let (mut game, mut frame) = (Game::new(), Frame::new());
/// let [hero, _] = [Health(9), Health(4)].map(|health| game.spawn(health));
/// frame.run(&mut game);
/// game.get_mut::<Health>(hero).unwrap().0 -= 1;
/// frame.run(&mut game);
/// assert_eq!(game.resource::<Redraws>().0, 1);
/// ```
pub struct Changed<T>(PhantomData<fn() -> T>);

/// Entities that pass any filter of the tuple `F`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Wings;
/// #[derive(Component)]
/// struct Balloon;
///
/// world! { struct Game { components: [Wings, Balloon] } }
///
/// let mut game = Game::new();
/// game.spawn_batch([(Some(Wings), None), (None, Some(Balloon)), (None, None)]);
/// assert_eq!(game.query_filtered::<(), Or<(With<Wings>, With<Balloon>)>>().count(), 2);
/// ```
pub struct Or<F>(PhantomData<fn() -> F>);

/// Lets [disabled](crate::World::disable) entities match too.
#[derive(Clone, Copy, Debug, Default)]
pub struct IncludeDisabled;

macro_rules! markers {
    ($($filter:ident),*) => {$(
        /// A value to pass when a test calls a per-entity system directly.
        impl<T> Default for $filter<T> {
            fn default() -> Self {
                Self(PhantomData)
            }
        }

        impl<T> fmt::Debug for $filter<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.write_str(stringify!($filter))
            }
        }
    )*};
}

markers!(With, Without, Added, Changed, Or);

/// Selects by a column's masks.
#[derive(Clone, Copy)]
pub struct Masks<const PRESENT: bool>(ColumnView);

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
    placement: &'static Placement,
    since: u64,
    /// Not `Sync`: a disjoint query of the same system may be writing these marks.
    shared_marks: PhantomData<Cell<()>>,
}

// SAFETY: it matches a part of what the column's summary and masks have.
unsafe impl<const ADDED: bool> Fetch for Recent<ADDED> {
    type Block = ();
    const NARROWS: bool = true;

    #[inline(always)]
    unsafe fn candidates(&self, tile: usize) -> u64 {
        // SAFETY: nothing inserts into the column while its marks are read.
        unsafe { self.column.summary(tile) }
    }

    #[inline(always)]
    unsafe fn open(&self, block: usize, _: bool) -> (u64, ()) {
        // SAFETY: as above. A block with values has marks, which no other thread is writing.
        unsafe {
            let entry = self.column.entry(self.placement, block, false);
            if entry.mask != 0
                && let Some(marks) = self.placement.marks(entry.data)
            {
                let stamps = if ADDED { &(*marks).added } else { &(*marks).changed };
                return (entry.mask & stamps.since(self.since), ());
            }
        }
        (0, ())
    }
}

macro_rules! component_filter {
    ($filter:ident, $mode:ident, [$($need:ident)?], $fetch:ty, |$env:ident, $column:ident| $new:expr, {$($rest:tt)*}) => {
        // SAFETY: the item holds nothing.
        unsafe impl<T: Component> SystemParam for $filter<T> {
            type Item<'w> = Self;
            type State = ();
            type Fetch = $fetch;

            #[inline(always)]
            unsafe fn item<'w>((): (), _: usize) -> Self::Item<'w> {
                Self(PhantomData)
            }
        }

        // SAFETY: the access names the one column that it looks at.
        unsafe impl<W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for $filter<T> {
            const ACCESS: Access = Access::component(T::INDEX, Mode::$mode)$(.needing::<T>(Need::$need))?;

            #[inline(always)]
            unsafe fn fetch($env: &Env, _: *mut ()) -> $fetch {
                // SAFETY: the caller's promise.
                let $column = unsafe { (*$env.column(T::INDEX)).view() };
                $new
            }
        }

        // SAFETY: it writes nothing.
        unsafe impl<T: Component> QueryFilter for $filter<T> {
            $($rest)*
        }
    };
}

macro_rules! change_filter {
    ($filter:ident, $added:literal) => {
        component_filter!(
            $filter,
            Marks,
            [Marks],
            Recent<$added>,
            |env, column| Recent {
                column,
                placement: &const { Placement::of::<T>() },
                since: env.since,
                shared_marks: PhantomData,
            },
            {
                fn set_since(fetch: &mut Self::Fetch, tick: u64) {
                    fetch.since = tick;
                }
            }
        );
    };
}

component_filter!(With, With, [], Masks<true>, |env, column| Masks(column), {});
component_filter!(Without, Without, [], Masks<false>, |env, column| Masks(column), {});
change_filter!(Added, true);
change_filter!(Changed, false);

// SAFETY: it rules nothing out, and does not claim to narrow.
unsafe impl Fetch for IncludeDisabled {
    type Block = ();
    const SEES_DISABLED: bool = true;

    #[inline(always)]
    unsafe fn open(&self, _block: usize, _: bool) -> (u64, ()) {
        (!0, ())
    }
}

// SAFETY: the item holds nothing.
unsafe impl SystemParam for IncludeDisabled {
    type Item<'w> = Self;
    type State = ();
    type Fetch = Self;

    #[inline(always)]
    unsafe fn item<'w>((): (), _: usize) -> Self::Item<'w> {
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

/// Matches where any member of the tuple `F` does.
#[derive(Clone, Copy)]
pub struct AnyOf<F>(F);

// SAFETY: the item holds nothing.
unsafe impl<F: QueryFilter> SystemParam for Or<F>
where
    AnyOf<F::Fetch>: Fetch,
{
    type Item<'w> = Self;
    type State = F::State;
    type Fetch = AnyOf<F::Fetch>;

    #[inline(always)]
    unsafe fn item<'w>(_: BlockOf<Self>, _: usize) -> Self::Item<'w> {
        Self(PhantomData)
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
        // SAFETY: the caller's promise.
        AnyOf(unsafe { F::fetch(env, state) })
    }
}

// SAFETY: no member writes.
unsafe impl<F: QueryFilter> QueryFilter for Or<F>
where
    AnyOf<F::Fetch>: Fetch,
{
    fn set_since(fetch: &mut Self::Fetch, tick: u64) {
        F::set_since(&mut fetch.0, tick);
    }
}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        #[allow(unused_variables, unused_unsafe, reason = "the empty tuple")]
        const _: () = {
            // SAFETY: no member writes.
            unsafe impl<$($name: QueryFilter),*> QueryFilter for ($($name,)*) {
                fn set_since(fetch: &mut Self::Fetch, tick: u64) {
                    $($name::set_since(&mut fetch.$field, tick);)*
                }
            }

            // SAFETY: a match is a match of some member, so it narrows only if all of them do.
            unsafe impl<$($name: Fetch),*> Fetch for AnyOf<($($name,)*)> {
                type Block = ();
                const NARROWS: bool = true $(&& $name::NARROWS)*;
                const SEES_DISABLED: bool = <($($name,)*)>::SEES_DISABLED;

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
    };
}

for_tuples!(tuple);
