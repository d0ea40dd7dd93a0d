//! The loops over a query's matches.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::fetch::Held;
use super::param::{BlockOf, Fetch, SystemParam};
use super::select::Select;
use super::spans::{BlockCursor, SPANS, matches};
use super::terms::SliceData;
use crate::entity::{BLOCK, Entity, Slot};
use crate::schema::check_call;
use crate::storage::Entities;
use crate::util::bits::lowest;

/// A fetch, narrowed to live and enabled entities.
///
/// Its methods are safe to call for as long as the fetch's access is granted, which is what
/// [`new`](Self::new) asks for. Making items from the blocks is the caller's to justify.
#[derive(Clone, Copy)]
pub(crate) struct Matcher<F> {
    pub(super) fetch: F,
    entities: Held<Entities>,
}

impl<F: Fetch> Matcher<F> {
    /// # Safety
    ///
    /// Both are of one world, and the matcher is used only while the fetch's access is granted.
    #[inline(always)]
    pub(crate) unsafe fn new(mut fetch: F, entities: &Entities) -> Self {
        // It has missed nothing while they were disabled.
        if const { F::Select::SEES_DISABLED } {
            fetch.look_back(None);
        }
        Self { fetch, entities: Held::new(entities) }
    }

    #[inline(always)]
    pub(super) fn entities(&self) -> &Entities {
        // SAFETY: no entity is made or ended while a fetch's access is granted.
        unsafe { self.entities.get() }
    }

    #[inline(always)]
    fn select(&self) -> F::Select<'_> {
        // SAFETY: the fetch's access is granted, as `new` asked.
        unsafe { self.fetch.select() }
    }

    /// The next block with matches: its number, its mask and its pointers.
    #[inline(always)]
    pub(crate) fn next_block(&self, cursor: &mut BlockCursor) -> Option<(usize, u64, F::Block)> {
        let (number, mask) = cursor.next_block(self.select(), self.entities())?;
        // SAFETY: the fetch's access is granted, and the block has matches.
        Some((number, mask, unsafe { self.fetch.block(number, true) }))
    }

    /// The entity's block and slot, if the entity is alive and matches.
    #[inline(always)]
    pub(crate) fn find(&self, entity: Entity) -> Option<(F::Block, Slot)> {
        let slot = self.entities().locate(entity)?.slot;
        if matches(self.select(), self.entities(), slot.block()) & slot.bit() == 0 {
            return None;
        }
        self.select().enter(slot.block(), 1);
        // SAFETY: the fetch's access is granted, and the block has matches.
        Some((unsafe { self.fetch.block(slot.block(), true) }, slot))
    }

    /// The number of matches from `cursor` on.
    pub(crate) fn count(&self, mut cursor: BlockCursor) -> usize {
        let mut count = 0;
        while let Some((_, mask, _)) = self.next_block(&mut cursor) {
            count += mask.count_ones() as usize;
        }
        count
    }
}

/// Folds `step` over the block and slot of each match from `cursor` on, in slot order.
///
/// The loop is compiled twice on x86-64. Both do the same operations in the same order, and Rust
/// never fuses floating-point operations, so they give the same bits.
///
/// # Safety
///
/// No item of these matches is live, and no other thread visits their blocks to write.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) unsafe fn fold_matches<F: Fetch, A, S: FnMut(A, &F::Block, usize) -> A>(
    matcher: Matcher<F>,
    cursor: BlockCursor,
    state: A,
    step: S,
) -> A {
    if matcher.select().is_empty() {
        return state;
    }
    // SAFETY: no item is live, and the flag is set only if the processor has the features.
    unsafe {
        if HAS_TWO_LOOPS && matcher.entities().may_use_avx2() {
            fold_with_avx2(matcher, cursor, state, step)
        } else {
            fold_portably(matcher, cursor, state, step)
        }
    }
}

const HAS_TWO_LOOPS: bool =
    cfg!(all(feature = "std", target_arch = "x86_64", not(target_feature = "avx2")));

/// # Safety
///
/// As for [`fold_matches`], and the processor has these features.
#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
#[inline]
unsafe fn fold_with_avx2<F: Fetch, A>(
    matcher: Matcher<F>,
    cursor: BlockCursor,
    state: A,
    step: impl FnMut(A, &F::Block, usize) -> A,
) -> A {
    // SAFETY: no item of the matches is live, and no other thread writes their blocks.
    unsafe { fold(matcher, cursor, state, step) }
}

/// # Safety
///
/// As for [`fold_matches`].
#[inline(never)]
unsafe fn fold_portably<F: Fetch, A>(
    matcher: Matcher<F>,
    cursor: BlockCursor,
    state: A,
    step: impl FnMut(A, &F::Block, usize) -> A,
) -> A {
    // SAFETY: no item of the matches is live, and no other thread writes their blocks.
    unsafe { fold(matcher, cursor, state, step) }
}

/// # Safety
///
/// As for [`fold_matches`].
#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn fold<F: Fetch, A>(
    matcher: Matcher<F>,
    mut cursor: BlockCursor,
    mut state: A,
    mut step: impl FnMut(A, &F::Block, usize) -> A,
) -> A {
    let (select, entities) = (matcher.select(), matcher.entities());
    let mut room = [const { MaybeUninit::uninit() }; SPANS];
    loop {
        for &span in cursor.next_spans(select, entities, &mut room) {
            let mut blocks = if span.len == 0 { span.bits } else { 1 };
            while blocks != 0 {
                let number = span.first_block as usize + blocks.trailing_zeros() as usize;
                blocks &= blocks - 1;
                let (mut mask, mut len) = (span.bits, span.len as usize);
                if len == 0 {
                    mask = matches(select, entities, number);
                    if mask == 0 {
                        continue;
                    }
                    select.enter(number, 1);
                    if const { !F::Select::IS_STEADY } && mask == !0 {
                        len = BLOCK;
                    }
                }
                // SAFETY: the mask is a part of the block's, and no other thread visits the block.
                let block = unsafe {
                    let block = matcher.fetch.block(number, true);
                    F::visit(&block, mask);
                    block
                };
                if len != 0 {
                    let mut slot = mask.trailing_zeros() as usize;
                    let end = slot + len;
                    while slot < end {
                        state = step(state, &block, slot);
                        slot += 1;
                    }
                } else {
                    while mask != 0 {
                        state = step(state, &block, mask.trailing_zeros() as usize);
                        mask &= mask - 1;
                    }
                }
            }
        }
        if cursor.is_done() {
            return state;
        }
    }
}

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
        let (cursor, block) = (BlockCursor::new(blocks), MaybeUninit::uninit());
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
            let block = self.block.assume_init_ref();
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
pub(crate) unsafe fn visit<'w, D: SystemParam>(block: &BlockOf<D>, slot: usize) -> D::Item<'w> {
    // SAFETY: the slot matches in this block, and no other item of it is live.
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
        Some(unsafe { visit::<D>(self.block.assume_init_ref(), slot) })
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
