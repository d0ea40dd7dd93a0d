//! A world's storage with its types: what the struct that `world!` declares wraps.

mod batch;
mod builder;
mod bundle;
mod debug;
mod requirements;
mod typed;

pub use batch::Spawned;
pub use builder::EntityBuilder;
pub use bundle::{Bundle, Sink, signature_of};
pub use debug::{ColumnStats, DebugEntity};
pub use requirements::{Requires, Supply};
pub use typed::Store;
pub(crate) use typed::full;
