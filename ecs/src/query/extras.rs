//! Terms and parameters that the prelude lacks: `Has`, `Ref` and `Single`.

use core::fmt;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

use super::fetch::{Held, Presence, Read, Recent};
use super::param::{BlockOf, Env, Fetch, SystemParam, SystemParamIn, Varying};
use super::query::Query;
use super::select::{Optional, Values};
use super::terms::{QueryData, QueryFilter, ReadOnlyQueryData};
use crate::access::{Access, Mode, Traits};
use crate::component::{Component, Need};
use crate::entity::BLOCK;
use crate::schema::In;
use crate::storage::Block;

/// Query data that says whether an entity has a `T`, without reading it.
///
/// ```
/// use ecs::param::Has;
/// use ecs::prelude::*;
///
/// world! { struct Game { components: [Name] } }
///
/// let mut game = Game::new();
/// game.spawn_batch([Some(Name::new("rat")), None, None]);
/// assert_eq!(game.query::<Has<Name>>().iter().filter(|&is_named| is_named).count(), 1);
/// ```
pub struct Has<T>(PhantomData<fn() -> T>);

// SAFETY: the item is a bit of the mask.
unsafe impl<T: Component> SystemParam for Has<T> {
    type Item<'w> = bool;
    type State = ();
    type Fetch = Optional<Presence<true>>;

    #[inline(always)]
    unsafe fn item<'w>((present, ()): &BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        present >> (slot % BLOCK) & 1 != 0
    }
}

// SAFETY: it reads the masks of `T` alone.
unsafe impl<W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for Has<T> {
    const ACCESS: Access = Access::maybe(&Access::component(T::INDEX, Mode::With));

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: `env` is of a `W`, which has the column of `T` at this index.
        Optional(Presence(Held::new(unsafe { &*env.column(T::INDEX) })))
    }
}

/// Like `&T` for a tracked component, and tells whether the value is new to the system.
///
/// ```
/// use ecs::param::Ref;
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// #[component(track)]
/// struct Health(u32);
///
/// world! { struct Game { components: [Health] } }
///
/// let mut game = Game::new();
/// let [rat, _] = [5, 9].map(|health| game.spawn(Health(health)));
/// let before = game.checkpoint();
/// game.get_mut::<Health>(rat).unwrap().0 -= 1;
/// let all = game.query::<Ref<Health>>().since(before);
/// assert!(all.iter().map(|health| (health.0, health.is_changed())).eq([(4, true), (9, false)]));
/// ```
pub struct Ref<'w, T> {
    value: &'w T,
    is_added: bool,
    is_changed: bool,
}

impl<T> Ref<'_, T> {
    /// Whether [`Added`](crate::Added) would let it pass.
    pub fn is_added(&self) -> bool {
        self.is_added
    }

    /// Whether [`Changed`](crate::Changed) would let it pass.
    pub fn is_changed(&self) -> bool {
        self.is_changed
    }
}

/// Reads values, and their marks.
pub struct Marks<T>(Read<T>, Recent<false>);

impl<T> Clone for Marks<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Marks<T> {}

// SAFETY: as for `Read`. Blocks with change ticks never adjoin, so each gets its own masks.
unsafe impl<T: Component> Fetch for Marks<T> {
    type Block = (Block, [u64; 2]);
    type Calls = Varying;
    type Select<'a> = Values<'a, false>;

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Self::Select<'a> {
        // SAFETY: reading is granted.
        unsafe { self.0.select() }
    }

    #[inline(always)]
    unsafe fn block(&self, block: usize, has_matches: bool) -> Self::Block {
        // SAFETY: reading the values and their marks is granted, and the list outlasts that.
        let (entry, column, returned) =
            unsafe { (self.0.block(block, has_matches), self.1.column.get(), &*self.1.returned) };
        let news = column.change_ticks(block).map(|ticks| {
            [&ticks.added, &ticks.changed].map(|stamps| returned.news(stamps, block, self.1.since))
        });
        (entry, news.unwrap_or_default())
    }

    #[inline(always)]
    fn look_back(&mut self, since: Option<u64>) {
        self.1.look_back(since);
    }
}

// SAFETY: the item is the visited slot's value.
unsafe impl<T: Component> SystemParam for Ref<'_, T> {
    type Item<'w> = Ref<'w, T>;
    type State = ();
    type Fetch = Marks<T>;

    #[inline(always)]
    unsafe fn item<'w>((entry, news): &BlockOf<Self>, slot: usize) -> Self::Item<'w> {
        let [is_added, is_changed] = news.map(|slots| slots >> (slot % BLOCK) & 1 != 0);
        // SAFETY: the slot is present, and may be read.
        Ref { value: unsafe { <&T>::item(entry, slot) }, is_added, is_changed }
    }
}

// SAFETY: it reads `T` and its marks alone.
unsafe impl<W, C: ?Sized, T: In<W>> SystemParamIn<W, C> for Ref<'_, T> {
    const ACCESS: Access = Access::all(&[
        <&T as SystemParamIn<W, C>>::ACCESS,
        Access::component(T::INDEX, Mode::Marks).needing::<T>(Need::Marks),
    ]);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Marks<T> {
        // SAFETY: `env` is of a `W`, and grants reading `T`.
        unsafe { Marks(Read::of::<W>(env), Recent::new(Held::new(&*env.column(T::INDEX)), env)) }
    }
}

macro_rules! read_only {
    ($($term:ty),+) => {$(
        // SAFETY: it is its own read-only form.
        unsafe impl<T: Component> QueryData for $term {
            type ReadOnly = Self;

            #[inline(always)]
            fn read_only(fetch: Self::Fetch) -> Self::Fetch {
                fetch
            }
        }

        // SAFETY: it writes nothing.
        unsafe impl<T: Component> ReadOnlyQueryData for $term {}
    )+};
}

read_only!(Has<T>, Ref<'_, T>);

/// The data `D` of the one entity that matches. Unless there is exactly one, the system does not
/// run, and a condition says no.
///
/// ```
/// use ecs::param::Single;
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Health(u32);
/// #[derive(Component)]
/// struct Player;
///
/// world! { struct Game { components: [Health, Player] } }
///
/// fn heal(mut player: Single<&mut Health, With<Player>>) {
///     player.0 += 1;
/// }
///
/// let mut game = Game::new();
/// game.run(heal);
/// let player = game.spawn((Player, Health(1)));
/// game.run(heal);
/// assert_eq!(game.get::<Health>(player).unwrap().0, 2);
/// ```
pub struct Single<'w, D: QueryData, F: QueryFilter = ()> {
    item: D::Item<'w>,
    filter: PhantomData<F>,
}

impl<'w, D: QueryData, F: QueryFilter> Single<'w, D, F> {
    /// The data, such as a tuple to take apart.
    pub fn into_inner(self) -> D::Item<'w> {
        self.item
    }
}

/// The block and slot of a query's only match.
#[derive(Clone, Copy)]
pub struct OnlyMatch<B>(Option<(B, usize)>);

// SAFETY: it has the same item everywhere.
unsafe impl<B: Copy> Fetch for OnlyMatch<B> {
    type Block = Self;
    type Calls = Varying;
    type Select<'a> = ();

    #[inline(always)]
    unsafe fn select<'a>(&self) -> Self::Select<'a> {}

    #[inline(always)]
    unsafe fn block(&self, _block: usize, _: bool) -> Self {
        *self
    }
}

// SAFETY: the item is that of the slot which was found to match.
unsafe impl<D: QueryData, F: QueryFilter> SystemParam for Single<'_, D, F> {
    type Item<'w> = Single<'w, D, F>;
    type State = ();
    type Fetch = OnlyMatch<BlockOf<D>>;

    #[inline(always)]
    unsafe fn item<'w>(found: &BlockOf<Self>, _: usize) -> Self::Item<'w> {
        let (block, slot) =
            found.0.as_ref().expect("a `Single` needs exactly one entity that matches");
        // SAFETY: the terms' access holds for `'w`, and no other item aliases this one.
        Single { item: unsafe { super::iter::visit::<D>(block, *slot) }, filter: PhantomData }
    }

    #[inline(always)]
    fn is_ready(found: &BlockOf<Self>) -> bool {
        found.0.is_some()
    }
}

// SAFETY: the access is that of the query.
unsafe impl<W, C: ?Sized, D, F> SystemParamIn<W, C> for Single<'_, D, F>
where
    D: QueryData + SystemParamIn<W>,
    F: QueryFilter + SystemParamIn<W>,
{
    const ACCESS: Access = <Query<'_, D, F> as SystemParamIn<W, C>>::ACCESS.with(Traits::SINGLE);

    #[inline]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: `env` is of a `W`, and grants the terms' access while the fetch is used.
        OnlyMatch(unsafe { Query::<D, F>::of::<W>(env) }.only_match().ok())
    }
}

impl<T> Deref for Ref<'_, T> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        self.value
    }
}

impl<'w, D: QueryData, F: QueryFilter> Deref for Single<'w, D, F> {
    type Target = D::Item<'w>;

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.item
    }
}

impl<D: QueryData, F: QueryFilter> DerefMut for Single<'_, D, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.item
    }
}

impl<T> fmt::Debug for Has<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Has")
    }
}

impl<T: fmt::Debug> fmt::Debug for Ref<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

impl<'w, D: QueryData<Item<'w>: fmt::Debug>, F: QueryFilter> fmt::Debug for Single<'w, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.item.fmt(f)
    }
}
