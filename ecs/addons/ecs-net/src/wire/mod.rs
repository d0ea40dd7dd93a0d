//! The messages, as bytes. `docs/networking.md` has their format.

mod entry;
mod handshake;
mod message;
mod reader;

pub(crate) use entry::{LAST, MAX_SAME_OPS, Op, SAME, granule, granules};
pub(crate) use handshake::{Listing, compare, hello};
pub use message::Channel;
pub(crate) use message::{Kind, MAX_RANGES, Outbox, PACKET_BYTES, StateHeader};
pub(crate) use reader::{Reader, put, put_bytes};

/// What an entity is called on the wire: its index on the server, plus 1.
pub(crate) type Id = u32;

/// The id of the one entity that stands for all resources.
pub(crate) const RESOURCES: Id = 0;

/// The ids in a block, which share a mask.
pub(crate) const BLOCK: usize = 64;

pub(crate) fn id_of(entity: ecs::Entity) -> Id {
    // The placeholder, which is in no world, has the last index.
    entity.index().saturating_add(1)
}

/// The positions of the bits that are set, from the lowest.
pub(crate) fn ones(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}
