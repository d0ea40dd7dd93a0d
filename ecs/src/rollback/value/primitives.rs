//! [`Rollback`] for numbers, for this crate's types, and for what holds values inline.

use core::marker::PhantomData;
use core::num::{NonZero, Saturating, Wrapping};
use core::ops::Range;
use core::time::Duration;

use super::bitwise::Bitwise;
use super::digest::Digest;
use super::rollback::Rollback;
use crate::util::tuples::for_tuples;
use crate::{ChildOf, Entity, Name, Tick};

/// Implements it for `Copy` types, given what to feed the digest.
macro_rules! copied {
    ($($ty:ty),* => |$value:pat_param, $digest:pat_param| $add:expr) => {$(
        impl Rollback for $ty {
            const BITWISE: Bitwise<Self> = Bitwise::YES;

            #[inline]
            fn duplicate(&self) -> Self {
                *self
            }

            #[inline]
            fn digest(&self, $digest: &mut Digest<'_>) {
                let $value = *self;
                $add
            }
        }
    )*};
}

// Signed numbers are extended by their sign, so an `isize` gives the same word at any width.
copied!(bool, char, u8, u16, u32, usize, i8, i16, i32, i64, isize
    => |number, digest| digest.write_u64(number as u64));
copied!(u64 => |number, digest| digest.write_u64(number));
copied!(u128, i128 => |number, digest| [number as u64, (number >> 64) as u64].digest(digest));
copied!(NonZero<u8>, NonZero<u16>, NonZero<u32>, NonZero<u64>, NonZero<u128>, NonZero<usize>,
    NonZero<i8>, NonZero<i16>, NonZero<i32>, NonZero<i64>, NonZero<i128>, NonZero<isize>
    => |number, digest| number.get().digest(digest));
// Processors disagree on the bits of a NaN. No other number has all bits set.
copied!(f32, f64 => |number, digest| {
    if number.is_nan() { !0 } else { number.to_bits() }.digest(digest)
});
copied!(&str => |text, digest| digest.write_bytes(text.as_bytes()));
copied!(Duration => |time, digest| (time.as_secs(), time.subsec_nanos()).digest(digest));
copied!(Entity => |entity, digest| digest.write_u64(entity.to_bits()));
copied!(ChildOf => |ChildOf(parent), digest| parent.digest(digest));
// Any run moves the clock, such as one that draws, so peers do not agree on ticks.
copied!(Tick => |_, _| ());

impl Rollback for Name {
    fn duplicate(&self) -> Self {
        self.clone()
    }

    fn assign(&mut self, source: &Self) {
        if self != source {
            self.clone_from(source);
        }
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.as_str().digest(digest);
    }
}

impl<T: ?Sized> Rollback for PhantomData<T> {
    const BITWISE: Bitwise<Self> = Bitwise::YES;

    fn duplicate(&self) -> Self {
        Self
    }

    fn digest(&self, _: &mut Digest<'_>) {}
}

impl<T: Rollback> Rollback for Option<T> {
    const BITWISE: Bitwise<Self> = Bitwise::<Self>::INHERITED;

    fn duplicate(&self) -> Self {
        self.as_ref().map(T::duplicate)
    }

    fn assign(&mut self, source: &Self) {
        match (self, source) {
            (Some(value), Some(source)) => value.assign(source),
            (value, source) => *value = source.duplicate(),
        }
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        digest.write_sequence(self.iter());
    }
}

impl<T: Rollback, E: Rollback> Rollback for Result<T, E> {
    const BITWISE: Bitwise<Self> = Bitwise::<Self>::INHERITED;

    fn duplicate(&self) -> Self {
        self.as_ref().map(T::duplicate).map_err(E::duplicate)
    }

    fn digest(&self, digest: &mut Digest<'_>) {
        self.is_ok().digest(digest);
        self.as_ref().map(|value| value.digest(digest)).unwrap_or_else(|e| e.digest(digest));
    }
}

impl<T: Rollback, const N: usize> Rollback for [T; N] {
    const BITWISE: Bitwise<Self> = Bitwise::<Self>::INHERITED;

    fn duplicate(&self) -> Self {
        core::array::from_fn(|position| self[position].duplicate())
    }

    fn assign(&mut self, source: &Self) {
        super::collections::assign_each(self, source);
    }

    #[inline]
    fn digest(&self, digest: &mut Digest<'_>) {
        self.iter().for_each(|item| item.digest(digest));
    }
}

/// Implements it for structs whose fields are public, and all of the type `T`.
macro_rules! wrapper {
    ($($name:ident { $($field:tt),* })*) => {$(
        impl<T: Rollback> Rollback for $name<T> {
            const BITWISE: Bitwise<Self> = Bitwise::<Self>::INHERITED;

            fn duplicate(&self) -> Self {
                Self { $($field: self.$field.duplicate()),* }
            }

            fn digest(&self, digest: &mut Digest<'_>) {
                $(self.$field.digest(digest);)*
            }
        }
    )*};
}

wrapper!(Wrapping { 0 } Saturating { 0 } Range { start, end });

macro_rules! tuple {
    ($($name:ident $field:tt)*) => {
        #[allow(unused_variables, clippy::unused_unit, reason = "the empty tuple")]
        impl<$($name: Rollback),*> Rollback for ($($name,)*) {
            const BITWISE: Bitwise<Self> = Bitwise::<Self>::INHERITED;

            fn duplicate(&self) -> Self {
                ($(self.$field.duplicate(),)*)
            }

            fn assign(&mut self, source: &Self) {
                $(self.$field.assign(&source.$field);)*
            }

            #[inline]
            fn digest(&self, digest: &mut Digest<'_>) {
                $(self.$field.digest(digest);)*
            }
        }
    };
}

for_tuples!(tuple);
