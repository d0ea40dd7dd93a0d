//! Deciding which slots match, 64 at a time.

use core::fmt;
use core::iter::FusedIterator;
use core::marker::PhantomData;
use core::mem::MaybeUninit;
use core::ops::Range;

use super::param::{BlockOf, Fetch, SystemParam};
use super::prefetch::Prefetcher;
use super::terms::SliceData;
use crate::entity::{BLOCK, Entity, Slot};
use crate::schema::check_call;
use crate::storage::LiveView;
use crate::storage::{Entities, HandleView};
use crate::util::bits::lowest;

/// Every block that a world has.
pub(crate) const ALL_BLOCKS: Range<usize> = 0..usize::MAX;

/// A fetch, narrowed to live and enabled entities.
///
/// Its methods are safe to call for as long as the fetch's access is granted, which is what
/// [`new`](Self::new) asks for. Making items from the blocks is the caller's to justify.
#[derive(Clone, Copy)]
pub(crate) struct Matcher<F> {
    pub(super) fetch: F,
    pub(super) entities: LiveView,
}

/// A position in a walk over candidate blocks.
#[derive(Clone, Copy)]
pub(crate) struct BlockCursor {
    /// The candidates that are left in the current tile.
    pending: u64,
    /// Whether every block of the current tile is a candidate.
    pub(super) is_unbroken: bool,
    tile_start: usize,
    /// The blocks after the current tile.
    next: usize,
    end: usize,
}

impl<F: Fetch> Matcher<F> {
    /// # Safety
    ///
    /// Both are of one world, and the matcher is used only while the fetch's access is granted.
    #[inline(always)]
    pub(crate) unsafe fn new(fetch: F, entities: LiveView) -> Self {
        Self { fetch, entities }
    }

    #[inline(always)]
    pub(crate) fn cursor(&self, blocks: Range<usize>) -> BlockCursor {
        let end = if blocks.end < self.entities.blocks { blocks.end } else { self.entities.blocks };
        BlockCursor { pending: 0, is_unbroken: false, tile_start: 0, next: blocks.start, end }
    }

    /// The next block with matches: its number, its mask and its pointers.
    #[inline(always)]
    pub(crate) fn next_block(&self, cursor: &mut BlockCursor) -> Option<(usize, u64, F::Block)> {
        loop {
            while cursor.pending == 0 {
                if cursor.next >= cursor.end {
                    return None;
                }
                let tile = cursor.next / BLOCK;
                cursor.tile_start = tile * BLOCK;
                let in_range =
                    !lowest(cursor.next % BLOCK) & lowest(cursor.end - cursor.tile_start);
                // SAFETY: `new` has the promise.
                cursor.pending = unsafe { self.fetch.candidates(tile) } & in_range;
                cursor.is_unbroken = cursor.pending == in_range;
                cursor.next = cursor.tile_start + BLOCK;
            }
            let number = cursor.tile_start + cursor.pending.trailing_zeros() as usize;
            cursor.pending &= cursor.pending - 1;
            // SAFETY: a cursor ends where the world's blocks do.
            let (mask, block) = unsafe { self.open(number, true) };
            if mask != 0 {
                // SAFETY: `new` has the promise.
                unsafe { self.fetch.enter(number) };
                return Some((number, mask, block));
            }
        }
    }

    /// Takes the blocks that carry on the full block `number` without a gap, and counts their slots.
    #[inline(always)]
    fn merge(&self, cursor: &mut BlockCursor, number: usize, block: F::Block) -> usize {
        let (mut next, mut len) = (number + 1, BLOCK);
        while next < cursor.end {
            // SAFETY: a cursor ends where the world's blocks do.
            let (mask, following) = unsafe { self.open(next, false) };
            if mask & mask.wrapping_add(1) != 0 || mask == 0 || !F::adjoins(block, len, following) {
                break;
            }
            // SAFETY: the fetch's access is granted, as `new` asked.
            unsafe { self.fetch.enter(next) };
            next += 1;
            if mask != !0 {
                len += mask.trailing_ones() as usize;
                break;
            }
            len += BLOCK;
        }
        cursor.pending &= !lowest(next - cursor.tile_start);
        cursor.next = cursor.next.max(next);
        len - BLOCK
    }

    /// # Safety
    ///
    /// The world has this block, and if `is_candidate` then so have the fetch's candidates.
    #[inline(always)]
    unsafe fn open(&self, number: usize, is_candidate: bool) -> (u64, F::Block) {
        debug_assert!(number < self.entities.blocks);
        // SAFETY: the caller's promise, and that of `new`.
        unsafe {
            let (mut mask, block) = self.fetch.open(number, is_candidate);
            if !F::NARROWS {
                mask &= *self.entities.alive.add(number);
            }
            if !F::SEES_DISABLED && !self.entities.disabled.is_null() {
                mask &= !*self.entities.disabled.add(number);
            }
            (mask, block)
        }
    }

    /// The entity's block and slot, if the entity is alive and matches.
    ///
    /// # Safety
    ///
    /// `handles` are of the same world, and still valid.
    #[inline(always)]
    pub(crate) unsafe fn find(
        &self,
        handles: HandleView,
        entity: Entity,
    ) -> Option<(F::Block, Slot)> {
        let index = entity.index() as usize;
        let slot = if index < handles.permuted {
            // SAFETY: the table is that long.
            Slot(unsafe { *handles.slots.add(index) })
        } else if index / BLOCK < self.entities.blocks {
            entity.home()
        } else {
            return None;
        };
        // SAFETY: the block exists, since indices move only among those, and has generations.
        let (generation, (mask, block)) =
            unsafe { (*handles.generations.add(slot.0 as usize), self.open(slot.block(), false)) };
        if generation != entity.generation() || mask & slot.bit() == 0 {
            return None;
        }
        // SAFETY: the fetch's access is granted, as `new` asked.
        unsafe { self.fetch.enter(slot.block()) };
        Some((block, slot))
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
#[inline(always)]
pub(crate) unsafe fn fold_matches<F: Fetch, A>(
    matcher: Matcher<F>,
    cursor: BlockCursor,
    init: A,
    step: impl FnMut(A, F::Block, usize) -> A,
) -> A {
    // SAFETY: the flag is set only if the processor has the features, and the loop is as promised.
    unsafe {
        with_simd(
            matcher.entities.avx2,
            #[inline(always)]
            move || fold(matcher, cursor, init, step),
        )
    }
}

/// Like [`fold_matches`], but the matcher is made inside the loop's own function. So it never
/// passes through memory, which is most of what a small system would cost.
///
/// # Safety
///
/// As for [`Matcher::new`] and `fold_matches`.
#[inline(always)]
pub(crate) unsafe fn for_each_match<F: Fetch>(
    entities: &Entities,
    blocks: Range<usize>,
    fetch: impl FnOnce() -> F,
    step: impl FnMut((), F::Block, usize),
) {
    // SAFETY: the flag is set only if the processor has the features, and the loop is as promised.
    unsafe {
        with_simd(
            entities.may_use_avx2(),
            #[inline(always)]
            move || {
                let matcher = Matcher::new(fetch(), entities.live_view());
                fold(matcher, matcher.cursor(blocks), (), step);
            },
        );
    }
}

/// # Safety
///
/// If `avx2`, the processor has the features that [`with_avx2`] enables.
#[inline(always)]
unsafe fn with_simd<R>(avx2: bool, work: impl FnOnce() -> R) -> R {
    if cfg!(all(feature = "std", target_arch = "x86_64", not(target_feature = "avx2"))) && avx2 {
        // SAFETY: the processor has the features.
        return unsafe { with_avx2(work) };
    }
    portably(work)
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
#[inline]
unsafe fn with_avx2<R>(work: impl FnOnce() -> R) -> R {
    work()
}

/// Out of line where it is the rare case, so that its registers are not saved in the common one.
#[cfg_attr(
    all(feature = "std", target_arch = "x86_64", not(target_feature = "avx2")),
    inline(never)
)]
#[cfg_attr(
    not(all(feature = "std", target_arch = "x86_64", not(target_feature = "avx2"))),
    inline(always)
)]
fn portably<R>(work: impl FnOnce() -> R) -> R {
    work()
}

#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn fold<F: Fetch, A>(
    matcher: Matcher<F>,
    mut cursor: BlockCursor,
    mut state: A,
    mut step: impl FnMut(A, F::Block, usize) -> A,
) -> A {
    let mut prefetcher = Prefetcher::NEW;
    while let Some((number, mut mask, block)) = matcher.next_block(&mut cursor) {
        // SAFETY: the mask is the block's and is not empty, and no other thread visits the block.
        unsafe { F::visit(block, mask) };
        let beyond =
            if F::MERGES && mask == !0 { matcher.merge(&mut cursor, number, block) } else { 0 };
        prefetcher.keep_ahead(&matcher, cursor, mask, beyond / BLOCK + 1);
        if has_long_runs(mask) {
            while mask != 0 {
                let mut slot = mask.trailing_zeros() as usize;
                // The carry runs through the lowest run, and stops just past it.
                let carried = mask.wrapping_add(mask & mask.wrapping_neg());
                let end = carried.trailing_zeros() as usize + beyond;
                mask &= carried;
                while slot < end {
                    state = step(state, block, slot);
                    slot += 1;
                }
            }
        } else {
            while mask != 0 {
                state = step(state, block, mask.trailing_zeros() as usize);
                mask &= mask - 1;
            }
        }
    }
    state
}

/// Whether a counted loop for each run of slots, which vectorises, beats going bit by bit.
#[inline(always)]
fn has_long_runs(mask: u64) -> bool {
    const MEAN_LENGTH: u32 = 12;
    mask == !0 || mask.count_ones() >= MEAN_LENGTH * (mask & !(mask << 1)).count_ones()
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
