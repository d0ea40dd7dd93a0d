//! A world with its types.
//!
//! The struct that `world!` declares wraps a [`Store`], and gets its methods from [`World`].

#[expect(unsafe_code)]
mod bulk;
#[expect(unsafe_code)]
mod bundle;
mod debug;
mod linking;
mod requirements;
mod spawned;
#[expect(unsafe_code)]
mod store;
mod take;
mod transfer;
mod trees;
mod triggers;
mod world;
mod writer;

pub(crate) use bulk::Selection;
pub use bundle::{
    Bundle, Child, Children, Composite, EntityBuilder, Shaped, Sink, Unpack, signature_of,
};
pub use linking::Linking;
pub use requirements::{Requirer, Requires};
pub use spawned::Spawned;
pub(crate) use store::full;
pub use store::{ColumnStats, Store};
pub use take::{Giver, Repack, Take};
pub use trees::Trees;
pub use triggers::Triggers;
pub use world::World;
