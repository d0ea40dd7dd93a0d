//! Counts what a piece of code asks of the heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

/// What one thread asked of the heap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HeapUse {
    /// Calls that allocated or reallocated.
    pub allocations: usize,
    /// Bytes allocated minus bytes freed.
    pub net_bytes: isize,
}

thread_local! {
    // Per thread, so that tests that run side by side do not count each other.
    static TOTAL: Cell<HeapUse> = const { Cell::new(HeapUse { allocations: 0, net_bytes: 0 }) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

fn record(allocations: usize, bytes: isize) {
    let total = TOTAL.get();
    TOTAL.set(HeapUse {
        allocations: total.allocations + allocations,
        net_bytes: total.net_bytes + bytes,
    });
    PEAK.set(PEAK.get().max(total.net_bytes + bytes));
}

/// The system allocator, with the counts that [`heap_use`] reads.
/// A test binary installs it with `#[global_allocator]`.
pub struct CountingAllocator;

// SAFETY: every request goes to `System` unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size().cast_signed());
        // SAFETY: the caller's contract is passed on.
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        record(1, layout.size().cast_signed());
        // SAFETY: the caller's contract is passed on.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, pointer: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        record(1, size.cast_signed() - layout.size().cast_signed());
        // SAFETY: the caller's contract is passed on, and `System` made the allocation.
        unsafe { System.realloc(pointer, layout, size) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        record(0, -layout.size().cast_signed());
        // SAFETY: the caller's contract is passed on, and `System` made the allocation.
        unsafe { System.dealloc(pointer, layout) }
    }
}

/// Runs `action`, and returns what this thread asked of the heap meanwhile.
///
/// # Panics
/// If [`CountingAllocator`] is not the global allocator, since every count would be zero.
pub fn heap_use(action: impl FnOnce()) -> HeapUse {
    let unprobed = TOTAL.get();
    drop(black_box(Box::new(0_u8)));
    let before = TOTAL.get();
    assert_ne!(before, unprobed, "`CountingAllocator` is not the global allocator");

    action();
    let after = TOTAL.get();
    HeapUse {
        allocations: after.allocations - before.allocations,
        net_bytes: after.net_bytes - before.net_bytes,
    }
}

/// Runs `action`, and returns the most bytes that this thread held beyond those it started with.
///
/// # Panics
/// As [`heap_use`] does.
pub fn peak_heap(action: impl FnOnce()) -> usize {
    let before = TOTAL.get().net_bytes;
    PEAK.set(before);
    heap_use(action);
    PEAK.get().abs_diff(before)
}
