//! What a tool needs in order to look at a world whose types it does not know.
//!
//! Unlike the `data` module, this reaches every component, opted in or not. Slots are reported in
//! blocks, as a mask with a bit for each, so that a tool can count and filter a large world
//! without visiting its entities. Here a slot is an entity's index, so packing does not show.
//!
//! ```
//! use ecs::inspect::{self, AnyComponent};
//! use ecs::prelude::*;
//!
//! #[derive(Component)]
//! struct Secret;
//!
//! world! { struct Game { components: [Secret] } }
//!
//! let mut game = Game::new();
//! let spy = game.spawn(Secret);
//! let secret = AnyComponent::<Game>::all().find(|c| c.name() == "Secret").unwrap();
//! assert!(inspect::entities_in(&game, 0, secret.slots(&game, 0)).eq([spy]));
//! assert!(secret.remove(&mut game, spy) && !game.has::<Secret>(spy));
//! ```

mod component;
mod handle;
mod next_step;
mod resource;
mod watch;

use crate::entity::{BLOCK, Entity, Slot};
use crate::world::{Store, World};

pub use component::AnyComponent;
pub(crate) use handle::handle_traits;
pub use next_step::NextStep;
pub use resource::AnyResource;
pub use watch::Watch;

/// The number of slots in a block. An entity's block is its index divided by this.
pub const BLOCK_SLOTS: usize = BLOCK;

/// The number of blocks. Any later block reads as empty.
pub fn block_count<W: World>(world: &W) -> usize {
    Store::of(world).core().entities.block_count()
}

/// The slots of a block that hold a live entity, disabled or not.
pub fn live_slots<W: World>(world: &W, block: usize) -> u64 {
    let entities = &Store::of(world).core().entities;
    entities.by_index(block, |block| entities.alive(block))
}

/// The live entities in these slots of a block, in slot order.
pub fn entities_in<W: World>(world: &W, block: usize, slots: u64) -> impl Iterator<Item = Entity> {
    let entities = &Store::of(world).core().entities;
    Slot::each(block, slots & live_slots(world, block))
        .map(|home| entities.handle(entities.slot_of(home.0)))
}
