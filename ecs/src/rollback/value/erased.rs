//! [`Rollback`] for a value whose type is not known.

use alloc::boxed::Box;
use core::any::Any;

use super::digest::Digest;
use super::rollback::Rollback;

/// [`Rollback`] as a trait object.
pub(crate) trait AnyRollback: Any {
    fn boxed(&self) -> Box<dyn AnyRollback>;

    /// # Panics
    ///
    /// If `source` is of another type.
    fn assign_any(&mut self, source: &dyn AnyRollback);

    fn add_to(&self, digest: &mut Digest<'_>);
}

impl<T: Rollback + 'static> AnyRollback for T {
    fn boxed(&self) -> Box<dyn AnyRollback> {
        Box::new(self.duplicate())
    }

    fn assign_any(&mut self, source: &dyn AnyRollback) {
        self.assign((source as &dyn Any).downcast_ref().expect("a copy has its original's type"));
    }

    fn add_to(&self, digest: &mut Digest<'_>) {
        self.digest(digest);
    }
}

/// Gives the address of a value its type back.
#[derive(Clone, Copy)]
pub struct Cast(fn(*mut u8) -> *mut dyn AnyRollback);

impl Cast {
    pub(crate) const fn to<T: Rollback + 'static>() -> Self {
        Self(|address| address.cast::<T>())
    }

    /// The value that lies `offset` bytes into `owner`.
    pub(crate) fn at(self, owner: *const u8, offset: usize) -> *mut dyn AnyRollback {
        self.0(owner.cast_mut().wrapping_add(offset))
    }
}
