//! Which entities exist, and in which slots.
//!
//! [`Entities`] is what queries read. The [`allocator`] is apart from it, so that commands can
//! reserve a slot while queries are live.

mod allocator;
mod entities;
mod open_blocks;
mod opt_index;

pub(super) use allocator::{Allocator, MAX_SLOTS};
pub(crate) use entities::{Entities, EntityView};
pub(super) use opt_index::OptIndex;
