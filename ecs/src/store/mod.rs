//! A world's storage with its types: what the struct that `world!` declares wraps.

mod batch;
mod builder;
mod bundle;
mod edit;
mod requirements;
mod spawned;
mod stats;
mod typed;

pub use builder::EntityBuilder;
pub use bundle::{Bundle, Sink, signature_of};
pub(crate) use edit::full;
pub use requirements::{Requires, Supply};
pub use spawned::Spawned;
pub use stats::ColumnStats;
pub use typed::Store;
