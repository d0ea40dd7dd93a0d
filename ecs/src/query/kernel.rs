//! The tuned loop behind `for_each`, `fold` and per-entity systems.

use super::matcher::{BlockCursor, Matcher};
use super::scout::Scout;
use crate::entity::BLOCK;
use crate::param::Fetch;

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
    if cfg!(all(feature = "std", target_arch = "x86_64", not(target_feature = "avx2")))
        && matcher.entities.avx2
    {
        // SAFETY: the caller's promise, and the flag is set only if the processor has the features.
        return unsafe { fold_avx2(matcher, cursor, init, step) };
    }
    // SAFETY: the caller's promise.
    unsafe { fold(matcher, cursor, init, step) }
}

#[cfg_attr(target_arch = "x86_64", target_feature(enable = "avx2,bmi1,bmi2,popcnt"))]
#[inline]
unsafe fn fold_avx2<F: Fetch, A>(
    matcher: Matcher<F>,
    cursor: BlockCursor,
    init: A,
    step: impl FnMut(A, F::Block, usize) -> A,
) -> A {
    // SAFETY: the caller's promise.
    unsafe { fold(matcher, cursor, init, step) }
}

#[cfg_attr(not(debug_assertions), inline(always))]
unsafe fn fold<F: Fetch, A>(
    matcher: Matcher<F>,
    mut cursor: BlockCursor,
    mut state: A,
    mut step: impl FnMut(A, F::Block, usize) -> A,
) -> A {
    let mut scout = Scout::new(&matcher, cursor);
    while let Some((_, mut mask, block)) = matcher.next_block(&mut cursor) {
        scout.keep_ahead(&matcher, cursor, mask);
        // SAFETY: the mask is the block's and is not empty, and the rest is the caller's promise.
        unsafe { F::visit(block, mask) };
        // A full block is a run too, but its constant length lets the loop be unrolled.
        if mask == !0 {
            let mut slot = 0;
            while slot < BLOCK {
                state = step(state, block, slot);
                slot += 1;
            }
        } else if is_long_run(mask) {
            let mut slot = mask.trailing_zeros() as usize;
            let end = BLOCK - mask.leading_zeros() as usize;
            while slot < end {
                state = step(state, block, slot);
                slot += 1;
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

/// Whether the slots are consecutive and enough to vectorise, as in the last block of a kind.
#[inline(always)]
fn is_long_run(mask: u64) -> bool {
    const SHORTEST: u32 = 16;
    let run = mask >> mask.trailing_zeros();
    run & run.wrapping_add(1) == 0 && run >> (SHORTEST - 1) != 0
}
