//! Raw memory: single allocations, and the one region of a fixed-capacity world.

use alloc::alloc::{alloc, dealloc, handle_alloc_error, realloc};
use alloc::sync::Arc;
use core::alloc::Layout;
use core::mem::MaybeUninit;
use core::num::NonZero;
use core::ops::{Deref, DerefMut};
use core::ptr::NonNull;
use core::{mem, slice};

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

pub(crate) const CACHE_LINE: usize = 64;

/// Asks the processor for some cache lines. Any address will do.
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn prefetch(start: *const u8, lines: usize) {
    #[cfg(target_arch = "x86_64")]
    for line in 0..lines {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has the instruction, and it accepts any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(start.wrapping_add(line * CACHE_LINE).cast()) };
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (start, lines);
}

/// The layout of `count` consecutive items.
pub(crate) fn array_of(item: Layout, count: usize) -> Layout {
    item.pad_to_align()
        .size()
        .checked_mul(count)
        .and_then(|size| Layout::from_size_align(size, item.align()).ok())
        .expect(TOO_LARGE)
}

pub(crate) const TOO_LARGE: &str = "the world does not fit in the address space";

/// Cuts consecutive pieces from a region of its own. A first pass, without one, adds up their sizes.
pub(crate) struct RegionBuilder {
    region: Option<Arc<Region>>,
    used: Layout,
}

impl RegionBuilder {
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

/// Like a `Vec`, but it grows in small steps, since its slack counts as overhead per entity, and
/// it can live in a world's fixed region. Rows are never dropped.
pub(crate) struct Table<T> {
    rows: NonNull<T>,
    len: usize,
    capacity: usize,
    /// The fixed region that the rows lie in, if they do.
    region: Option<Arc<Region>>,
}

// SAFETY: it owns its rows, as a `Vec` does.
unsafe impl<T: Send> Send for Table<T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for Table<T> {}

impl<T> Table<T> {
    pub(crate) const fn new() -> Self {
        const { assert!(size_of::<T>() != 0 && !mem::needs_drop::<T>()) };
        Self { rows: NonNull::dangling(), len: 0, capacity: 0, region: None }
    }

    /// Starts over, with room for `capacity` rows in the builder's region.
    pub(crate) fn preallocate(&mut self, capacity: usize, builder: &mut RegionBuilder) {
        if let Some((rows, region)) = builder.cut(Self::layout(capacity)) {
            *self = Self { rows: rows.cast(), len: 0, capacity, region: Some(region) };
        }
    }

    /// The first row, writable although `self` is shared.
    #[inline(always)]
    pub(crate) fn rows(&self) -> *mut T {
        self.rows.as_ptr()
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub(crate) fn bytes(&self) -> usize {
        self.capacity * size_of::<T>()
    }

    /// Appends rows until there are at least `len`.
    #[inline]
    pub(crate) fn grow(&mut self, len: usize, mut row: impl FnMut() -> T) {
        self.reserve(len);
        while self.len < len {
            // SAFETY: `reserve` made room.
            unsafe { self.rows.add(self.len).write(row()) };
            self.len += 1;
        }
    }

    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Gives back the room for further rows, unless that lies in a fixed region.
    pub(crate) fn shrink_to_fit(&mut self)
    where
        T: Copy,
    {
        if self.is_allocated() && self.len < self.capacity {
            let mut exact = Self::new();
            exact.copy_from(self);
            *self = exact;
        }
    }

    /// Replaces all rows.
    pub(crate) fn copy_from(&mut self, rows: &[T])
    where
        T: Copy,
    {
        self.reserve(rows.len());
        // SAFETY: `reserve` made room, and `self` is exclusive, so the rows lie elsewhere.
        unsafe { self.rows().copy_from_nonoverlapping(rows.as_ptr(), rows.len()) };
        self.len = rows.len();
    }

    #[inline]
    pub(crate) fn push(&mut self, row: T)
    where
        T: Copy,
    {
        self.grow(self.len + 1, || row);
    }

    #[inline]
    pub(crate) fn pop(&mut self) -> Option<T>
    where
        T: Copy,
    {
        let last = *self.last()?;
        self.len -= 1;
        Some(last)
    }

    /// Makes room for `capacity` rows in all.
    #[inline]
    pub(crate) fn reserve(&mut self, capacity: usize) {
        if capacity > self.capacity {
            self.reallocate(capacity);
        }
    }

    #[cold]
    fn reallocate(&mut self, needed: usize) {
        const DOUBLING_BYTES: usize = 4096;
        let step = if self.bytes() < DOUBLING_BYTES { self.capacity } else { self.capacity / 8 };
        let capacity = needed.max(self.capacity + step).max(4);
        let layout = Self::layout(capacity);
        // SAFETY: the size is not zero, and an allocated table has its own layout.
        let rows = unsafe {
            if self.is_allocated() {
                realloc(self.rows.as_ptr().cast(), Self::layout(self.capacity), layout.size())
            } else {
                alloc(layout)
            }
        };
        let rows = NonNull::new(rows).unwrap_or_else(|| handle_alloc_error(layout)).cast();
        if !self.is_allocated() {
            // SAFETY: the new allocation is larger and does not overlap the old rows.
            unsafe { self.rows.copy_to_nonoverlapping(rows, self.len) };
        }
        (self.rows, self.capacity, self.region) = (rows, capacity, None);
    }

    fn is_allocated(&self) -> bool {
        self.capacity != 0 && self.region.is_none()
    }

    fn layout(capacity: usize) -> Layout {
        array_of(Layout::new::<T>(), capacity)
    }
}

impl<T> Deref for Table<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        // SAFETY: the first `len` rows are initialised.
        unsafe { slice::from_raw_parts(self.rows.as_ptr(), self.len) }
    }
}

impl<T> DerefMut for Table<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the first `len` rows are initialised, and `self` is exclusive.
        unsafe { slice::from_raw_parts_mut(self.rows.as_ptr(), self.len) }
    }
}

impl<T> Drop for Table<T> {
    fn drop(&mut self) {
        if self.is_allocated() {
            // SAFETY: `reallocate` allocated it with this layout.
            unsafe { dealloc(self.rows.as_ptr().cast(), Self::layout(self.capacity)) }
        }
    }
}

/// A vector in borrowed room, which need not be cleared first. Its length can stay in a register.
pub(crate) struct SliceVec<'a, T: Copy> {
    room: &'a mut [MaybeUninit<T>],
    len: usize,
}

impl<'a, T: Copy> SliceVec<'a, T> {
    #[inline(always)]
    pub(crate) fn new(room: &'a mut [MaybeUninit<T>]) -> Self {
        Self { room, len: 0 }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, item: T) {
        self.room[self.len].write(item);
        self.len += 1;
    }

    #[inline(always)]
    pub(crate) fn last_mut(&mut self) -> Option<&mut T> {
        // SAFETY: the first `len` items have been pushed.
        Some(unsafe { self.room[self.len.checked_sub(1)?].assume_init_mut() })
    }

    #[inline(always)]
    pub(crate) fn into_slice(self) -> &'a [T] {
        // SAFETY: the first `len` items have been pushed.
        unsafe { slice::from_raw_parts(self.room.as_ptr().cast(), self.len) }
    }
}
