//! Fixtures that the integration tests share.

mod allocator;
mod hostile;
mod ledger;
mod panics;
pub mod rig;
mod runs;
pub mod shapes;

pub use allocator::{CountingAllocator, HeapUse, heap_use, peak_heap};
pub use hostile::{Hostile, Payload};
pub use ledger::{Ledger, Token};
pub use panics::panic_message;
pub use runs::Run;

#[cfg(doctest)]
mod manual;
