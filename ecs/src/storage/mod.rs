//! The type-erased half of a world. Nothing here is generic over a world, so it is compiled once
//! however many components there are.
//!
//! A [`Core`] holds the [`entities`], a [`column`] for each component, and the [`buffers`] of
//! commands and events. [`reactions`] does what else an edit causes, and [`packing`] moves entities.
//! [`snapshot`] copies a core for rollback, and `export` turns one into plain data for saves, and back.

mod buffers;
mod capacity;
mod clock;
mod column;
mod core;
mod entities;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
mod export;
mod info;
mod lookback;
#[expect(unsafe_code)]
mod memory;
mod packing;
mod reactions;
mod snapshot;

pub use self::core::Core;
pub use buffers::{Batching, Channel};
pub(crate) use buffers::{Buffer, Outbox, Queue};
pub use capacity::Capacity;
pub(crate) use clock::Clock;
pub use clock::Tick;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) use column::Drain;
pub use column::{Block, Column, Copier};
pub(crate) use column::{ChangeTicks, ColumnLayout, Edit, SeenBlocks};
pub(crate) use entities::{BlockHandles, Entities, HandleView};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) use export::{ExportedAllocator, ExportedBlock, ExportedPacking, Run};
pub(crate) use info::RelationInfo;
pub use info::{ComponentInfo, SharedInfo, Wiring, WorldInfo};
pub(crate) use lookback::{Horizon, Lookback, Returned};
pub(crate) use memory::SliceVec;
pub(crate) use packing::{pack, pack_step};
pub(crate) use reactions::{
    Arrival, Backlinks, EntitySet, Firing, Forest, Hook, HookCall, Insertion, Requirements,
    SwapSkipped, ValueIndex,
};
pub use reactions::{
    LookupIter, Observer, RawWorld, RelatedIter, Requirement, Route, observed, observer_count,
    sorted_observers,
};
pub(crate) use snapshot::CoreSnapshot;
