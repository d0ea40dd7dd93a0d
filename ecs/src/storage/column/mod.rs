//! The values of one component.
//!
//! A [`Column`] finds each [`block`] of 64 slots through its [`directory`], and takes their memory
//! from a [`pool`]. The [`layout`] says where values and [`change_ticks`] lie in a block.
//! [`dirty_blocks`] records writes, so that a [`snapshot`] copies only what differs. Packing
//! [`moves`] values.

#[expect(unsafe_code)]
mod block;
mod change_ticks;
#[expect(unsafe_code)]
mod column;
mod directory;
mod dirty_blocks;
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
#[expect(unsafe_code)]
mod drain;
mod layout;
#[expect(unsafe_code)]
mod moves;
mod pool;
#[expect(unsafe_code)]
mod snapshot;

pub use block::Block;
pub(super) use block::Destructor;
pub(crate) use change_ticks::{ChangeTicks, Stamps};
pub use column::Column;
pub(crate) use column::Edit;
pub(crate) use dirty_blocks::SeenBlocks;
pub(super) use dirty_blocks::{Differences, DirtyBlocks};
#[cfg(any(feature = "json", feature = "postcard", feature = "ron"))]
pub(crate) use drain::Drain;
pub(crate) use layout::ColumnLayout;
pub use snapshot::Copier;
