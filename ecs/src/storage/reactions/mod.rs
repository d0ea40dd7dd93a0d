//! What an edit causes beyond its own column.
//!
//! Every edit keeps one rule, in [`edit`]: removals are announced before any of it happens, and
//! insertions after all of it, with their [`requirements`]. [`despawn`] does so for whole trees, and
//! [`arrival`] for entities that are loaded or copied. Announcing calls hooks and [`observers`],
//! through [`callbacks`]: the only place where storage calls back into the typed world.
//! [`pending`] has what is still due. [`index`], [`relations`] and [`backlinks`] find entities.

mod arrival;
mod backlinks;
#[expect(unsafe_code)]
mod callbacks;
mod despawn;
mod edit;
mod index;
mod observers;
mod pending;
mod relations;
mod requirements;

pub(crate) use arrival::{Arrival, SwapSkipped};
pub(crate) use backlinks::Backlinks;
pub use callbacks::RawWorld;
pub(crate) use callbacks::{Firing, Hook, HookCall};
pub(crate) use edit::Insertion;
pub use index::LookupIter;
pub(crate) use index::ValueIndex;
pub(super) use index::{Index, typed};
pub use observers::{Observer, Route, observed, observer_count, sorted_observers};
pub(crate) use pending::EntitySet;
pub(super) use pending::{Flush, Reactions};
pub(crate) use relations::Forest;
pub use relations::RelatedIter;
pub(super) use relations::Relations;
pub use requirements::Requirement;
pub(crate) use requirements::Requirements;
