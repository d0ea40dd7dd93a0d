//! Clean-up that also happens when user code panics.

use core::mem::ManuallyDrop;
use core::ops::{Deref, DerefMut};

/// Lends out a value, and hands it to a closure when the scope ends.
pub(crate) struct Guard<T, F: FnMut(&mut T)> {
    value: T,
    finish: F,
}

impl<T, F: FnMut(&mut T)> Guard<T, F> {
    #[inline(always)]
    pub(crate) fn new(value: T, finish: F) -> Self {
        Self { value, finish }
    }

    /// Calls off the clean-up. The value is forgotten.
    #[inline(always)]
    pub(crate) fn dismiss(self) {
        let _ = ManuallyDrop::new(self);
    }
}

impl<T, F: FnMut(&mut T)> Deref for Guard<T, F> {
    type Target = T;

    #[inline(always)]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T, F: FnMut(&mut T)> DerefMut for Guard<T, F> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

impl<T, F: FnMut(&mut T)> Drop for Guard<T, F> {
    #[inline(always)]
    fn drop(&mut self) {
        (self.finish)(&mut self.value);
    }
}

/// Runs `work`, and if it panics runs it once more while unwinding.
///
/// For work that drops values with [`run_destructor`] and picks up where it stopped, so that a
/// panicking `Drop` does not leak the rest.
#[inline(always)]
pub(crate) fn finish_despite_panic<T>(subject: T, work: impl Fn(&mut T)) {
    let mut guard = Guard::new(subject, &work);
    work(&mut guard);
    guard.dismiss();
}

/// Calls `drop`. If the thread is unwinding already, a panic in it ends here rather than aborting
/// the process, and the first one carries on. That takes `std`.
#[inline(always)]
pub(crate) fn run_destructor(drop: impl FnOnce()) {
    #[cfg(feature = "std")]
    if std::thread::panicking() {
        return catch_panic(drop);
    }
    drop();
}

#[cfg(feature = "std")]
#[cold]
#[inline(never)]
fn catch_panic(work: impl FnOnce()) {
    let _ = std::panic::catch_unwind(core::panic::AssertUnwindSafe(work));
}
