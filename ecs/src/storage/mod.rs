//! The type-erased half of a world: slots, columns and buffers.
//!
//! Nothing here is generic over a world, so it is compiled once however many components there
//! are. `docs/architecture.md` lists the invariants.

mod batches;
mod capacity;
mod channel;
mod clock;
mod column;
mod core;
mod edit;
mod entities;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
mod image;
mod index;
mod info;
mod kinds;
mod link;
mod marks;
mod memory;
mod mirror;
mod pending;
mod placement;
#[expect(unsafe_code)]
mod queue;
#[expect(unsafe_code)]
mod raw;
mod relations;
mod slots;
mod written;

pub use self::core::Core;
pub use capacity::Capacity;
pub use channel::Channel;
pub(crate) use channel::Outbox;
pub(crate) use clock::Clock;
pub use clock::Tick;
pub use column::{Column, Copier, Entry};
pub(crate) use column::{ColumnView, Edit, WrittenView};
pub(crate) use entities::{Entities, EntityView};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) use image::{AllocatorImage, BlockImage, Run};
pub use index::LookupIter;
pub(crate) use index::ValueIndex;
pub use info::{ComponentInfo, SharedInfo, Wiring, WorldInfo};
pub(crate) use marks::Marks;
pub(crate) use mirror::Replica;
pub(crate) use placement::Placement;
pub(crate) use queue::Queue;
pub use raw::RawWorld;
pub(crate) use raw::{Hook, HookCall};
pub use relations::RelatedIter;
