//! Visiting a query as plain slices.

use core::fmt;
use core::iter::FusedIterator;

use super::handle::Query;
use super::iter::{QueryIter, Sliceable};
use super::terms::{QueryData, QueryFilter, SliceData};

/// The runs of consecutive matches of a query, each as slices of one length from 1 to 64.
#[must_use = "iterators are lazy"]
pub struct Slices<'w, D: SliceData, F: QueryFilter = ()> {
    items: QueryIter<'w, D, F>,
    proof: Sliceable<D>,
}

impl<D: QueryData, F: QueryFilter> Query<'_, D, F> {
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

impl<'w, D: SliceData, F: QueryFilter> Iterator for Slices<'w, D, F> {
    type Item = D::Slices<'w>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        self.items.next_run(&self.proof)
    }
}

impl<D: SliceData, F: QueryFilter> FusedIterator for Slices<'_, D, F> {}

impl<D: SliceData, F: QueryFilter> fmt::Debug for Slices<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Slices").finish_non_exhaustive()
    }
}
