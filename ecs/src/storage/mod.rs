//! The type-erased half of a world: slots, columns and buffers.
//!
//! Nothing here is generic over a world, so it is compiled once however many components there
//! are. `docs/architecture.md` lists the invariants.

mod channel;
mod clock;
mod column;
mod core;
mod directory;
mod edit;
mod entities;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
mod image;
mod index;
mod info;
mod kinds;
mod link;
mod marks;
mod mirror;
mod placement;
mod pool;
mod queue;
mod region;
mod relations;
mod slots;
mod table;
mod written;

pub use self::core::{Capacity, Core, RawWorld};
pub use channel::Channel;
pub(crate) use channel::Outbox;
pub(crate) use clock::Clock;
pub use clock::Tick;
pub use column::Column;
pub(crate) use column::Edit;
pub(crate) use directory::ColumnView;
pub use directory::Entry;
pub(crate) use entities::{Entities, EntityView};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) use image::{AllocatorImage, BlockImage, Run};
pub use index::Matches;
pub(crate) use index::ValueIndex;
pub use info::{ComponentInfo, SharedInfo, Wiring, WorldInfo};
pub(crate) use info::{Hook, HookCall};
pub(crate) use marks::Marks;
pub use mirror::Copier;
pub(crate) use placement::Placement;
pub(crate) use queue::Queue;
pub(crate) use region::Region;
pub use relations::Sources;
pub(crate) use written::WrittenView;
