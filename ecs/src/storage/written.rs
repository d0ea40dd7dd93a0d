//! Which blocks of a column were written, so that snapshots can skip the rest.

use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::region::Carver;
use super::table::Table;

/// A flag for each block of a column in a world that declares rollback. In any other there are none.
pub(super) struct Written {
    pub(super) flags: Table<AtomicBool>,
    is_kept: bool,
}

impl Written {
    pub(super) fn new(is_kept: bool) -> Self {
        Self { flags: Table::new(), is_kept }
    }

    /// # Safety
    ///
    /// The carver's region outlives every use of `self`.
    pub(super) unsafe fn fix(&mut self, blocks: usize, carver: &mut Carver<'_>) {
        if self.is_kept {
            // SAFETY: the caller's promise.
            unsafe { self.flags.fix(blocks, carver) };
        }
    }

    pub(super) fn cover(&mut self, blocks: usize) {
        if self.is_kept {
            self.flags.grow(blocks, || AtomicBool::new(true));
        }
    }

    #[inline(always)]
    pub(super) fn view(&self) -> WrittenView {
        WrittenView { flags: self.flags.rows(), len: self.flags.len() }
    }
}

/// The flags as a query holds them. Valid until something is inserted into the column.
#[derive(Clone, Copy)]
pub(crate) struct WrittenView {
    flags: *const AtomicBool,
    len: usize,
}

// SAFETY: it leads only to atomics.
unsafe impl Send for WrittenView {}
// SAFETY: as above.
unsafe impl Sync for WrittenView {}

impl WrittenView {
    /// # Safety
    ///
    /// The view is still valid.
    #[inline(always)]
    pub(crate) unsafe fn touch(self, block: usize) {
        if block < self.len {
            // SAFETY: the block is in range.
            unsafe { (*self.flags.add(block)).store(true, Relaxed) };
        }
    }
}
