//! Visiting a query as plain slices.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;

use super::data::QueryData;
use super::fetch::field;
use super::filter::QueryFilter;
use super::handle::Query;
use super::matcher::{ALL_BLOCKS, BlockCursor, Matcher};
use crate::bits::lowest;
use crate::component::{Component, Misuse, Need};
use crate::diagnose::check_call;
use crate::param::{BlockOf, Fetch};
use crate::tuples::for_tuples;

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
    unsafe fn slices<'w>(block: BlockOf<Self>, slot: usize, len: usize) -> Self::Slices<'w>;
}

// SAFETY: the block is an array of `T`, which is laid out like a struct's only field.
unsafe impl<T: Component> SliceData for &T {
    type Slices<'w> = &'w [T];
    const MISUSE: Option<Misuse> = Need::Slice.unmet_by::<T>();

    #[inline(always)]
    unsafe fn slices<'w>(block: BlockOf<Self>, slot: usize, len: usize) -> &'w [T] {
        // SAFETY: the caller's promise.
        unsafe { &*field(block, 0, slot, len) }
    }
}

// SAFETY: as above.
unsafe impl<T: Component> SliceData for &mut T {
    type Slices<'w> = &'w mut [T];
    const MISUSE: Option<Misuse> = Need::Slice.unmet_by::<T>();

    #[inline(always)]
    unsafe fn slices<'w>(block: BlockOf<Self>, slot: usize, len: usize) -> &'w mut [T] {
        // SAFETY: the caller's promise.
        unsafe { &mut *field(block.entry, 0, slot, len) }
    }
}

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        // SAFETY: each member gets its own part of the block.
        unsafe impl<$($name: SliceData),*> SliceData for ($($name,)*) {
            type Slices<'w> = ($($name::Slices<'w>,)*);
            const MISUSE: Option<Misuse> = Misuse::first(&[$($name::MISUSE),*]);

            #[inline(always)]
            #[allow(unused_variables, unused_unsafe, clippy::unused_unit, reason = "the empty tuple")]
            unsafe fn slices<'w>(block: BlockOf<Self>, slot: usize, len: usize) -> Self::Slices<'w> {
                // SAFETY: the caller's promise holds for each member.
                unsafe { ($($name::slices(block.$field, slot, len),)*) }
            }
        }
    };
}

for_tuples!(tuple);

/// The runs of consecutive matches of a query, each as slices of one length from 1 to 64.
#[must_use = "iterators are lazy"]
pub struct Slices<'w, D: SliceData, F: QueryFilter = ()> {
    matcher: Matcher<(D::Fetch, F::Fetch)>,
    cursor: BlockCursor,
    current: Option<(u64, BlockOf<D>)>,
    /// Stays on its thread, as a `QueryIter` does.
    borrow: PhantomData<(&'w (), *const ())>,
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
    /// The matches as shared slices, for a GPU upload, say. No slice covers an absent slot.
    pub fn slices(&self) -> Slices<'_, D::ReadOnly, F>
    where
        D::ReadOnly: SliceData,
    {
        const { check_call(<D::ReadOnly as SliceData>::MISUSE) };
        Slices::new(self.as_readonly())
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
        const { check_call(D::MISUSE) };
        // SAFETY: `self` stays borrowed exclusively.
        Slices::new(unsafe { Query::new(self.matcher) })
    }
}

impl<'w, D: SliceData, F: QueryFilter> Slices<'w, D, F> {
    fn new(Query { matcher, .. }: Query<'w, D, F>) -> Self {
        Self { matcher, cursor: matcher.cursor(ALL_BLOCKS), current: None, borrow: PhantomData }
    }
}

impl<'w, D: SliceData, F: QueryFilter> Iterator for Slices<'w, D, F> {
    type Item = D::Slices<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let (mask, block) = match self.current {
            Some(current) => current,
            None => {
                self.matcher.next_block(&mut self.cursor).map(|(_, mask, block)| (mask, block.0))?
            }
        };
        let slot = mask.trailing_zeros() as usize;
        let len = (mask >> slot).trailing_ones() as usize;
        let run = lowest(len) << slot;
        self.current = (mask != run).then_some((mask & !run, block));
        // SAFETY: the run matches, and has left the mask, so its slices are made once.
        unsafe {
            D::Fetch::visit(block, run);
            Some(D::slices(block, slot, len))
        }
    }
}

impl<D: SliceData, F: QueryFilter> FusedIterator for Slices<'_, D, F> {}

impl<D: SliceData, F: QueryFilter> fmt::Debug for Slices<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slices").finish_non_exhaustive()
    }
}
