//! Helpers that know nothing of entities.

pub(crate) mod bits;
pub(crate) mod guard;
pub(crate) mod sequence;
pub(crate) mod tuples;
