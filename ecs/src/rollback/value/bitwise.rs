//! The proof that a type may be copied as bytes. Snapshots trust it, so only this file makes one.

use core::fmt;
use core::marker::PhantomData;
use core::num::{Saturating, Wrapping};
use core::ops::Range;

use super::rollback::Rollback;
use crate::util::tuples::for_tuples;

/// Whether the bytes of a `T` may be copied. Only a `Copy` type can say [`YES`](Self::YES).
pub struct Bitwise<T>(bool, PhantomData<fn(T) -> T>);

impl<T: Copy> Bitwise<T> {
    /// They may.
    pub const YES: Self = Self(true, PhantomData);
}

impl<T> Bitwise<T> {
    /// They may not.
    pub const NO: Self = Self(false, PhantomData);

    /// Yes if `parts_are_bitwise`, and `T` has no destructor.
    ///
    /// # Safety
    ///
    /// If `parts_are_bitwise`, then all of `T`'s fields are, and a `T` may be built from copies.
    #[doc(hidden)]
    pub const unsafe fn of_parts(parts_are_bitwise: bool) -> Self {
        Self::unless_dropped(parts_are_bitwise)
    }

    const fn unless_dropped(is_bitwise: bool) -> Self {
        Self(is_bitwise && !core::mem::needs_drop::<T>(), PhantomData)
    }

    #[doc(hidden)]
    pub const fn get(self) -> bool {
        self.0
    }
}

impl<T> Clone for Bitwise<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Bitwise<T> {}

impl<T> fmt::Debug for Bitwise<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.0 { "Bitwise::YES" } else { "Bitwise::NO" })
    }
}

/// For a type that holds nothing but values of these parameters, inline.
macro_rules! inherited {
    ($ty:ty: $($part:ident)* $(; $len:ident)?) => {
        impl<$($part: Rollback,)* $(const $len: usize)?> Bitwise<$ty> {
            pub(super) const INHERITED: Self = Self::unless_dropped(true $(&& $part::BITWISE.0)*);
        }
    };
}

inherited!(Option<T>: T);
inherited!(Result<T, E>: T E);
inherited!([T; N]: T; N);
inherited!(Wrapping<T>: T);
inherited!(Saturating<T>: T);
inherited!(Range<T>: T);

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        inherited!(($($name,)*): $($name)*);
    };
}

for_tuples!(tuple);
