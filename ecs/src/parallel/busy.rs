//! Keeps a thread that waits inside a system or a loop from starting other work.
//!
//! A rayon thread that waits runs whatever job it finds. If that were another system, or a batch of
//! another loop, it could block on a lock that the first one holds. So each of our jobs only offers
//! to help: a busy thread turns it down, and the work stays with the thread that owns it.

use core::cell::Cell;

use crate::util::guard::Guard;

std::thread_local! {
    static IS_BUSY: Cell<bool> = const { Cell::new(false) };
}

/// Whether a system or a loop is under way further down this thread's stack.
pub(super) fn is_busy() -> bool {
    IS_BUSY.get()
}

pub(super) fn while_busy<R>(work: impl FnOnce() -> R) -> R {
    let _restore = Guard::new(IS_BUSY.replace(true), |was_busy| IS_BUSY.set(*was_busy));
    work()
}
