//! Helpers that know nothing of entities.

pub(crate) mod bits;
pub(crate) mod guard;
#[cfg(feature = "std")]
pub(crate) mod instant;
pub(crate) mod sequence;
pub(crate) mod span;
pub(crate) mod tuples;
