//! What an edit causes beyond its own column: hooks, requirements, indices, links and cascades.
//!
//! [`edit`] has the order in which they happen, and [`pending`] those that are still due.
//! [`callbacks`] is the only place where storage calls back into the typed world.

#[expect(unsafe_code)]
mod callbacks;
mod edit;
mod index;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
mod load;
mod pending;
mod relations;

pub use callbacks::RawWorld;
pub(super) use callbacks::RequirementsFn;
pub(crate) use callbacks::{Hook, HookCall};
pub use index::LookupIter;
pub(crate) use index::ValueIndex;
pub(super) use index::{Index, typed};
pub(super) use pending::{Flush, Reactions};
pub use relations::RelatedIter;
pub(super) use relations::Relations;
