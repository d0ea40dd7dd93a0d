//! Raw memory: single allocations, and the one region of a fixed-capacity world.

use alloc::alloc::{alloc, dealloc, handle_alloc_error};
use alloc::sync::Arc;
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
pub(crate) fn dangling(layout: Layout) -> NonNull<u8> {
    NonNull::without_provenance(NonZero::new(layout.align()).unwrap_or(NonZero::<usize>::MIN))
}

/// The layout of `count` consecutive items.
pub(crate) fn array_of(item: Layout, count: usize) -> Layout {
    item.pad_to_align()
        .size()
        .checked_mul(count)
        .and_then(|size| Layout::from_size_align(size, item.align()).ok())
        .expect(TOO_LARGE)
}

const TOO_LARGE: &str = "the world does not fit in the address space";

/// Cuts consecutive pieces from a region of its own. A first pass, without one, adds up their sizes.
pub(crate) struct Carver {
    region: Option<Arc<Region>>,
    used: Layout,
}

impl Carver {
    /// Calls `carve` twice, to measure and then to cut, with one allocation in between.
    pub(crate) fn run(mut carve: impl FnMut(&mut Self)) {
        let mut measure = Self { region: None, used: Layout::new::<()>() };
        carve(&mut measure);
        let region = Some(Arc::new(Region::new(measure.used)));
        carve(&mut Self { region, used: Layout::new::<()>() });
    }

    /// Memory that no one else gets, and the region that must be held while it is used.
    pub(crate) fn cut(&mut self, piece: Layout) -> Option<(NonNull<u8>, Arc<Region>)> {
        let (used, offset) = self.used.extend(piece).expect(TOO_LARGE);
        self.used = used;
        let region = self.region.clone()?;
        assert!(used.size() <= region.size() && used.align() <= region.layout.align());
        // SAFETY: the piece lies within the region, as was just checked.
        Some((unsafe { region.start.add(offset) }, region))
    }
}
