//! [`Rollback`] for a value whose type is not known.

use alloc::boxed::Box;
use core::ptr;

use super::digest::Digest;
use super::value::Rollback;

/// The functions of one type. Every pointer that they take is to a value of it.
#[derive(Clone, Copy)]
pub struct ValueOps {
    pub(super) boxed: unsafe fn(source: *const u8) -> Boxed,
    pub(super) assign: unsafe fn(target: *mut u8, source: *const u8),
    pub(super) digest: unsafe fn(value: *const u8, &mut Digest<'_>),
}

impl ValueOps {
    pub(super) const fn of<T: Rollback + 'static>() -> Self {
        unsafe fn boxed<T: Rollback + 'static>(source: *const u8) -> Boxed {
            // SAFETY: the caller passes a `T`.
            Boxed(Box::new(unsafe { &*source.cast::<T>() }.duplicate()))
        }
        unsafe fn digest<T: Rollback>(value: *const u8, digest: &mut Digest<'_>) {
            // SAFETY: the caller passes a `T`.
            unsafe { &*value.cast::<T>() }.digest(digest);
        }
        Self { boxed: boxed::<T>, assign: assign::<T>, digest: digest::<T> }
    }
}

/// # Safety
///
/// These are two `T`s, and `target` is not borrowed.
pub(super) unsafe fn assign<T: Rollback>(target: *mut u8, source: *const u8) {
    // SAFETY: the caller's promise.
    unsafe { (*target.cast::<T>()).assign(&*source.cast()) }
}

trait Anything {}

impl<T> Anything for T {}

/// Owns a value of any type.
pub(super) struct Boxed(Box<dyn Anything>);

impl Boxed {
    pub(super) fn as_ptr(&self) -> *const u8 {
        ptr::from_ref(&*self.0).cast()
    }

    pub(super) fn as_mut_ptr(&mut self) -> *mut u8 {
        ptr::from_mut(&mut *self.0).cast()
    }
}
