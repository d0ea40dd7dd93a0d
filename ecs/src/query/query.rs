//! The `Query` that systems and worlds hand out.

use core::fmt;
use core::marker::PhantomData;
use core::ptr::NonNull;

use super::iter::{Matcher, QueryIter, Sliceable, fold_matches, visit};
use super::param::{BlockOf, Constant, Env, Fetch, SystemParam, SystemParamIn};
use super::rest::Rest;
use super::select::Except;
use super::slices::Slices;
use super::spans::{ALL_BLOCKS, BlockCursor};
use super::terms::{QueryData, QueryFilter, SliceData};
use crate::access::Access;
use crate::entity::{Entity, Slot};
use crate::error::Error;
use crate::storage::Tick;
use crate::util::bits::Ones;

/// The entities that have the data `D` and pass the filter `F`.
///
/// Methods that take `&self` yield shared references even where `D` has `&mut`.
///
/// ```
/// use ecs::prelude::*;
///
/// #[derive(Component)]
/// struct Position(f32);
/// #[derive(Component)]
/// struct Velocity(f32);
/// #[derive(Component)]
/// struct Frozen;
///
/// world! { struct Game { components: [Position, Velocity, Frozen] } }
///
/// fn movement(mut movers: Query<(&mut Position, &Velocity), Without<Frozen>>) {
///     movers.for_each(|(position, velocity)| position.0 += velocity.0);
/// }
///
/// let mut game = Game::new();
/// game.spawn((Position(0.0), Velocity(2.0)));
/// game.spawn((Position(0.0), Velocity(5.0), Frozen));
/// game.run(movement);
/// assert_eq!(game.query::<&Position>().iter().map(|p| p.0).sum::<f32>(), 2.0);
/// ```
pub struct Query<'w, D: QueryData, F: QueryFilter = ()> {
    pub(crate) matcher: Matcher<(D::Fetch, F::Fetch)>,
    borrow: PhantomData<(&'w (), NotSend)>,
}

/// Keeps a query on its system's thread: disjoint queries share the marks of a block.
struct NotSend(PhantomData<*const ()>);

// SAFETY: it holds nothing.
unsafe impl Sync for NotSend {}

/// An item with shared references in place of exclusive ones.
pub(super) type ReadItem<'a, D> = <<D as QueryData>::ReadOnly as SystemParam>::Item<'a>;

impl<'w, D: QueryData, F: QueryFilter> Query<'w, D, F> {
    /// # Safety
    ///
    /// The matcher's access is granted for `'w`, and its terms do not conflict.
    #[inline(always)]
    unsafe fn new(matcher: Matcher<(D::Fetch, F::Fetch)>) -> Self {
        Self { matcher, borrow: PhantomData }
    }

    /// # Safety
    ///
    /// `env` is of a `W`, in which the query's access is granted for `'w`.
    #[inline(always)]
    pub(crate) unsafe fn of<W>(env: &Env) -> Self
    where
        (D, F): SystemParamIn<W, Fetch = (D::Fetch, F::Fetch)>,
    {
        // SAFETY: `env` is of a `W` that grants the access for `'w`, and terms have no state.
        unsafe {
            Self::new(Matcher::new(
                <(D, F)>::fetch(env, NonNull::dangling().as_ptr()),
                env.entities(),
            ))
        }
    }

    /// The same query for a shorter time, to hand to a helper that takes it by value.
    #[inline(always)]
    pub fn reborrow(&mut self) -> Query<'_, D, F> {
        // SAFETY: `self` stays borrowed exclusively.
        unsafe { Query::new(self.matcher) }
    }

    /// The same query with shared references, to hand to a helper that must not write.
    #[inline(always)]
    pub fn as_readonly(&self) -> Query<'_, D::ReadOnly, F> {
        let ((data, filter), entities) = (self.matcher.fetch, self.matcher.entities());
        // SAFETY: it only reads, and nothing writes through `self` while that is borrowed.
        unsafe { Query::new(Matcher::new((D::read_only(data), filter), entities)) }
    }

    /// The items, with shared references. Such loops can be nested.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Height(u32);
    ///
    /// world! { struct Game { components: [Height] } }
    ///
    /// let mut game = Game::new();
    /// game.spawn_batch([Height(1), Height(2), Height(3)]);
    /// let all = game.query::<&mut Height>();
    /// let taller = all.iter().map(|own| all.iter().filter(|other| other.0 > own.0).count());
    /// assert!(taller.eq([2, 1, 0]));
    /// ```
    #[inline(always)]
    pub fn iter(&self) -> QueryIter<'_, D::ReadOnly, F> {
        self.as_readonly().into_iter()
    }

    /// The items.
    #[inline(always)]
    pub fn iter_mut(&mut self) -> QueryIter<'_, D, F> {
        self.reborrow().into_iter()
    }

    /// Calls `each` with every item. Full blocks run as vectorised loops.
    #[inline]
    pub fn for_each<'a>(&'a mut self, mut each: impl FnMut(D::Item<'a>)) {
        // SAFETY: `self` stays borrowed exclusively, and each match is visited once.
        unsafe {
            fold_matches(
                self.matcher,
                BlockCursor::new(ALL_BLOCKS),
                (),
                #[inline(always)]
                move |(), (block, _), slot| each(D::item(block, slot)),
            );
        }
    }

    /// The entity's item with shared references, if it is alive and matches.
    #[inline(always)]
    pub fn get(&self, entity: Entity) -> Option<ReadItem<'_, D>> {
        self.as_readonly().into_item(entity)
    }

    /// The entity's item, if it is alive and matches.
    #[inline(always)]
    pub fn get_mut(&mut self, entity: Entity) -> Option<D::Item<'_>> {
        self.reborrow().into_item(entity)
    }

    /// Like [`get_mut`](Self::get_mut), but the item can outlive the query.
    #[inline(always)]
    pub fn into_item(self, entity: Entity) -> Option<D::Item<'w>> {
        let ((block, _), slot) = self.matcher.find(entity)?;
        // SAFETY: the slot matches, and the query is used up.
        Some(unsafe { visit::<D>(&block, slot.offset()) })
    }

    /// The items of several entities at once.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Gold(u32);
    ///
    /// world! { struct Game { components: [Gold] } }
    ///
    /// let mut game = Game::new();
    /// let [merchant, thief] = [Gold(9), Gold(0)].map(|gold| game.spawn(gold));
    /// let mut purses = game.query::<&mut Gold>();
    /// let [from, to] = purses.get_disjoint_mut([merchant, thief])?;
    /// std::mem::swap(from, to);
    /// assert_eq!(purses.get(thief).unwrap().0, 9);
    /// # Ok::<(), ecs::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Aliased`] if an entity is named twice, [`Error::Mismatch`] if one does not match.
    pub fn get_disjoint_mut<const N: usize>(
        &mut self,
        entities: [Entity; N],
    ) -> Result<[D::Item<'_>; N], Error> {
        for (position, &entity) in entities.iter().enumerate() {
            if !self.contains(entity) {
                return Err(Error::Mismatch(entity));
            }
            if entities[..position].contains(&entity) {
                return Err(Error::Aliased(entity));
            }
        }
        Ok(entities.map(|entity| {
            // SAFETY: `self` stays borrowed exclusively, and the entities are distinct.
            let item = unsafe { Query::<D, F>::new(self.matcher) }.into_item(entity);
            item.expect("every entity was found to match")
        }))
    }

    /// The only item, with shared references.
    ///
    /// # Errors
    ///
    /// [`Error::NoMatch`] or [`Error::SeveralMatches`].
    pub fn single(&self) -> Result<ReadItem<'_, D>, Error> {
        self.as_readonly().into_single()
    }

    /// The only item.
    ///
    /// # Errors
    ///
    /// [`Error::NoMatch`] or [`Error::SeveralMatches`].
    pub fn single_mut(&mut self) -> Result<D::Item<'_>, Error> {
        self.reborrow().into_single()
    }

    /// Like [`single_mut`](Self::single_mut), but the item can outlive the query.
    ///
    /// # Errors
    ///
    /// [`Error::NoMatch`] or [`Error::SeveralMatches`].
    pub fn into_single(self) -> Result<D::Item<'w>, Error> {
        let (block, slot) = self.only_match()?;
        // SAFETY: the slot matches, and the query is used up.
        Ok(unsafe { visit::<D>(&block, slot) })
    }

    pub(super) fn only_match(&self) -> Result<(BlockOf<D>, usize), Error> {
        let mut cursor = BlockCursor::new(ALL_BLOCKS);
        let (_, mask, (block, _)) = self.matcher.next_block(&mut cursor).ok_or(Error::NoMatch)?;
        if !mask.is_power_of_two() || self.matcher.next_block(&mut cursor).is_some() {
            return Err(Error::SeveralMatches);
        }
        Ok((block, mask.trailing_zeros() as usize))
    }

    /// Whether the entity is alive and matches.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.as_readonly().matcher.find(entity).is_some()
    }

    /// The number of matches. It is counted on the masks, 64 slots at a time.
    pub fn count(&self) -> usize {
        self.iter().count()
    }

    /// Each block that has matches, with their slots.
    pub(crate) fn masks(self) -> impl Iterator<Item = (usize, u64)> {
        let mut cursor = BlockCursor::new(ALL_BLOCKS);
        core::iter::from_fn(move || self.matcher.next_block(&mut cursor))
            .map(|(block, mask, _)| (block, mask))
    }

    /// Whether nothing matches.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Makes [`Added`](crate::Added) and [`Changed`](crate::Changed) look for what happened after
    /// `tick`. Otherwise they look back to the system's last run, or outside a system to the
    /// world's creation.
    #[must_use]
    pub fn since(mut self, tick: Tick) -> Self {
        self.matcher.fetch.look_back(Some(tick.0));
        self
    }
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    #[inline(always)]
    fn rest(&self, except: Slot) -> Rest<'_, D, F> {
        let ((data, filter), entities) =
            (self.as_readonly().matcher.fetch, self.matcher.entities());
        // SAFETY: it matches a part of what the read-only query does.
        Rest(unsafe { Query::new(Matcher::new((data, (filter, Except(except))), entities)) })
    }

    /// The entity's item, and read access to all other matches.
    pub fn split_mut(&mut self, entity: Entity) -> Option<(D::Item<'_>, Rest<'_, D, F>)> {
        let ((block, _), slot) = self.matcher.find(entity)?;
        // SAFETY: the slot matches, `self` stays borrowed exclusively, and the rest skips it.
        Some((unsafe { visit::<D>(&block, slot.offset()) }, self.rest(slot)))
    }

    /// Calls `each` with every item, and read access to all other matches. Entities that come
    /// earlier in slot order have been updated already.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)]
    /// struct Position(f32);
    /// #[derive(Component)]
    /// struct Follows(Entity);
    ///
    /// world! { struct Game { components: [Position, Follows] } }
    ///
    /// fn follow(mut all: Query<(&mut Position, Option<&Follows>)>) {
    ///     all.for_each_split(|(position, follows), rest| {
    ///         if let Some((leader, _)) = follows.and_then(|follows| rest.get(follows.0)) {
    ///             position.0 = leader.0 - 1.0;
    ///         }
    ///     });
    /// }
    ///
    /// let mut game = Game::new();
    /// let leader = game.spawn(Position(10.0));
    /// let dog = game.spawn((Position(0.0), Follows(leader)));
    /// game.run(follow);
    /// assert_eq!(game.get::<Position>(dog).unwrap().0, 9.0);
    /// ```
    pub fn for_each_split(&mut self, mut each: impl FnMut(D::Item<'_>, Rest<'_, D, F>)) {
        let mut cursor = BlockCursor::new(ALL_BLOCKS);
        while let Some((number, mask, (block, _))) = self.matcher.next_block(&mut cursor) {
            for slot in Ones(mask) {
                // SAFETY: the slot matches, the rest skips it, and neither outlives this call.
                each(unsafe { visit::<D>(&block, slot) }, self.rest(Slot::new(number, slot)));
            }
        }
    }

    /// The matches as shared slices, for a GPU upload, say. No slice covers an absent slot.
    pub fn slices(&self) -> Slices<'_, D::ReadOnly, F>
    where
        D::ReadOnly: SliceData,
    {
        Slices { items: self.iter(), proof: const { Sliceable::require() } }
    }

    /// The matches as slices, for hand-written SIMD, say. No slice covers an absent slot.
    ///
    /// ```
    /// use ecs::prelude::*;
    ///
    /// #[derive(Component)]
    /// #[component(soa)]
    /// struct Body {
    ///     x: f32,
    ///     speed: f32,
    /// }
    ///
    /// world! { struct Game { components: [Body] } }
    ///
    /// let mut game = Game::new();
    /// game.spawn_batch((0..100).map(|_| Body { x: 0.0, speed: 2.0 }));
    /// for bodies in game.query::<BodyMut>().slices_mut() {
    ///     let (xs, speeds): (&mut [f32], &mut [f32]) = (bodies.x, bodies.speed);
    ///     xs.copy_from_slice(speeds);
    /// }
    /// assert_eq!(game.query::<BodyRef>().iter().map(|body| body.x).sum::<f32>(), 200.0);
    /// ```
    pub fn slices_mut(&mut self) -> Slices<'_, D, F>
    where
        D: SliceData,
    {
        Slices { items: self.iter_mut(), proof: const { Sliceable::require() } }
    }
}

impl<'w, D: QueryData, F: QueryFilter> IntoIterator for Query<'w, D, F> {
    type Item = D::Item<'w>;
    type IntoIter = QueryIter<'w, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        // SAFETY: the query is used up.
        unsafe { QueryIter::new(self.matcher, ALL_BLOCKS) }
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a Query<'_, D, F> {
    type Item = ReadItem<'a, D>;
    type IntoIter = QueryIter<'a, D::ReadOnly, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, D: QueryData, F: QueryFilter> IntoIterator for &'a mut Query<'_, D, F> {
    type Item = D::Item<'a>;
    type IntoIter = QueryIter<'a, D, F>;

    #[inline(always)]
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<D: QueryData, F: QueryFilter> fmt::Debug for Query<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Query").field("count", &self.count()).finish()
    }
}

/// A query before it is given its lifetime.
#[derive(Clone, Copy)]
pub struct QuerySource<F>(Matcher<F>);

// SAFETY: the item is the query that was fetched.
unsafe impl<D: QueryData, F: QueryFilter> SystemParam for Query<'_, D, F> {
    type Item<'w> = Query<'w, D, F>;
    type State = ();
    type Fetch = Constant<QuerySource<(D::Fetch, F::Fetch)>>;

    #[inline(always)]
    unsafe fn item<'w>(&source: &BlockOf<Self>, _: usize) -> Self::Item<'w> {
        // SAFETY: the terms' access holds for `'w`, and no other item aliases this query.
        unsafe { Query::new(source.0) }
    }
}

// SAFETY: the access is that of the terms.
unsafe impl<W, C: ?Sized, D, F> SystemParamIn<W, C> for Query<'_, D, F>
where
    D: QueryData + SystemParamIn<W>,
    F: QueryFilter + SystemParamIn<W>,
{
    const ACCESS: Access = Access::query(&<(D, F) as SystemParamIn<W>>::ACCESS);

    #[inline(always)]
    unsafe fn fetch(env: &Env, _: *mut ()) -> Self::Fetch {
        // SAFETY: `env` is of a `W`, and grants the terms' access while the fetch is used.
        let query = unsafe { Self::of::<W>(env) };
        Constant(QuerySource(query.matcher))
    }
}
