//! What parameters that wrap a reference have in common.

/// Makes a wrapper of a reference behave like the reference.
macro_rules! reference_like {
    ($wrapper:ident) => {
        impl<T> core::ops::Deref for $wrapper<'_, T> {
            type Target = T;

            #[inline(always)]
            fn deref(&self) -> &T {
                self.0
            }
        }

        impl<T: core::fmt::Debug> core::fmt::Debug for $wrapper<'_, T> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                self.0.fmt(f)
            }
        }
    };
    (&mut $wrapper:ident) => {
        reference_like!($wrapper);

        impl<T> core::ops::DerefMut for $wrapper<'_, T> {
            #[inline(always)]
            fn deref_mut(&mut self) -> &mut T {
                self.0
            }
        }

        /// For a test that calls a system directly.
        impl<'w, T> From<&'w mut T> for $wrapper<'w, T> {
            #[inline(always)]
            fn from(value: &'w mut T) -> Self {
                Self(value)
            }
        }
    };
}

pub(super) use reference_like;
