//! Which entities exist, and in which slots.
//!
//! [`Entities`] is what queries read. The [`allocator`] is apart from it, so that commands can
//! reserve a slot while queries are live. The [`permutation`] and the [`backlog`] are packing's.

mod allocator;
mod backlog;
mod entities;
mod open_blocks;
mod opt_index;
mod permutation;

pub(super) use allocator::{Allocator, MAX_SLOTS, MIXED};
pub(super) use backlog::{Progress, Wait};
pub(crate) use entities::{BlockHandles, Entities, HandleView};
pub(super) use opt_index::OptIndex;
