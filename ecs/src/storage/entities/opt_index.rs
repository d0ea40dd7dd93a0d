//! Compact optional indices for the lists that are threaded through tables.

use core::num::NonZeroU32;

/// The index of a block or slot, or nothing.
#[derive(Clone, Copy, PartialEq, Eq, Default)]
pub(crate) struct OptIndex(Option<NonZeroU32>);

impl OptIndex {
    pub(crate) const NONE: Self = Self(None);

    /// No block or slot has the index `u32::MAX`, so every one fits.
    #[inline(always)]
    pub(crate) fn to(index: usize) -> Self {
        debug_assert!(index < u32::MAX as usize);
        Self(NonZeroU32::new(index as u32 + 1))
    }

    #[inline(always)]
    pub(crate) fn get(self) -> Option<usize> {
        self.0.map(|biased| biased.get() as usize - 1)
    }
}
