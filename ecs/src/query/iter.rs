//! Stepping through a query, one entity or one run of slots at a time.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::kernel::fold_matches;
use super::matcher::{BlockCursor, Matcher};
use super::terms::SliceData;
use crate::bits::lowest;
use crate::diagnose::check_call;
use crate::param::{BlockOf, Fetch, SystemParam};

/// The items of a query, in slot order.
///
/// `for_each`, `fold` and what is built on them, such as `sum`, take the tuned path, which a `for`
/// loop cannot.
#[must_use = "iterators are lazy"]
pub struct QueryIter<'w, D: SystemParam, F: SystemParam = ()> {
    matcher: Matcher<(D::Fetch, F::Fetch)>,
    cursor: BlockCursor,
    /// The slots that are left in the current block. While there are any, `block` is initialised.
    mask: u64,
    block: MaybeUninit<BlockOf<D>>,
    /// Stays on its thread, since visits write marks that other queries of the system share.
    borrow: PhantomData<(&'w (), *const ())>,
}

impl<'w, D: SystemParam, F: SystemParam> QueryIter<'w, D, F> {
    /// # Safety
    ///
    /// For `'w` the matcher's access is granted in these blocks, and no other item aliases.
    #[inline(always)]
    pub(crate) unsafe fn new(matcher: Matcher<(D::Fetch, F::Fetch)>, blocks: Range<usize>) -> Self {
        let (cursor, block) = (matcher.cursor(blocks), MaybeUninit::uninit());
        Self { matcher, cursor, mask: 0, block, borrow: PhantomData }
    }

    /// Moves on from a block that has no slots left.
    #[inline(always)]
    fn next_block(&mut self) -> Option<()> {
        let (_, mask, (block, _)) = self.matcher.next_block(&mut self.cursor)?;
        (self.mask, self.block) = (mask, MaybeUninit::new(block));
        Some(())
    }

    /// The next run of consecutive matches, as slices.
    #[inline(always)]
    pub(super) fn next_run(&mut self, _: &Sliceable<D>) -> Option<D::Slices<'w>>
    where
        D: SliceData,
    {
        if self.mask == 0 {
            self.next_block()?;
        }
        let slot = self.mask.trailing_zeros() as usize;
        let len = (self.mask >> slot).trailing_ones() as usize;
        let run = lowest(len) << slot;
        self.mask &= !run;
        // SAFETY: the run matches, and has left the mask, so its slices are made once.
        unsafe {
            let block = self.block.assume_init();
            D::Fetch::visit(block, run);
            Some(D::slices(block, slot, len))
        }
    }
}

/// Proof that the components of `D` lie in arrays.
pub(super) struct Sliceable<D>(PhantomData<fn(D) -> D>);

impl<D: SliceData> Sliceable<D> {
    #[track_caller]
    pub(super) const fn require() -> Self {
        check_call(D::MISUSE);
        Self(PhantomData)
    }
}

/// Visits one slot, and makes its item.
///
/// # Safety
///
/// As for [`SystemParam::item`].
#[inline(always)]
pub(crate) unsafe fn visit<'w, D: SystemParam>(block: BlockOf<D>, slot: usize) -> D::Item<'w> {
    // SAFETY: the caller's promise.
    unsafe {
        D::Fetch::visit(block, 1 << slot);
        D::item(block, slot)
    }
}

impl<'w, D: SystemParam, F: SystemParam> Iterator for QueryIter<'w, D, F> {
    type Item = D::Item<'w>;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.mask == 0 {
            self.next_block()?;
        }
        let slot = self.mask.trailing_zeros() as usize;
        self.mask &= self.mask - 1;
        // SAFETY: the slot matches, and has left the mask, so its item is made once.
        Some(unsafe { visit::<D>(self.block.assume_init(), slot) })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.mask.count_ones() as usize, None)
    }

    fn count(self) -> usize {
        self.mask.count_ones() as usize + self.matcher.count(self.cursor)
    }

    #[inline]
    fn fold<A, S: FnMut(A, Self::Item) -> A>(mut self, mut state: A, mut step: S) -> A {
        while self.mask != 0
            && let Some(item) = self.next()
        {
            state = step(state, item);
        }
        // SAFETY: the matches from the cursor on have not been visited, and each is once.
        unsafe {
            fold_matches(
                self.matcher,
                self.cursor,
                state,
                #[inline(always)]
                move |state, (block, _), slot| step(state, D::item(block, slot)),
            )
        }
    }
}

impl<D: SystemParam, F: SystemParam> FusedIterator for QueryIter<'_, D, F> {}

impl<D: SystemParam, F: SystemParam> fmt::Debug for QueryIter<'_, D, F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("QueryIter").finish_non_exhaustive()
    }
}
