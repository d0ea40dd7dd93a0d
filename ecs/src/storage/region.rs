//! Raw memory: single allocations, and the one region of a fixed-capacity world.

use alloc::alloc::{alloc, dealloc, handle_alloc_error};
use core::alloc::Layout;
use core::num::NonZero;
use core::ptr::NonNull;

/// Owned, uninitialised memory.
pub(crate) struct Region {
    start: NonNull<u8>,
    layout: Layout,
}

// SAFETY: a region owns only memory. Whoever puts values there answers for them.
unsafe impl Send for Region {}
// SAFETY: as above.
unsafe impl Sync for Region {}

impl Region {
    pub(crate) fn new(layout: Layout) -> Self {
        let start = if layout.size() == 0 {
            dangling(layout)
        } else {
            // SAFETY: the size is not zero.
            NonNull::new(unsafe { alloc(layout) }).unwrap_or_else(|| handle_alloc_error(layout))
        };
        Self { start, layout }
    }

    pub(crate) fn start(&self) -> NonNull<u8> {
        self.start
    }

    pub(crate) fn size(&self) -> usize {
        self.layout.size()
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        if self.layout.size() != 0 {
            // SAFETY: `new` allocated it with this layout.
            unsafe { dealloc(self.start.as_ptr(), self.layout) }
        }
    }
}

/// An aligned pointer to no memory.
#[inline(always)]
pub(super) fn dangling(layout: Layout) -> NonNull<u8> {
    NonNull::without_provenance(NonZero::new(layout.align()).unwrap_or(NonZero::<usize>::MIN))
}

/// The layout of `count` consecutive items.
pub(super) fn array_of(item: Layout, count: usize) -> Layout {
    item.pad_to_align()
        .size()
        .checked_mul(count)
        .and_then(|size| Layout::from_size_align(size, item.align()).ok())
        .expect(TOO_LARGE)
}

const TOO_LARGE: &str = "the world does not fit in the address space";

/// Cuts consecutive pieces from a region. Without one it only adds up what they need.
pub(super) struct Carver<'r> {
    region: Option<&'r Region>,
    used: Layout,
}

impl<'r> Carver<'r> {
    pub(super) fn new(region: Option<&'r Region>) -> Self {
        Self { region, used: Layout::new::<()>() }
    }

    pub(super) fn used(&self) -> Layout {
        self.used
    }

    pub(super) fn cut(&mut self, piece: Layout) -> Option<NonNull<u8>> {
        let (used, offset) = self.used.extend(piece).expect(TOO_LARGE);
        self.used = used;
        let region = self.region?;
        assert!(used.size() <= region.size() && used.align() <= region.layout.align());
        // SAFETY: the piece lies within the region, as was just checked.
        Some(unsafe { region.start.add(offset) })
    }
}
