//! Fixtures that the integration tests share.

mod allocator;
mod ledger;
mod panics;

pub use allocator::{CountingAllocator, HeapUse, heap_use, peak_heap};
pub use ledger::{Ledger, Token};
pub use panics::{PanicsOnClone, PanicsOnDefault, PanicsOnDrop, panic_message};

#[cfg(doctest)]
mod manual;
