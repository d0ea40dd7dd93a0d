//! What the handles to a world's components and resources have in common.

/// Implements the standard traits by a handle's `index` and `name`. A derive would ask them of the
/// world too.
macro_rules! handle_traits {
    ($handle:ident<W: $bound:ident>) => {
        impl<W> Clone for $handle<W> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<W> Copy for $handle<W> {}

        impl<W: $bound> PartialEq for $handle<W> {
            fn eq(&self, other: &Self) -> bool {
                self.index() == other.index()
            }
        }

        impl<W: $bound> Eq for $handle<W> {}

        impl<W: $bound> core::hash::Hash for $handle<W> {
            fn hash<H: core::hash::Hasher>(&self, state: &mut H) {
                self.index().hash(state);
            }
        }

        impl<W: $bound> core::fmt::Debug for $handle<W> {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.debug_tuple(stringify!($handle)).field(&self.name()).finish()
            }
        }
    };
}

pub(crate) use handle_traits;
