//! The matches of a query, as slices.

use core::fmt;
use core::iter::FusedIterator;

use super::iter::{QueryIter, Sliceable};
use super::terms::{QueryFilter, SliceData};

/// The runs of consecutive matches of a query, each as slices of one length from 1 to 64.
#[must_use = "iterators are lazy"]
pub struct Slices<'w, D: SliceData, F: QueryFilter = ()> {
    pub(super) items: QueryIter<'w, D, F>,
    pub(super) proof: Sliceable<D>,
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
